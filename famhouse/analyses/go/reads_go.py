"""The base of the steps that learn from GO annotations: which annotations, and which hits they need."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.core.sql import Sql
from famhouse.errors import DataError, unknown
from famhouse.store.session import Session

# The annotated sequences that are searched against the others, as examples of what hits are worth.
MOST_EXAMPLES = 6000

EXPERIMENTAL = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")
INFERRED = ("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA")


@dataclass(frozen=True, kw_only=True)
class ReadsGo(ReadsHits):
    """A step that reads the hits of the genomes' sequences against the annotated ones."""

    evidence: Annotated[
        tuple[str, ...], "The evidence codes to learn from, or `experimental` or `all`. Default: all but IEA and ND."
    ] = ()
    learn_from: Annotated[tuple[str, ...], "Learn only from these genomes and references. Default: all."] = ()

    @property
    def codes(self) -> list[str]:
        given = [code.upper() for code in self.evidence]
        return [*given, *EXPERIMENTAL] if "EXPERIMENTAL" in given else given

    def known(self) -> Sql:
        """The annotations to learn from."""
        return Sql.beside(__file__, "known", evidence=self.codes, learn_from=self.learn_from)

    def selections(self) -> dict[str, Sql]:
        """Named queries for what the step reads. Each may read those before it."""
        sequences = Sql.beside(__file__, "sequences", genomes=self.genomes, most_examples=MOST_EXAMPLES)
        return {"go_known": self.known(), "go_sequences": sequences}

    def selected(self, query: str) -> Sql:
        """A query over `selections`."""
        named = self.selections()
        definitions = ", ".join(f"{name} as (\n{each.text}\n)" for name, each in named.items())
        parameters = {name: value for each in named.values() for name, value in each.parameters.items()}
        return Sql(f"with {definitions} from (\n{query}\n)", **parameters)

    def bind(self, session: Session) -> Self:
        codes = {*EXPERIMENTAL, *INFERRED, "EXPERIMENTAL", "ALL"}
        for code in sorted(set(self.codes) - codes):
            raise unknown("evidence code", code, codes)
        if self.learn_from:
            names = session.column("select distinct genome from store.proteins")
            for name in sorted(set(self.learn_from) - set(names)):
                raise unknown("genome or reference", name, names)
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
        return self.selected(
            "select queries.genome as query_genome, subjects.genome as subject_genome "
            f"from (select distinct genome from (\n{self.scope().text}\n)) as queries, "
            "(select distinct genome from go_known) as subjects"
        )
