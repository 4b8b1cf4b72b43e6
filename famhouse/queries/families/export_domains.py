from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run, require_genomes
from famhouse.queries.reports import Export
from famhouse.store.session import Session

# Besides letters and digits, what GFF3 lets stand in a sequence's name, and in an attribute's value.
_IN_NAMES, _IN_VALUES = ".:^*$@!+_?-|", " !\"#$'()*+-./:<>?@[\\]^_`{|}~"
_ATTRIBUTES = ("family_evalue", "confidence", "closest_domain", "is_novel", "is_doubtful", "model")


class ExportDomains(Export):
    """Write domains as GFF3, in the proteins' own coordinates. A discontinuous domain has a line for each segment."""

    genomes: Annotated[Sequence[str], "Only these genomes, with commas between. Default: all."] = ()
    run: Annotated[str | None, "The families run. Default: the current one."] = None

    def write(self, session: Session, path: Path) -> None:
        run = current_run(session, "families", self.run)
        covered = session.column("select genome from store.run_genomes where run = $run", run=run)
        require_genomes(session, self.genomes)
        chosen = "select * from {} where genome in (select unnest($genomes::varchar[]))"
        segments = Sql.beside(__file__, "segments", run=run).within(chosen, genomes=self.genomes or covered)
        shared = "select protein from {} group by protein having count(distinct digest) > 1 order by protein limit 1"
        if protein := session.value(segments.within(shared)):
            raise UsageError(f"{protein!r} names different proteins in several genomes: write each with --genomes")
        cursor = session.execute(segments.within("select * from {} order by genome, protein, start, stop, first"))
        names = [column[0] for column in cursor.description or ()]
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.write("##gff-version 3\n")
            while rows := cursor.fetchmany(10_000):
                file.writelines(_line(dict(zip(names, row, strict=True))) for row in rows)


def _line(segment: dict[str, Any]) -> str:
    attributes = {
        "ID": "{genome}:{protein}:{start}-{stop}".format(**segment),
        "Name": segment["label"],
        "Note": segment["name"],
        "genome": segment["genome"],
        "superfamily": segment["superfamily"],
        "family": segment["closest_family"],
        **{name: segment[name] for name in _ATTRIBUTES},
    }
    evalue = segment["family_evalue" if segment["superfamily"] is None else "superfamily_evalue"]
    place = [quote(segment["protein"], _IN_NAMES), "famhouse", "polypeptide_domain", segment["first"], segment["last"]]
    described = ";".join(f"{name}={_spelt(value)}" for name, value in attributes.items() if value is not None)
    return "\t".join(map(str, [*place, f"{evalue:.3g}", ".", ".", described])) + "\n"


def _spelt(value: str | float | bool) -> str:
    if isinstance(value, str):
        return quote(value, _IN_VALUES)
    return str(value).lower() if isinstance(value, bool) else f"{value:.6g}"
