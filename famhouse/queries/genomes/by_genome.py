"""The axis of a figure with a bar for each genome."""

from typing import Any

MAX_NAMED, STEP, WIDEST = 64, 20, 900


def bars_by_genome(rows: Any, genomes: list[str], title: str, height: int) -> Any:
    """A bar chart of a data frame, with `genomes` in order along it. Too many to name are left to the tooltip."""
    import altair as alt

    is_named = len(genomes) <= MAX_NAMED
    axis = (
        alt.Axis(labelAngle=-50, labelOverlap=False, ticks=False) if is_named else alt.Axis(labels=False, ticks=False)
    )
    x = alt.X("genome:N", title=None if is_named else f"{len(genomes):,} genomes", axis=axis)
    width = min(WIDEST, STEP * max(len(genomes), 6))
    chart = alt.Chart(rows, title=title, width=width, height=height).mark_bar()
    return chart.encode(x.scale(domain=genomes, paddingInner=0.15 if is_named else 0))
