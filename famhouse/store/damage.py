"""Tells a damaged data file from a whole one, and says how it is repaired."""

import hashlib
from pathlib import Path

from famhouse.core.console import some
from famhouse.errors import DataError
from famhouse.store.manifest import DataFile, Manifest

# What `update` works out again from the sources' own rows.
DERIVED = {"genome_aliases", "late_sequences", "links", "member_sequences", "stale_clusters"}


class Damaged(DataError):
    """A file that is needed is missing, or is not as it was written."""

    def __init__(self, manifest: Manifest, table: str, file: DataFile, fault: str) -> None:
        super().__init__(
            f"the warehouse's file {file.path} is damaged ({fault}): {remedy(manifest, table, file, fault)}"
        )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fault_of(root: Path, file: DataFile, *, thorough: bool = False) -> str | None:
    """What is wrong with a file or its mask. Only a `thorough` look reads the file; a mask is small."""
    try:
        if (root / file.path).stat().st_size != file.size:
            return "wrong size"
        read = {path: digest for path, digest in file.checksums.items() if thorough or path == file.mask}
        return "wrong checksum" if any(checksum(root / path) != digest for path, digest in read.items()) else None
    except FileNotFoundError:
        return "missing"


def damaged_files(root: Path, manifest: Manifest) -> list[tuple[str, DataFile, str]]:
    """The table, the file and the fault of each file of a snapshot that a quick look shows to be damaged."""
    listed = [(table, file) for table, files in manifest.tables.items() for file in files]
    return [(table, file, fault) for table, file in listed if (fault := fault_of(root, file))]


def sources_of(manifest: Manifest, table: str, file: DataFile) -> list[str]:
    """The sources that must be loaded again to replace a file; none if its rows can be computed."""
    if table == "sequences":
        return sorted(manifest.owners("proteins"))
    is_loaded = next(iter(manifest.columns.get(table, [""]))) == "source" and table not in DERIVED
    return sorted(owner for owner in file.owners if is_loaded and not owner.startswith("run:"))


def remedy(manifest: Manifest, table: str, file: DataFile, fault: str) -> str:
    if sources := sources_of(manifest, table, file):
        return f"restore it from a backup, or load {some(sources, 'source')} again"
    return f"restore it from a backup, or {'delete it and ' * (fault == 'wrong checksum')}use `famhouse update`"
