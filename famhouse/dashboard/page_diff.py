"""What changed between two snapshots."""

import pyarrow.compute as pc
import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import choose, explained, filtered, note, section, table, title

_LAST_REPLACED = """
    select max(load) from (select load, row_number() over (partition by source order by load) as nth from loads)
    where nth > 1
"""


def show(reader: Reader) -> None:
    title("Releases", "What was added, removed or changed between two snapshots.")
    log = reader.warehouse.log().arrow()
    captions = {
        str(
            row["snapshot"]
        ): f"{row['snapshot']}: {row['command']} {row['sources'] or ''} {row['release'] or ''}".strip()
        for row in log.to_pylist()
    }
    if len(captions) < 2:
        note(
            "There is one snapshot so far. `famhouse load proteome FILE --genome NAME --release LABEL` adds a release."
        )
    else:
        with explained():
            _changes(reader, captions)
    with section("Snapshots"):
        table(reader, "snapshots", log)


def _changes(reader: Reader, captions: dict[str, str]) -> None:
    numbers, (replaced,) = list(captions), reader.column(_LAST_REPLACED)
    # The likeliest question is what the last new release changed.
    before = next((number for number in numbers if replaced and int(number) < replaced), numbers[1])
    with st.container(horizontal=True):
        old, new = choose("From", "old", captions, before), choose("To", "new", captions)
    changes = reader.diff(int(old), int(new))
    counts = changes.group_by(["subject", "change"], use_threads=False).aggregate([([], "count_all")])
    table(reader, "counts", counts.rename_columns({"count_all": "count"}), "Nothing differs between these snapshots.")
    if len(changes):
        with section("Changes"):
            subjects = list(dict.fromkeys(counts["subject"].to_pylist()))
            with st.container(horizontal=True):
                subject = choose("Of", "subject", subjects)
                rows = filtered(changes.filter(pc.field("subject") == subject), "A protein, or a kind of change")
            table(reader, "changes", rows.drop_columns("subject"), "No change fits.")
