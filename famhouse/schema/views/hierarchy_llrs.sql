-- One row per run and hierarchy that it scored, with its log-likelihood ratio (LLR) in nats.
select *
from store.hierarchy_llrs
