"""The description of each column of a view."""

from famhouse.schema.declare import declared
from famhouse.schema.views import view, view_files

# Columns that mean the same in every view.
COMMON = {
    "run": "The run that gave the row.",
    "genome": "The genome.",
    "protein": "The protein's identifier, as its file gave it.",
}


def column_comment(name: str, column: str) -> str | None:
    """What a view says of its column, or else what the nearest thing that it reads says."""
    if name not in view_files():
        table = declared().get(name.removeprefix("store.")) if name.startswith("store.") else None
        return table.comments.get(column) if table else None
    inherited = (column_comment(read, column) for read in view(name).reads if read != name)
    return view(name).column_comments.get(column) or COMMON.get(column) or next(filter(None, inherited), None)
