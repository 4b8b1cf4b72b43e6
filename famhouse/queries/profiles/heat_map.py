"""Draws profiles beside the tree of their genomes."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from famhouse.methods.profiles.matrix import ProfileMatrix
from famhouse.methods.trees import Tree
from famhouse.queries.tree_panels import CELL, tree_panels


def heat_map(
    profiles: ProfileMatrix,
    captions: dict[int, str],
    tree: Tree,
    labels: Mapping[str, float],
    trait: str,
    names: tuple[str, str],
) -> Any:
    """A row per genome and a column per captioned item. Each item's scores are shares of its highest.

    `names` are those of having the trait and of lacking it.
    """
    panels, rows, height = tree_panels(tree, profiles.genomes)
    drawn = [profiles.genomes[place] for place in tree.tips]
    if labels:
        sides: list[tuple[str, Any]] = [(genome, labels[genome]) for genome in drawn if genome in labels]
        colour = alt.Color("value:Q", title=trait).legend(orient="bottom").scale(scheme="oranges")
        if isinstance(sides[0][1] if sides else True, bool):
            sides = [(genome, names[not has_trait]) for genome, has_trait in sides]
            colour = alt.Color("value:N", title=trait).legend(orient="bottom")
            colour = colour.scale(domain=list(names), range=["#d55e00", "#dddddd"])
        strip = alt.Chart(pd.DataFrame(sides, columns=["genome", "value"]), width=CELL, height=height)
        panels.append(strip.mark_rect().encode(rows, colour, tooltip=["genome:N", "value:N"]))
    panels.append(_cells(profiles, captions, tree, rows).properties(width=CELL * len(captions), height=height))
    return alt.hconcat(*panels, spacing=6).resolve_scale(color="independent")


def _cells(profiles: ProfileMatrix, captions: dict[int, str], tree: Tree, rows: alt.Y) -> Any:
    cells = profiles.cells
    shown = np.isin(cells.items, list(captions)) & np.isin(cells.places, tree.tips)
    table = pd.DataFrame(
        {
            "protein": [captions[item] for item in cells.items[shown]],
            "genome": np.array(profiles.genomes)[cells.places[shown]],
            "score": (profiles.amounts[shown] * profiles.factors[cells.places[shown]]).round(1),
            "call": np.where(profiles.presence[shown], "present", "a hit, but absent"),
        }
    )
    table["share"] = (table.score / table.groupby("protein").score.transform("max")).round(3)
    columns = alt.X("protein:N", title=None).scale(domain=list(captions.values())).axis(orient="top", labelLimit=220)
    base = alt.Chart(table).encode(columns, rows, tooltip=["protein:N", "genome:N", "score:Q", "call:N"])
    colour = alt.Color("share:Q", title="Share of its best").scale(scheme="blues", domain=[0, 1])
    doubted = alt.Shape("call:N", title=None).scale(domain=["a hit, but absent"], range=["circle"])
    dots = base.transform_filter(alt.datum.call != "present").mark_point(filled=True, size=14, color="#888888")
    present = base.transform_filter(alt.datum.call == "present").mark_rect().encode(colour)
    return present + dots.encode(doubted) if profiles.focus else present
