import re

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.files import InputFile
from famhouse.formats.tables import (
    MISSING,
    Header,
    checked_header,
    column_name,
    find_header,
    find_wide_header,
    read_rows,
    read_taxid,
)
from famhouse.loaders.loader import Load, Loader

SYNONYMS = {
    "tax_id": "taxid",
    "taxon_id": "taxid",
    "organism": "species",
    "superkingdom": "domain",
    "organism_name": "species",
}
# What Scoary, pyseer, PPanGGOLiN and people call the column of genomes.
GENOME_HEADINGS = [
    *["genome", "genomes", "genome_id", "genome_name", "sample", "samples", "sample_id", "sample_name", "isolate"],
    *["isolates", "isolate_id", "strain", "strains", "assembly", "assembly_accession", "accession", "id", "name"],
]
_VALUE = re.compile(r"[-+.\d]*|yes|no|true|false|na")


class LoadGenomes(Loader):
    """Describe genomes, from a table: genome, taxid, species, domain, phylum. Other columns are traits.

    If no column is called genome, the first is. A row fits its genome whatever the case, with a file's endings, or
    by the assembly's accession. A later table is merged in: it changes only the genomes and columns that it has, and
    an empty cell clears a value.
    """

    kind = "genomes"

    def read(self, load: Load) -> None:
        if self.source:
            raise UsageError("`load genomes` merges by genome, and takes no --source")
        cells: dict[tuple[str, str], tuple[str, str, str, str | None]] = {}
        places: dict[str, tuple[str, str, int]] = {}
        for file in load.files():
            lines: dict[str, int] = {}
            header = header_of(file)
            for line, given in read_rows(file, header):
                row = {name: cell for name, cell in zip(header.names, given, strict=False) if name}
                if not (genome := row["genome"]):
                    raise file.error(line, "this row names no genome")
                if lines.setdefault(genome, line) != line:
                    raise file.error(line, f"{genome} is listed twice: it is also at line {lines[genome]}")
                source = f"genomes:{genome}"
                if source not in load.sources:
                    load.source(genome, [file])
                places[source] = (source, file.name, line)
                for name, text in row.items():
                    value = None if text.lower() in MISSING else text
                    if name == "taxid" and value:
                        value = str(read_taxid(file, line, value))
                    cells[genome, name] = (source, genome, name, value)
            if not lines:
                raise file.error(1, "the table has a header but no genomes")
        load.spool("cells", dict.fromkeys(["source", "genome", "trait", "value"], "string"), cells.values())
        load.spool("places", {"source": "string", "file": "string", "line": "int64"}, places.values())
        load.write("genome_rows", Sql("from places"))
        load.session.keep("merged", self.merged())
        load.write("genome_facts", Sql.beside(__file__, "genome_facts"))
        facts = ["genome", "taxid", "species", "domain", "phylum"]
        load.write("traits", Sql("from merged where value is not null and trait not in $facts", facts=facts))

    def merged(self) -> Sql:
        """All that is now known of the table's genomes, given its `cells`."""
        return Sql.beside(__file__, "merged_genomes")

    def merges(self) -> bool:
        return True


def header_of(file: InputFile) -> Header:
    """The header of a table of genomes, with the column that names them called `genome`."""
    if header := find_header(file, ["genome"], SYNONYMS):
        return header
    line, delimiter, headings = find_wide_header(file, GENOME_HEADINGS)
    first, *others = map(column_name, headings)
    if first not in ("", *GENOME_HEADINGS) and all(map(_VALUE.fullmatch, others)):
        raise file.error(
            line, "found no header: put a line above the rows that names the columns, such as genome and a trait"
        )
    # The first column may be a data frame's row numbers, or a trait.
    cells = [row.partition(delimiter)[0].strip('" ').lower() for row in file.head().splitlines()[line : line + 20]]
    is_value = first not in GENOME_HEADINGS and all(map(_VALUE.fullmatch, cells))
    key = next((name for name in GENOME_HEADINGS if name in others and is_value), None)
    names = [first if key else "genome", *("genome" if name == key else name for name in others)]
    return checked_header(file, Header(line, delimiter, names), SYNONYMS)
