"""What changed between two snapshots."""

import pyarrow.compute as pc
import streamlit as st

from famhouse.dashboard import place
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import choose, command_line, explained, name_downloads, note, section, title

_LAST_REPLACED = """
    select max(load) from (select load, row_number() over (partition by source order by load) as nth from loads)
    where nth > 1
"""


def show(reader: Reader) -> None:
    title("Releases", "What was added, removed or changed between two snapshots.")
    log = reader.warehouse.log().arrow()
    captions = {
        f"#{row['snapshot']}": f"{row['snapshot']}: {row['command']} {row['sources'] or ''} {row['release'] or ''}"
        for row in log.to_pylist()
    }
    if len(captions) < 2:
        note("There is one snapshot so far. Each load and each run adds another.")
    else:
        with explained():
            _changes(reader, captions)
    with section("Snapshots"):
        table(reader, "snapshots", log)


def _snapshot(reader: Reader, label: str, name: str, captions: dict[str, str], default: str) -> int:
    """The URL may say whatever `famhouse diff` takes: a number, a release's label, or source@label."""
    if (wanted := place.get(name)) and wanted not in captions:
        meant = captions[f"#{reader.snapshot_at(wanted)}"]
        captions = {wanted: meant if wanted.isdecimal() else f"{wanted}, which is {meant}"} | captions
    return reader.snapshot_at(choose(label, name, captions, default))


def _changes(reader: Reader, captions: dict[str, str]) -> None:
    names, (replaced,) = list(captions), reader.column(_LAST_REPLACED)
    # The likeliest question is what the last new release changed.
    before = next((name for name in names if replaced and int(name[1:]) < replaced), names[1])
    with st.container(horizontal=True):
        old, new = (
            _snapshot(reader, "From", "old", captions, before),
            _snapshot(reader, "To", "new", captions, names[0]),
        )
    name_downloads(f"{old}-to-{new}")
    changes = reader.diff(old, new)
    counts = changes.group_by(["subject", "change"], use_threads=False).aggregate([([], "count_all")])
    counts = counts.rename_columns({"subject": "of", "count_all": "count"})
    table(reader, "counts", counts, "Nothing differs between these snapshots.")
    if len(changes):
        with section("Changes"):
            with st.container(horizontal=True):
                subject = choose("Of", "subject", list(dict.fromkeys(counts["of"].to_pylist())))
                rows = filtered(changes.filter(pc.field("subject") == subject), "A protein, or a kind of change")
            table(reader, subject, rows.drop_columns("subject"), "No change fits.", is_past=True)
            command_line("diff", f"#{old}", f"#{new}", "--rows")
