from typing import Annotated

from famhouse.analyses.annotate.reads_sources import ReadsSources
from famhouse.analyses.annotate.run_annotate_search import AnnotateSearch
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.console import progress
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.store.session import Session

_DIGESTS = (
    "select genome, sum((md5_number(each::varchar) >> 48)::hugeint) from {} as each group by genome order by genome"
)


class Annotate(ReadsSources):
    """Give each protein a product, gene symbol, EC numbers and KOs, from references and other annotated genomes.

    Each has a confidence and a source. Where no name is sure enough, a protein gets a general one or none.
    """

    min_confidence: Annotated[float, "The least confidence of a name or term that is given.", Between(0.05, 1)] = 0.6

    analysis = "annotate"
    outputs = ("inferred_annotations", "inferred_genomes")

    def upstream(self, session: Session) -> list[Step | str]:
        return AnnotateSearch.before(self, session, learn_from=self.learn_from)

    def inputs(self) -> dict[str, Sql]:
        return super().inputs() | {"the names and terms to learn from": self.sources()}

    def compute(self, work: Work) -> None:
        """Annotate the genomes whose sequences or sources have changed, and keep the rest."""
        session = work.session
        session.keep(
            "annotated",
            self.sources().within("select *, row_number() over (order by genome, protein) as number from {}"),
        )
        bases = self._bases(session)
        before = session.rows("select genome, basis from store.inferred_genomes where run = $run", run=work.run)
        kept = [genome for genome, basis in before if bases.get(genome) == basis]
        old = "from store.inferred_annotations where run = $run and list_contains($kept::varchar[], genome)"
        work.write("inferred_annotations", Sql(old, run=work.run, kept=kept))
        work.write("inferred_genomes", {"genome": list(bases), "basis": list(bases.values())})
        for genome in progress(due := sorted(bases.keys() - kept), "Annotating", len(due)):
            own = self.scope().within("select distinct digest, length from {} where genome = $genome", genome=genome)
            hits = Sql.beside(__file__, "source_hits", genome=genome, is_imported=self.reads_imported_hits)
            found = self._annotated(session, hits.using(own=own, found=self.hit_rows()), Sql("from annotated"))
            work.write("inferred_annotations", found.within("select $genome as genome, * from {}", genome=genome))

    def _bases(self, session: Session) -> dict[str, str]:
        """For each genome, a digest of all that its annotations depend on."""
        sources = session.rows(Sql("select * exclude (number) from annotated").within(_DIGESTS))
        imported = (
            session.rows(self.inputs()["the loaded hits"].within("select sum(hash(each)) from {} as each"))
            if self.reads_imported_hits
            else None
        )
        return {
            genome: digest_of(
                self.version, self.hits, imported, self.min_confidence, own, [s for s in sources if s[0] != genome]
            )
            for genome, own in session.rows(
                self.scope().within("select distinct genome, digest from {}").within(_DIGESTS)
            )
        }

    def _annotated(self, session: Session, hits: Sql, sources: Sql, *, is_genome: bool = True) -> Sql:
        """What some sequences' hits give. `hits` has the fields of `Hits`, with sources by their `number`."""
        import numpy as np

        from famhouse.methods.annotation.transfer import annotate
        from famhouse.methods.annotation.votes import Hits

        columns = session.arrays(hits)
        digests, columns["protein"] = np.unique(columns["protein"], return_inverse=True)
        numbers, columns["source"] = np.unique(columns["source"], return_inverse=True)
        rows = Sql("from every semi join met using (number) order by number").using(
            every=sources, met={"number": numbers}
        )
        met = session.arrow(rows)
        found = annotate(Hits(**columns), met, self.min_confidence, is_genome=is_genome)
        named = {f"source_{name}": met[name].take(found["source"]) for name in ("genome", "protein")}
        named |= {name: found[name] for name in found.column_names} | {"digest": digests[found["protein"].to_numpy()]}
        rounded = "round(100 * identity, 1) as identity, round(coverage, 3) as coverage"
        return Sql(f"select * exclude (protein, source) replace ({rounded}) from inferred").using(inferred=named)

    def examine(self, work: Work, sequences: Sql, hits: Sql) -> Sql:
        sources = self.sources().within(
            "select *, row_number() over (order by genome, protein) as number from {} "
            "where digest in (select subject from new_hits)"
        )
        annotated = Sql("from held").using(held=work.session.arrow(sources.using(new_hits=hits)))
        by_source = Sql.beside(__file__, "source_hits", genome="", is_imported=False)
        found = self._annotated(
            work.session, by_source.using(own=sequences, found=hits, annotated=annotated), annotated, is_genome=False
        )
        return Sql.beside(__file__, "by_sequence").using(found=found)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
