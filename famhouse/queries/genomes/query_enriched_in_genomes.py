from collections.abc import Sequence
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.lookup import require_genomes
from famhouse.queries.genomes.features import Enrichment
from famhouse.store.session import Session


class EnrichedInGenomes(Enrichment):
    """The terms, families or clusters that a set of genomes has more often than the others.

    One row per feature, the most significant first. Each genome counts once, however many copies it has, and one
    with no feature of the kind is left out. The test is Fisher's, one-sided, and `q_value` is Benjamini and
    Hochberg's. It takes genomes as independent; `query trait` allows for shared ancestry.
    """

    genomes: Annotated[Sequence[str], "The chosen genomes."] = ()
    having: Annotated[
        str | None, "Instead of --genomes: those with a trait or in a taxon, as flagellum=yes or phylum=Bacillota."
    ] = None
    against: Annotated[
        Sequence[str], "The genomes to compare with. Default: the rest; with --having, those with another value."
    ] = ()

    def rows(self, session: Session) -> Sql:
        if bool(self.genomes) == bool(self.having):
            raise UsageError("choose genomes with either --genomes or --having")
        require_genomes(session, [*self.genomes, *self.against])
        if self.having:
            chosen, candidates = _having(session, self.having)
        else:
            chosen, candidates = list(self.genomes), [*self.against] or session.column("select genome from genomes")
        if both := sorted(set(chosen) & set(self.against)):
            raise UsageError(f"{both[0]} is among the chosen genomes and in --against too")
        units = self.features(session).within(
            "select genome as unit, genome in (select unnest($chosen)) as is_chosen, feature "
            "from {} where genome in (select unnest($compared))",
            chosen=chosen,
            compared=[*chosen, *(self.against or candidates)],
        )
        return self.test(session, units, "genomes")


def _having(session: Session, condition: str) -> tuple[list[str], list[str]]:
    """The genomes that meet `NAME=VALUE`, and all that have some value."""
    name, equals, wanted = (part.strip() for part in condition.partition("="))
    if not equals:
        raise UsageError(f"--having cannot be {condition!r}: write NAME=VALUE, such as phylum=Bacillota")
    facts = session.rows(
        "select genome, trait, value from traits "
        "union all unpivot (select genome, species, phylum, domain from genomes) on species, phylum, domain"
    )
    if not (values := {genome: value for genome, trait, value in facts if trait.lower() == name.lower()}):
        raise unknown("trait", name, {trait for _, trait, _ in facts}, "Use `famhouse load genomes`.")
    if not (chosen := [genome for genome, value in values.items() if value.lower() == wanted.lower()]):
        raise unknown(f"{name} value", wanted, set(values.values()))
    return chosen, list(values)
