"""Sequence logos as marks of a chart. Vega-Lite cannot stretch text, so the letters are drawn as strokes."""

import re
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from famhouse.methods.arrays import Floats
from famhouse.methods.residues import AMINO_ACIDS
from famhouse.queries.images import COLOURS

# In pixels: a stack's width and greatest height, the strokes' width, and the lowest letter that is drawn.
WIDTH, HEIGHT, STROKE, LOWEST = 18, 56, 2.4, 1.5
MAX_BITS = float(np.log2(20))
CHEMISTRY = {
    "hydrophobic": ("AFILMPVW", "#333333"),
    "polar": ("CGSTY", COLOURS[2]),
    "amide": ("NQ", COLOURS[3]),
    "basic": ("HKR", COLOURS[0]),
    "acidic": ("DE", COLOURS[5]),
}
# SVG paths in a box from 0,0 at the top left to 10,10.
_RING, _BOWL = "M5,0 Q0,0 0,5 Q0,10 5,10 Q10,10 10,5 Q10,0 5,0", "M0,10 L0,0 L5,0 Q10,0 10,2.8 Q10,5.6 5,5.6 L0,5.6"
_ARC = "M10,2 Q9,0 5,0 Q0,0 0,5 Q0,10 5,10"
_LETTERS = {
    "A": "M0,10 L5,0 L10,10 M1.7,6.8 L8.3,6.8",
    "C": f"{_ARC} Q9,10 10,8",
    "D": "M0,0 L0,10 L4,10 Q10,10 10,5 Q10,0 4,0 L0,0",
    "E": "M10,0 L0,0 L0,10 L10,10 M0,5 L8,5",
    "F": "M10,0 L0,0 L0,10 M0,5 L8,5",
    "G": f"{_ARC} Q8,10 10,8.5 L10,5.5 L5.5,5.5",
    "H": "M0,0 L0,10 M10,0 L10,10 M0,5 L10,5",
    "I": "M5,0 L5,10 M2,0 L8,0 M2,10 L8,10",
    "K": "M0,0 L0,10 M10,0 L0,6 M3,4.2 L10,10",
    "L": "M0,0 L0,10 L10,10",
    "M": "M0,10 L0,0 L5,7 L10,0 L10,10",
    "N": "M0,10 L0,0 L10,10 L10,0",
    "P": _BOWL,
    "Q": f"{_RING} M5.5,7 L10,10",
    "R": f"{_BOWL} M5,5.6 L10,10",
    "S": "M9.5,1.8 Q9,0 5,0 Q0.3,0 0.3,2.4 Q0.3,4.2 5,4.9 Q10,5.6 10,7.5 Q10,10 5,10 Q0.5,10 0,8",
    "T": "M0,0 L10,0 M5,0 L5,10",
    "V": "M0,0 L5,10 L10,0",
    "W": "M0,0 L2.4,10 L5,2 L7.6,10 L10,0",
    "Y": "M0,0 L5,5.5 L10,0 M5,5.5 L5,10",
}


def logo(heights: Floats, sites: list[str], title: list[str], *, has_axis: bool) -> Any:
    """The logo of some sites, given the bits by site and residue."""
    kind_of = {residue: kind for kind, (residues, _) in CHEMISTRY.items() for residue in residues}
    letters = []
    for site, stack in zip(sites, heights, strict=True):
        order = np.argsort(stack, kind="stable")
        for code, top in zip(order, stack[order].cumsum(), strict=True):
            residue, bits = AMINO_ACIDS[code], stack[code]
            if (height := bits / MAX_BITS * HEIGHT) >= LOWEST:
                stroke = min(STROKE, height / 5)
                path = _stretched(_LETTERS[residue], WIDTH - 3 - stroke, height - 1.3 * stroke)
                letters.append((site, residue, kind_of[residue], round(bits, 2), top - bits / 2, path, stroke))
    frame = pd.DataFrame(letters, columns=["site", "residue", "kind", "bits", "middle", "path", "stroke"])
    x = alt.X("site:N", title=None).scale(domain=sites, padding=0.5)
    colours = alt.Color("kind:N", title=None).legend(orient="top", symbolType="stroke", symbolStrokeWidth=4)
    # A symbol of size 4 is drawn at its path's own scale.
    return (
        alt.Chart(frame, width=WIDTH * len(sites), height=HEIGHT)
        .mark_point(size=4, opacity=1, strokeJoin="round", strokeCap="round")
        .encode(
            x.axis(labelAngle=-90, labels=has_axis),
            alt.Y("middle:Q", title=title)
            .scale(domain=[0, MAX_BITS], nice=False)
            .axis(values=[0, 2, 4], grid=False, titleAngle=0, titleAlign="right", titleBaseline="middle"),
            alt.Shape("path:N", scale=None),
            alt.StrokeWidth("stroke:Q", scale=None),
            colours.scale(domain=list(CHEMISTRY), range=[colour for _, colour in CHEMISTRY.values()]),
            tooltip=["site:N", "residue:N", "bits:Q"],
        )
    )


def _stretched(path: str, width: float, height: float) -> str:
    """A letter's path at a size, about its middle."""

    def moved(point: re.Match[str]) -> str:
        return f"{(float(point[1]) / 10 - 0.5) * width:.1f},{(float(point[2]) / 10 - 0.5) * height:.1f}"

    return re.sub(r"([\d.]+),([\d.]+)", moved, path)
