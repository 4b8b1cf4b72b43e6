from typing import Annotated, Any

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run, find_protein, require_genomes
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Orthologues(Query):
    """The orthologues of a protein, or of all of a genome's.

    One row per pair, with the percent identity of their best local alignment.
    """

    protein: Annotated[str | None, "The protein: its identifier, accession or gene."] = None
    genome: Annotated[str | None, "Its genome; or without --protein, the genome whose orthologues to list."] = None
    other_genome: Annotated[str | None, "Only the orthologues in this genome."] = None
    run: Annotated[str | None, "The orthogroups run. Default: the current one."] = None

    def rows(self, session: Session) -> Any:
        import numpy as np

        from famhouse.methods.search.scores import percent_identities

        run, genome, protein = current_run(session, "orthogroups", self.run), self.genome, None
        require_genomes(session, [name for name in (genome, self.other_genome) if name is not None], "genome")
        # Filters on constants are what keeps the view from pairing every genome with every other.
        wanted = "run = $run and genome = $genome" + " and other_genome = $other" * (self.other_genome is not None)
        if self.protein is not None:
            genome, protein = find_protein(session, self.protein, genome)
            wanted += " and cluster = $cluster and protein = $protein"
        elif genome is None:
            raise UsageError("name a protein with --protein, or a genome with --genome")
        names = {"run": run, "genome": genome, "protein": protein, "other": self.other_genome}
        own = "select cluster from store.orthogroups where run = $run and genome = $genome and protein = $protein"
        found = Sql(f"from orthologues where {wanted}", cluster=session.value(own, **names), **names)
        pairs = session.arrow(Sql.beside(__file__, "orthologue_pairs").using(found=found))

        digests, places = np.unique([pairs["digest"].to_numpy(), pairs["other_digest"].to_numpy()], return_inverse=True)
        held = Sql("select sequence from store.sequences semi join wanted using (digest) order by digest")
        sequences, identities = session.column(held.using(wanted={"digest": digests})), np.zeros(0)
        if sequences:
            # Strains share sequences, so many pairs of proteins are one pair of those.
            codes, of_pair = np.unique(places[0] * len(digests) + places[1], return_inverse=True)
            distinct = np.column_stack(np.divmod(codes, len(digests)))
            identities = percent_identities(sequences, distinct, session.resources.threads)[of_pair]
        return pairs.drop_columns(["digest", "other_digest"]).add_column(5, "identity", [identities.round(1)])
