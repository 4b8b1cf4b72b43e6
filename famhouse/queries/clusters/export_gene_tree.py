from pathlib import Path
from typing import Annotated

from famhouse.core.options import Between
from famhouse.errors import DataError
from famhouse.queries.clusters.clustering import OfCluster, newick_of
from famhouse.queries.reports import Export
from famhouse.store.session import Session

# The bootstrap holds 512 bytes for each pair of proteins.
MAX_PROTEINS = 2000


class ExportGeneTree(OfCluster, Export):
    """Write the tree of an orthogroup's or a cluster's proteins as Newick, with bootstrap support.

    Its tips have the names of `export alignment`.
    """

    bootstrap: Annotated[int, "How many replicates to draw.", Between(0, 10_000)] = 100

    def write(self, session: Session, path: Path) -> None:
        from famhouse.methods.orthology.phylogeny import tree_with_support
        from famhouse.methods.residues import encode_rows

        names, rows = self.aligned(session)
        if len(names) > MAX_PROTEINS:
            raise DataError(
                f"{self.cluster} has {len(names):,} proteins, and the most for a tree is {MAX_PROTEINS:,}: "
                "use `famhouse export alignment`, and a program such as FastTree"
            )
        tree, support = tree_with_support(encode_rows(rows), self.bootstrap)
        path.write_text(newick_of(tree, support if self.bootstrap else None, names), encoding="utf-8")
