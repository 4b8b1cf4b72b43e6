-- Pairs of orthologues, with the second one's name and the sequences of both.
select found.genome, found.protein, other_genome, other_protein, relation, cluster,
    others.gene as other_gene, others.description as other_description, ones.digest, others.digest as other_digest
from found
join store.proteins as ones using (genome, protein)
join store.proteins as others on others.genome = other_genome and others.protein = other_protein
order by found.protein, other_genome, other_protein
