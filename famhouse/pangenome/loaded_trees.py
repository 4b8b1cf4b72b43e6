"""Chooses among the trees of `load species-tree`."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from famhouse.core.console import log, some
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.trees import Tree

_TIPS = """
    select tree, list(genome)
    from species_trees
    join store.sources on source = 'species-tree:' || tree
    where genome is not null
    group by tree, load
    order by load desc
"""


def loaded_tree(
    session: Session, genomes: Sequence[str], wanted: Collection[str] | None = None, *, whole: bool = False
) -> "Tree | None":
    """The loaded tree that has most of the `wanted` genomes, or of all; of equals the newest. Its rows are `genomes`.

    None unless it has over half of them, or with `whole` every one. Those that it lacks are named in a warning.
    """
    if not session.manifest.owners("species_trees"):
        return None
    from famhouse.methods.trees import Tree

    needed = {*genomes} & {*(genomes if wanted is None else wanted)}
    name, tips = max(session.rows(_TIPS), key=lambda tree: len(needed.intersection(tree[1])))
    lacking = sorted(needed.difference(tips))
    if len(needed) < 2 or 2 * len(lacking) >= len(needed) or (whole and lacking):
        log.warning(f"The species tree {name!r} lacks {some(lacking, 'genome')}, so one is inferred instead")
        return None
    if lacking:
        log.warning(f"Not in the species tree {name!r}, and so left out: {some(lacking, 'genome')}")
    nodes = session.rows("select parent, length, genome from species_trees where tree = $name order by node", name=name)
    return Tree.of_named(nodes, genomes)
