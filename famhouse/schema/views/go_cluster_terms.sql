-- One row per `consensus` run, cluster, and term that all its annotated members share.
select run, cluster, kind, term, members
from store.go_cluster_terms
