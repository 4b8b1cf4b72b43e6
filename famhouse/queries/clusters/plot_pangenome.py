from typing import Any

from famhouse.pangenome.copies import read_copies
from famhouse.queries.clusters.clustering import OfClustering
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

MAX_POINTS = 100


class PlotPangenome(OfClustering, Figure):
    """The accumulation curves: the sizes of the pangenome and the core, as means over all sets of so many genomes."""

    def chart(self, session: Session) -> Any:
        import altair as alt
        import numpy as np
        import pandas as pd

        from famhouse.methods.orthology.core import accumulation

        copies = read_copies(session, run := self.chosen_run(session))
        total = len(copies.genomes)
        sizes = np.unique(np.geomspace(1, total, MAX_POINTS).round()) if total > MAX_POINTS else np.arange(total) + 1
        pan, core = accumulation(np.bincount((copies.counts > 0).sum(axis=1), minlength=total + 1), sizes.astype(int))
        curves = pd.DataFrame({"genomes": sizes, "Pangenome": pan.round(1), "Core": core.round(1)}).melt("genomes")
        return (
            alt.Chart(curves, title=f"Pangenome: {run}", width=480, height=300)
            .mark_line(point=total <= 50)
            .encode(
                alt.X("genomes", title="Genomes").axis(tickMinStep=1, format="d").scale(nice=False, zero=False),
                alt.Y("value", title="Groups of genes"),
                alt.Color("variable", title=None, sort=["Pangenome", "Core"]),
                tooltip=["genomes", "variable", "value"],
            )
        )
