"""Draws a tree of genomes and their names, for figures that have a row per genome."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from famhouse.methods.trees import Tree

# In pixels. Rows get thinner past the greatest height, and too thin a row has no name.
CELL, MAX_HEIGHT, THINNEST_NAMED = 14, 1400, 9


def tree_panels(tree: Tree, genomes: Sequence[str]) -> tuple[list[Any], alt.Y, int]:
    """The panels; and the encoding of a column `genome`, and the height, that put another panel in line with them."""
    order = [genomes[row] for row in tree.tips]
    height = min(CELL * len(order), MAX_HEIGHT)
    if height / len(order) < THINNEST_NAMED:
        # Whole pixels, since the seams between rows of a fraction would show as stripes.
        height = min(len(order) * max(1, MAX_HEIGHT // 2 // len(order)), MAX_HEIGHT)
    rows = alt.Y("genome:N", title=None, axis=None).scale(domain=order)
    panels = [branches(tree).properties(width=120, height=height)]
    if height / len(order) >= THINNEST_NAMED:
        names = alt.Chart(pd.DataFrame({"genome": order}), width=1, height=height)
        panels.append(names.mark_text(align="left", color="black").encode(rows, text="genome:N"))
    return panels, rows, height


def branches(tree: Tree, axis: alt.Axis | None = None) -> Any:
    """The lines of a tree, in the columns `x` and `y` of its layout."""
    x, y = tree.layout()
    up = np.array(tree.parents).clip(0)
    lines = np.vstack([np.column_stack([x[up], x, y, y]), np.column_stack([x[up], x[up], y[up], y])])
    return (
        alt.Chart(pd.DataFrame(lines, columns=["x", "x2", "y", "y2"], dtype=float))
        .mark_rule(color="#333333")
        .encode(
            alt.X("x:Q", axis=axis).scale(nice=False),
            alt.Y("y:Q", axis=None).scale(domain=[len(tree.tips) - 0.5, -0.5], nice=False),
            x2="x2",
            y2="y2",
        )
    )
