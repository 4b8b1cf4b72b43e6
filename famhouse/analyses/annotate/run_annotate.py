from typing import Annotated

from famhouse.analyses.annotate.reads_sources import ReadsSources
from famhouse.analyses.annotate.run_annotate_search import AnnotateSearch
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.store.session import Session

_NUMBERED = "select *, (row_number() over (order by genome, protein) - 1)::int as number from {}"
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
        from famhouse.analyses.annotate.inference import annotate_genomes

        session = work.session
        session.keep("annotated", self.sources().within(_NUMBERED))
        bases = self._bases(session)
        before = session.rows("select genome, basis from store.inferred_genomes where run = $run", run=work.run)
        kept = [genome for genome, basis in before if bases.get(genome) == basis]
        old = "from store.inferred_annotations where run = $run and list_contains($kept::varchar[], genome)"
        work.write("inferred_annotations", Sql(old, run=work.run, kept=kept))
        work.write("inferred_genomes", {"genome": list(bases), "basis": list(bases.values())})
        due = self.scope().within(
            "select distinct genome, digest, length from {} where not list_contains($kept::varchar[], genome)",
            kept=kept,
        )
        for found in annotate_genomes(
            work, due, self._hits(self.hit_rows()), Sql("from annotated"), self.min_confidence
        ):
            work.write("inferred_annotations", found)

    def _hits(self, found: Sql) -> Sql:
        """One row for each pair. A loaded set may have several, and may have searched the other way round."""
        return Sql.beside(__file__, "either_way").using(found=found) if self.reads_imported_hits else found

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

    def examine(self, work: Work, sequences: Sql, hits: Sql) -> Sql:
        from famhouse.analyses.annotate.inference import annotate_genomes

        met = self.sources().within("from {} where digest in (select subject from new_hits)").using(new_hits=hits)
        sources = Sql("from held").using(held=work.session.arrow(met.within(_NUMBERED)))
        alone = sequences.within("select null::varchar as genome, digest, length from {}")
        (found,) = annotate_genomes(work, alone, hits, sources, self.min_confidence)
        return Sql.beside(__file__, "by_sequence").using(found=found)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
