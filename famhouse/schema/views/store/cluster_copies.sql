-- One row per run, cluster and genome that has it. References are not genomes.
select run, cluster, genome, count(*) as copies
from store.member_genes
where genome in (select distinct genome from store.proteins where not is_reference)
group by run, cluster, genome
