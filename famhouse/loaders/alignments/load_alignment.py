import math
from pathlib import Path
from typing import Annotated

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.alignments.columns import Row
from famhouse.formats.alignments.detect import read_records
from famhouse.formats.files import InputFile
from famhouse.formats.newick import read_newick
from famhouse.loaders.alignments.alignment_rows import checked_rows, named_apart, write_rows
from famhouse.loaders.alignments.tips import match_tips
from famhouse.loaders.loader import Load, NamedLoader

NODE_COLUMNS = {
    "node": "int64",
    "parent": "int64",
    "member": "string",
    "label": "string",
    "length": "double",
    "support": "double[]",
}


class LoadAlignment(NamedLoader):
    """Load an alignment: FASTA, A2M, A3M, Clustal, Stockholm, PHYLIP or cma. Each file is one alignment.

    Sequences of several lengths with no gaps are loaded as a set that is not aligned.
    """

    tree: Annotated[Path | None, "A tree of the rows, in Newick or NEXUS."] = None
    unaligned: Annotated[bool, "Drop any gaps, and load the rows as a set of sequences."] = False

    kind = "alignment"
    naming_option = "--name (in `run subgroups`, --alignment)"

    def read(self, load: Load) -> None:
        if len(self.files) > 1 and (self.tree or self.name or self.source):
            raise UsageError("--name, --source and --tree are for one alignment: load the files one at a time")
        for file in load.files():
            tree_file = load.open(self.tree) if self.tree else None
            source, name = self.declare(load, [file, tree_file] if tree_file else [file])
            as_written = checked_rows(load, source, file, read_records(file), self.unaligned)
            rows = named_apart(load, source, [(file, row) for row in as_written])
            if rows[0].aligned is None and not self.unaligned:
                log.info(f"The sequences of {file.name} are not aligned: they are loaded as a set")
            write_rows(load, source, name, rows)
            if tree_file:
                load.spool("new_nodes", NODE_COLUMNS, _nodes(load, source, tree_file, file, as_written, rows))
                load.write("tree_nodes", Sql("select *, $name as alignment from new_nodes", name=name), source)

    def likeness(self) -> Sql:
        return Sql("select source, member || ' ' || sequence as key from store.alignment_rows")


def _nodes(
    load: Load, source: str, file: InputFile, row_file: InputFile, as_written: list[Row], rows: list[Row]
) -> list[tuple[object, ...]]:
    """The tree's nodes, with each tip's row. Either may have more than the other, but not both."""
    trees = read_newick(file)
    newick = next(trees)
    if more := sum(1 for _ in trees):
        load.problem(source, file, None, "several trees, the first is used", f"{counted(more, 'tree')} left out")
    tips = {tip: newick.labels[tip] or "" for tip in newick.tree.tips.tolist()}
    names = {number: row.name for number, row in enumerate(rows)}
    headers = {number: f"{row.name} {row.description}".strip() for number, row in enumerate(as_written)}
    row_of = match_tips(tips, names, headers)
    spare_tips = [label for tip, label in tips.items() if tip not in row_of]
    spare_rows = [rows[number] for number in sorted(names.keys() - row_of.values())]
    if spare_tips and spare_rows:
        raise file.error(
            None,
            f"{len(spare_tips):,} of {counted(len(tips), 'tip')}, such as {spare_tips[0]!r}, fit no row of "
            f"{row_file.name}, or fit several. Rows such as {spare_rows[0].name!r} have no tip",
        )
    for label in spare_tips:
        load.problem(source, file, None, "tip with no row, pruned", label)
    for row in spare_rows:
        load.problem(source, row_file, row.line, "row with no tip in the tree", row.name)
    tree = newick.tree.pruned(list(row_of)) if spare_tips else newick.tree
    members = {tip: names[row] for tip, row in row_of.items()}
    lengths = [None, *(None if math.isnan(length) else length for length in tree.lengths[1:].tolist())]
    return [
        (node, parent if node else None, members.get(was), newick.labels[was], length, newick.supports[was])
        for node, (parent, was, length) in enumerate(zip(tree.parents, tree.origins.tolist(), lengths, strict=True))
    ]
