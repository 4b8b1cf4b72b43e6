"""Saves figures, in the one style that they share."""

import json
from pathlib import Path
from typing import Any

from famhouse.errors import unknown
from famhouse.store.output import replacing

FORMATS = ("svg", "png", "pdf", "html")
# Okabe and Ito's colours, which colour-blind readers can tell apart, then Tableau's.
COLOURS = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c6d31", "#6a3d9a", "#b2b200"),
    *("#333333", "#a0cbe8", "#ffbe7d", "#8cd17d", "#fabfd2", "#86bcb6", "#ff9d9a", "#d7b5a6", "#d4a6c8"),
]


def styled(chart: Any) -> Any:
    """A figure's chart as it is shown, on paper and in the dashboard."""
    import altair as alt

    alt.data_transformers.disable_max_rows()
    return (
        chart.configure_view(stroke=None)
        .configure_axis(labelFontSize=11, titleFontSize=12, gridColor="#eeeeee")
        .configure_legend(labelFontSize=11, titleFontSize=12)
        .configure_title(anchor="start", fontSize=14)
        .configure_range(category=COLOURS)
        .configure_mark(color=COLOURS[0])
    )


class _ScriptSafe(json.JSONEncoder):
    """JSON that can stand in a page's script. A user's `</script>` would otherwise end it, and start their own."""

    def encode(self, o: Any) -> str:
        return super().encode(o).replace("<", "\\u003c")


def save(chart: Any, path: Path) -> None:
    """Write a chart in the format that the file's extension names. A page needs no network."""
    with replacing(path, ".svg") as partial:
        if (format := partial.suffix[1:].lower()) not in FORMATS:
            raise unknown("figure format", format, FORMATS)
        if format == "html":
            chart.save(partial, format=format, inline=True, json_kwds={"cls": _ScriptSafe})
        else:
            chart.save(partial, format=format, scale_factor=2 if format == "png" else 1)
