from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Self

from famhouse.core.console import counted, log
from famhouse.core.options import Between
from famhouse.errors import UsageError
from famhouse.pangenome.copies import read_copies
from famhouse.pangenome.core import concatenated, core_alignments
from famhouse.queries.clusters.clustering import OfClustering, one_word
from famhouse.queries.lines import write_records
from famhouse.queries.reports import Export
from famhouse.store.output import is_stream, replacing
from famhouse.store.session import Session


class ExportSupermatrix(OfClustering, Export):
    """Write the concatenated alignments of the single-copy core as FASTA, and their partitions for IQ-TREE or RAxML."""

    partitions: Annotated[
        Path | None, "Where to write the partitions. Default: the output's name and `.partitions`."
    ] = None
    genes: Annotated[int | None, "The most genes. Default: those of `export species-tree`.", Between(1)] = None

    def writing_to(self, output: Path) -> Self:
        if self.partitions == output:
            raise UsageError("the supermatrix and its partitions need a file each")
        return self if self.partitions or is_stream(output) else replace(self, partitions=Path(f"{output}.partitions"))

    def write(self, session: Session, path: Path) -> None:
        copies = read_copies(session, run := self.chosen_run(session))
        alignments = core_alignments(session, run, copies, self.genes)
        write_records(path, one_word(copies.genomes), concatenated(alignments, copies.genomes))
        if self.partitions:
            ends = [0, *accumulate(len(rows[0]) for rows in alignments.values())]
            lines = (f"LG, {name} = {ends[at] + 1}-{ends[at + 1]}\n" for at, name in enumerate(one_word([*alignments])))
            with replacing(self.partitions) as partial:
                partial.write_text("".join(lines), encoding="utf-8")
            log.info(
                f"{counted(len(alignments), 'gene')} and {ends[-1]:,} columns; the partitions are in {self.partitions}"
            )
