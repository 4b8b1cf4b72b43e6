import csv
from pathlib import Path
from typing import Annotated, Literal

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.queries.clusters.clustering import OfClustering
from famhouse.queries.reports import Export
from famhouse.store.result import inert
from famhouse.store.session import Session

FORMATS = {".csv": "roary", ".rtab": "rtab", ".tsv": "orthofinder"}
# Scoary takes the genomes to begin after these.
ROARY_COLUMNS = (
    *("Gene", "Non-unique Gene name", "Annotation", "No. isolates", "No. sequences", "Avg sequences per isolate"),
    *("Genome Fragment", "Order within Fragment", "Accessory Fragment", "Accessory Order with Fragment", "QC"),
    *("Min group size nuc", "Max group size nuc", "Avg group size nuc"),
)


class ExportPresence(OfClustering, Export):
    """Write which genome has which orthogroup or cluster, for Scoary, pyseer or what reads OrthoFinder's table.

    `roary` (.csv) is Roary's gene_presence_absence.csv, for Scoary. `rtab` (.Rtab) has 0 and 1, for pyseer.
    `orthofinder` (.tsv) is Orthogroups.tsv.
    """

    format: Annotated[Literal["roary", "rtab", "orthofinder"] | None, "Default: by the file's extension."] = None

    suffix = ".Rtab"

    def write(self, session: Session, path: Path) -> None:
        from xopen import xopen

        by_name = [FORMATS[ending] for ending in map(str.lower, path.suffixes) if ending in FORMATS]
        if not (format := self.format or (by_name[-1] if by_name else None)):
            raise UsageError("name the file .csv, .Rtab or .tsv, or give --format")
        run = self.chosen_run(session)
        genomes = session.column(
            "select distinct genome from store.cluster_copies where run = $run order by 1", run=run
        )
        cursor = session.execute(
            Sql.beside(__file__, "presence"), run=run, separator="\t" if format == "roary" else ", "
        )
        with xopen(path, "wt", encoding="utf-8", newline="", threads=0) as file:
            style = {"quoting": csv.QUOTE_ALL} if format == "roary" else {"delimiter": "\t"}
            writer = csv.writer(file, lineterminator="\n", **style)
            first = {"roary": ROARY_COLUMNS, "rtab": ["Gene"], "orthofinder": ["Orthogroup"]}[format]
            writer.writerow(map(inert, [*first, *genomes]))
            for cluster, gene, description, proteins, having, names in iter(cursor.fetchone, None):
                members, facts = dict(zip(having, map(inert, names), strict=True)), [inert(cluster)]
                if format == "roary":
                    facts += [inert(gene or ""), inert(description or ""), str(len(having)), str(proteins)]
                    facts += [f"{proteins / len(having):.3g}", *[""] * (len(ROARY_COLUMNS) - 6)]
                cells = (int(genome in members) if format == "rtab" else members.get(genome, "") for genome in genomes)
                writer.writerow([*facts, *cells])
