-- Sums of hashes of all that the models are fitted to, and that decides which terms are stored.
select
    (select sum(hash(hash(digest, term))) from known),
    (select sum(hash(hash(digest, organism))) from organisms),
    (select sum(hash(hash(digest, term))) from denied),
    (select sum(hash(hash(digest, own))) from described semi join (from corpus where is_subject) using (digest)),
    (select sum(hash(hash(term, aspect, name))) from terms),
    (select sum(hash(hash(term, ancestor, is_parent))) from store.term_ancestors),
    (select sum(hash(hash(term, rule, taxon))) from store.term_rules),
    (select sum(hash(hash(term, go_term))) from term_mappings),
    (select sum(hash(hash(each))) from loaded_hits as each),
    -- Whether these are kinds of evidence at all can turn on one unannotated sequence.
    exists (from term_mappings semi join features using (term)),
    exists (from partners)
