-- One row per genome and trait that has a value.
select genome, trait, value
from store.traits
