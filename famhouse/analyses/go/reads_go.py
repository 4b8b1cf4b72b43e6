"""The base of the steps that learn from GO annotations: which annotations, and which hits they need."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Self

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.core.sql import Sql
from famhouse.errors import DataError, unknown
from famhouse.lookup import require_genomes
from famhouse.store.session import Session

# The annotated sequences that are searched against the others, as training examples. The bound is for speed.
MAX_EXAMPLES = 6000

EXPERIMENTAL = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")
INFERRED = ("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA")


class ReadsGo(ReadsHits):
    """A step that reads the hits of the genomes' sequences against the annotated ones."""

    evidence: Annotated[
        Sequence[str], "The evidence codes to learn from, or `experimental` or `all`. Default: all but IEA and ND."
    ] = ()
    learn_from: Annotated[Sequence[str], "Learn only from these genomes and references. Default: all."] = ()

    needs_every_genome = False

    def scope(self) -> Sql:
        """A protein that was not searched still has its features and its composition."""
        return self.chosen()

    @property
    def codes(self) -> list[str]:
        given = [code.upper() for code in self.evidence]
        return [*given, *EXPERIMENTAL] if "EXPERIMENTAL" in given else given

    def known(self) -> Sql:
        """The annotations to learn from."""
        return Sql.beside(__file__, "known", evidence=self.codes, learn_from=self.learn_from)

    def selections(self) -> dict[str, Sql]:
        """A query for each table that the step reads, for `Sql.using`. Each may read those before it."""
        corpus = Sql.beside(__file__, "corpus", genomes=self.genomes, max_examples=MAX_EXAMPLES)
        return {"known": self.known(), "corpus": corpus}

    def bind(self, session: Session) -> Self:
        codes = {*EXPERIMENTAL, *INFERRED, "EXPERIMENTAL", "ALL"}
        for code in sorted(set(self.codes) - codes):
            raise unknown("evidence code", code, codes)
        require_genomes(session, self.learn_from)
        if not session.rows(self.known().within("from {} limit 1")):
            raise DataError(self._why_nothing_is_known(session))
        return super().bind(session)

    def _why_nothing_is_known(self, session: Session) -> str:
        if not session.value("select count(*) from annotations where kind = 'go'"):
            cause = "no protein has a GO term. Use `famhouse load annotations`"
        elif not session.value("select count(*) from terms where aspect in ('MF', 'BP', 'CC')"):
            return "GO itself is not loaded: use `famhouse load ontology go-basic.obo`"
        elif found := session.column(replace(self, evidence=("all",)).known().within("select count(*) from {}"))[0]:
            cause = (
                f"none of the {found:,} GO annotations has an accepted evidence code (by default, any but IEA "
                "and ND). Accept more with --evidence all"
            )
        else:
            place = f" of {', '.join(self.learn_from)}" if self.learn_from else ""
            cause = f"no protein{place} has a term of the loaded GO below its roots. Use `famhouse load annotations`"
        return (
            f"there is nothing to learn from: {cause}, or load annotated proteins, as in "
            "`famhouse load uniprot uniprot_sprot.dat.gz --reference swissprot`."
        )

    def needed_pairs(self) -> Sql:
        return Sql(
            "from (select distinct genome as query_genome from scope), "
            "(select distinct genome as subject_genome from known)"
        ).using(scope=self.scope(), known=self.known())
