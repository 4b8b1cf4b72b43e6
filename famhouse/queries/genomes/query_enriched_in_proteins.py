from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError
from famhouse.lookup import require_genomes
from famhouse.queries.genomes.features import Enrichment
from famhouse.store.session import Session


class EnrichedInProteins(Enrichment):
    """The terms, families or clusters that a set of proteins has more often than the rest of their genomes.

    One row per feature, the most significant first. A protein with no feature of the kind is left out. The test is
    Fisher's, one-sided, and `q_value` is Benjamini and Hochberg's.
    """

    proteins: Annotated[Sequence[str], "The chosen proteins: identifiers, accessions or genes."] = ()
    file: Annotated[Path | None, "A file with more of them: the first word of each line."] = None
    background: Annotated[Path | None, "A file of the proteins that could have been chosen. Default: all."] = None
    genome: Annotated[str | None, "Their genome, if their names alone do not tell."] = None

    def rows(self, session: Session) -> Sql:
        if not (names := [*self.proteins, *(_first_words(self.file) if self.file else ())]):
            raise UsageError("choose proteins with --proteins or --file")
        require_genomes(session, [self.genome] if self.genome else [])
        chosen = self._named(session, names)
        background = self._named(session, _first_words(self.background)) if self.background else chosen
        compared = (
            "(genome, protein) in (from background union from chosen)"
            if self.background
            else "genome in (select genome from chosen)"
        )
        units = Sql(
            "select genome || chr(9) || protein as unit, (genome, protein) in (from chosen) as is_chosen, "
            f"feature from features where protein is not null and {compared}"
        ).using(features=self.features(session), chosen=chosen, background=background)
        return self.test(session, units, "proteins")

    def _named(self, session: Session, names: list[str]) -> Any:
        """The (genome, protein) that some names stand for. A name that fits two genomes is never guessed."""
        session.keep("named", Sql.beside(__file__, "named_proteins", names=names, genome=self.genome))
        unclear = "select name from named group by name having count(distinct genome) > 1 order by name limit 1"
        if name := session.value(unclear):
            raise UsageError(f"{name!r} fits proteins of several genomes: add --genome")
        if lost := sorted(set(names) - set(session.column("select name from named"))):
            if len(lost) == len(set(names)):
                raise DataError(f"none of the names fits a protein: {', '.join(lost[:5])}")
            log.warning(f"Left out {counted(len(lost), 'name')} that no protein has: {', '.join(lost[:5])}")
        return session.arrow("select distinct genome, protein from named")


def _first_words(path: Path) -> list[str]:
    from famhouse.formats.files import InputFile

    with InputFile.of(path).text() as lines:
        rows = [line.replace(",", " ").split() for line in lines if not line.startswith("#")]
    return [words[0].strip('">') for words in rows if words]
