from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.tables import MISSING, read_table, read_taxid
from famhouse.loaders.loader import Load, Loader

SYNONYMS = {"tax_id": "taxid", "taxon_id": "taxid", "organism": "species", "superkingdom": "domain"}


class LoadGenomes(Loader):
    """Describe genomes, from a table: genome, taxid, species, domain, phylum. Other columns are traits.

    A later table is merged in: it changes only the genomes and columns that it has, and an empty cell clears
    a value.
    """

    kind = "genomes"

    def read(self, load: Load) -> None:
        if self.source:
            raise UsageError("`load genomes` merges by genome, and takes no --source")
        cells: dict[tuple[str, str], tuple[str, str, str, str | None]] = {}
        for file in load.files():
            lines: dict[str, int] = {}
            for line, row in read_table(file, ["genome"], SYNONYMS):
                if not (genome := row["genome"]):
                    raise file.error(line, "this row names no genome")
                if lines.setdefault(genome, line) != line:
                    raise file.error(line, f"{genome} is listed twice: it is also at line {lines[genome]}")
                source = f"genomes:{genome}"
                if source not in load.sources:
                    load.source(genome, [file])
                for name, text in row.items():
                    value = None if text.lower() in MISSING else text
                    if name == "taxid" and value:
                        value = str(read_taxid(file, line, value))
                    cells[genome, name] = (source, genome, name, value)
            if not lines:
                raise file.error(1, "the table has a header but no genomes")
        load.spool("cells", dict.fromkeys(["source", "genome", "trait", "value"], "string"), cells.values())
        load.session.keep("merged", Sql.beside(__file__, "merged_genomes"))
        load.write("genome_facts", Sql.beside(__file__, "genome_facts"))
        facts = ["genome", "taxid", "species", "domain", "phylum"]
        load.write("traits", Sql("from merged where value is not null and trait not in $facts", facts=facts))

    def merges(self) -> bool:
        return True
