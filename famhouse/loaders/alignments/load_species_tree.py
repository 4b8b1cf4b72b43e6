import math
from collections import Counter

from famhouse.core.console import counted, log, some
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.newick import read_newick
from famhouse.loaders.identifiers.genomes import match_genomes
from famhouse.loaders.loader import Load, NamedLoader

NODE_COLUMNS = {"node": "int64", "parent": "int64", "name": "string", "length": "double"}


class LoadSpeciesTree(NamedLoader):
    """Load a tree of the genomes, in Newick or NEXUS. It may be unrooted, and lack branch lengths.

    Tests of traits then allow for the ancestry that it gives, and figures follow it. The view `species_trees` has it.
    """

    kind = "species-tree"

    def read(self, load: Load) -> None:
        if len(self.files) > 1:
            raise UsageError("a species tree is one file: load each apart")
        source, _ = self.declare(load, files := load.files())
        trees = read_newick(file := files[0])
        newick = next(trees)
        if more := sum(1 for _ in trees):
            load.problem(source, file, None, "several trees, the first is used", f"{counted(more, 'tree')} left out")
        tips = {tip: newick.labels[tip] or "" for tip in newick.tree.tips.tolist()}
        if len(tips) < 2 or not all(tips.values()):
            raise file.error(None, "a species tree needs two tips or more, each named for its genome")
        if twice := [name for name, count in Counter(tips.values()).items() if count > 1]:
            raise file.error(None, f"two tips are called {twice[0]!r}: a species tree has each genome once")
        known = set(load.session.column("from store.known_genomes"))
        if known and (strays := sorted({*tips.values()} - known - match_genomes([*tips.values()], known).keys())):
            log.warning(f"No genome fits {some(strays, 'tip')} of {file.name} as yet")
        nodes = (
            (node, parent if node else None, tips.get(node), None if math.isnan(length) or not node else length)
            for node, (parent, length) in enumerate(zip(newick.tree.parents, newick.tree.lengths.tolist(), strict=True))
        )
        load.spool("new_nodes", NODE_COLUMNS, nodes)
        load.write("species_trees", Sql("from new_nodes"), source)

    def likeness(self) -> Sql:
        return Sql("select source, name as key from store.species_trees where name is not null")
