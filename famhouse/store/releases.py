"""Turns a snapshot's number, a release's label or `source@label` into a snapshot."""

from famhouse.errors import UsageError, unknown
from famhouse.store.session import Session

# A release stays current until the snapshot before its source is next loaded or removed.
RELEASES = """
    select source, name, release, load, lead(load) over (partition by source order by load) - 1 as until
    from store.loads
"""


def snapshot_at(session: Session, at: str | int) -> int:
    """The last snapshot in which a release was current. A label wins over a number; `#3` is always a number."""
    if isinstance(at, int):
        return at
    labelled = session.rows(f"select source, name, release, until from ({RELEASES}) where release is not null")
    found = {
        source: until or session.manifest.snapshot
        for source, name, release, until in labelled
        if at in (release, f"{name}@{release}", f"{source}@{release}")
    }
    if found:
        # Sources loaded under one label make one release, which lasts until the first of them is replaced.
        last = min(found.values())
        begun = session.value(
            "select max(load) from store.loads where source in $sources and release = $label",
            sources=list(found),
            label=at if any(at == release for _, _, release, _ in labelled) else at.rpartition("@")[2],
        )
        if begun > last:
            raise UsageError(f"{at!r} labels releases that were never current together: write SOURCE@{at}")
        return int(last)
    if at.removeprefix("#").isdecimal():
        return int(at.removeprefix("#"))
    if at == "current":
        return session.manifest.snapshot
    raise unknown("release", at, {release for _, _, release, _ in labelled}, "`famhouse log` lists the snapshots.")
