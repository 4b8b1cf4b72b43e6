"""What the reports on a whole clustering share: its species tree, and the alignment of one cluster."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from famhouse.core.options import Command
from famhouse.core.sql import Sql
from famhouse.formats.newick import write_newick
from famhouse.lookup import current_run, require_cluster
from famhouse.pangenome.core import core_tree
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.arrays import Floats
    from famhouse.methods.trees import Tree


class OfClustering(Command):
    """A report on one run of orthogroups or clusters."""

    run: Annotated[str | None, "The run of orthogroups or clusters. Default: the current one."] = None

    def chosen_run(self, session: Session) -> str:
        return current_run(session, "clusters", self.run)


def species_tree(session: Session, run: str, replicates: int = 0) -> tuple["Tree", "Floats", list[str]]:
    """What `core_tree` gives, from a fresh `run species-tree` if there is one."""
    import numpy as np

    from famhouse.methods.trees import Tree

    nodes = session.rows(Sql.beside(__file__, "stored_tree"), run=run, replicates=replicates)
    if not nodes:
        return core_tree(session, run, replicates)
    parents, lengths, support, names = zip(*nodes, strict=True)
    row_of = {name: row for row, name in enumerate(sorted(filter(None, names)))}
    rows = np.array([row_of.get(name, -1) for name in names])
    return Tree(parents, np.array(lengths), rows, np.arange(len(rows))), np.array(support), list(row_of)


def newick_of(tree: "Tree", support: "Floats | None", names: Sequence[str]) -> str:
    """A tree, with its support as the labels of inner nodes."""
    labels = [
        f"{support[node]:.0f}" if name is None and node and support is not None else name
        for node, name in enumerate(tree.labels(names))
    ]
    return write_newick(tree.parents, labels, tree.lengths.round(8))


def one_word(names: Sequence[str]) -> list[str]:
    """Names that programs for alignments and trees keep whole, and that differ."""
    words: dict[str, None] = {}
    for name in names:
        word = re.sub(r"[^\w.|/-]", "_", name)
        while word in words:
            word += "_"
        words[word] = None
    return list(words)


class OfCluster(OfClustering):
    """A report on the aligned proteins of one cluster."""

    cluster: Annotated[str, "The orthogroup or cluster."]

    def aligned(self, session: Session) -> tuple[list[str], list[str]]:
        """The proteins' names, as GENOME|PROTEIN, and their rows."""
        from famhouse.methods.alignment import aligned_rows

        run = self.chosen_run(session)
        require_cluster(session, run, self.cluster)
        found = session.rows(
            "select genome || '|' || protein, sequence from clusters join store.sequences using (digest) "
            "where run = $run and cluster = $cluster order by 1",
            run=run,
            cluster=self.cluster,
        )
        return one_word([name for name, _ in found]), aligned_rows([sequence for _, sequence in found])
