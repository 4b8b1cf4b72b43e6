"""Loads that later commands refer to by a name: alignments, hierarchies, libraries and clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from famhouse.errors import UsageError
from famhouse.formats.files import InputFile
from famhouse.loaders.loader import Load, Loader
from famhouse.store.transaction import Transaction

# The table and column that hold each kind of name.
NAMES = {"alignment_rows": "alignment", "hierarchies": "hierarchy", "hmms": "library"}


@dataclass(frozen=True, kw_only=True)
class NamedLoader(Loader):
    name: Annotated[str | None, "The name by which other commands refer to it. By default, the file's."] = None

    naming_option = "--name"

    def declare(self, load: Load, files: Sequence[InputFile]) -> tuple[str, str]:
        """Declare the files as a source, and return its identifier and its name."""
        return load.source(self.name, files), self.name or self.source or files[0].stem


def check_names(changes: Transaction) -> None:
    """Refuse a name that two sources claim, as an alignment and a hierarchy with sequences of its own can."""
    for table in sorted(NAMES.keys() & changes.changed_tables()):
        claims = f"select {NAMES[table]}, list(distinct source) as claims from store.{table} group by 1"
        for name, sources in changes.session.rows(f"from ({claims}) where len(claims) > 1"):
            raise UsageError(
                f"{' and '.join(sorted(sources))} would both give the {NAMES[table]} {name!r}: choose another --name"
            )
