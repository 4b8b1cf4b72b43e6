from typing import Any

from famhouse.pangenome.copies import read_copies
from famhouse.pangenome.loaded_trees import loaded_tree
from famhouse.queries.clusters.clustering import OfClustering, species_tree
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

# In pixels. Groups that share a pixel are drawn as their share of presences.
WIDTH, MAX_CELLS, MAX_FINELY_SHADED = 700, 150_000, 200


class PlotPresence(OfClustering, Figure):
    """The presence and absence of each orthogroup or cluster, beside the species tree.

    The most widespread come first, and then those with similar patterns lie together.
    """

    def chart(self, session: Session) -> Any:
        import altair as alt
        import numpy as np
        import pandas as pd

        from famhouse.queries.tree_panels import tree_panels

        copies = read_copies(session, run := self.chosen_run(session))
        tree = loaded_tree(session, copies.genomes, whole=True) or species_tree(session, run)[0]
        present = copies.counts[:, tree.tips] > 0
        present = present[np.lexsort([*~present.T[::-1], -present.sum(axis=1)])]
        edges = np.unique(np.linspace(0, len(present), min(WIDTH, MAX_CELLS // len(copies.genomes)) + 1).astype(int))
        shares = (np.add.reduceat(present, edges[:-1], dtype=float) / np.diff(edges)[:, None]).T
        # Thin rows show no fine shades, and would need many more rectangles for them.
        shades = 10 if len(copies.genomes) <= MAX_FINELY_SHADED else 3
        shares = ((shares * shades).round() / shades).round(2)
        # A stretch of equal shares is one rectangle.
        line, start = np.nonzero(np.diff(shares, prepend=-1))
        stop = np.where(np.roll(start, -1) == 0, len(edges) - 1, np.roll(start, -1))
        genomes = np.array(copies.genomes)[tree.tips]
        cells = pd.DataFrame(
            {"genome": genomes[line], "x": edges[start], "x2": edges[stop], "share": shares[line, start]}
        )

        panels, by_genome, height = tree_panels(tree, copies.genomes)
        matrix = (
            alt.Chart(cells[cells.share > 0], width=WIDTH, height=height)
            .mark_rect()
            .encode(
                alt.X("x", title="Groups of genes").scale(domain=[0, len(present)], nice=False).axis(grid=False),
                by_genome,
                alt.Color("share", legend=None).scale(domain=[0, 1], range=["#ffffff", "#0072b2"], interpolate="rgb"),
                x2="x2",
                tooltip=["genome"],
            )
        )
        return alt.hconcat(*panels, matrix, spacing=6, title=f"Presence and absence: {run}")
