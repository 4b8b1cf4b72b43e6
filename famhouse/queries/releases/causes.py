"""Says why two runs differ, from the record of what each, and those upstream of it, read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from famhouse.core.console import some
from famhouse.core.sql import Sql
from famhouse.store.relations import relations_in
from famhouse.store.session import Session

_LEDGER = """
    select run, analysis, version, parameters, inputs, upstream, coalesce(queries, '{}'), snapshot
    from store.runs left join store.run_queries using (run)
"""


@dataclass(frozen=True)
class _Record:
    analysis: str
    version: int
    parameters: dict[str, Any]
    inputs: dict[str, str]
    upstream: dict[str, str]
    queries: dict[str, list[Any]]
    snapshot: int


class Causes:
    """`genomes` says, of each genome whose sequences differ between the two sessions, what became of it."""

    def __init__(self, before: Session, after: Session, genomes: list[str]) -> None:
        self._sessions, self._genomes = (before, after), genomes
        self._old, self._new = (
            {
                run: _Record(analysis, version, *map(json.loads, texts), snapshot)  # type: ignore[call-arg]
                for run, analysis, version, *texts, snapshot in session.rows(_LEDGER)
            }
            for session in self._sessions
        )
        self._later = max(self._sessions, key=lambda session: session.manifest.snapshot)

    def of(self, old: str | None, new: str | None) -> str:
        """Why the results of two runs, either of which may be missing or loaded, differ."""
        if old is None or new is None:
            return f"the run {old or new} {'is new' if new else 'was removed'}"
        if old not in self._old or new not in self._new:
            return f"a new release of {new}" if old == new else f"{new} took the place of {old}"
        return "; ".join(dict.fromkeys(self._between(self._old[old], self._new[new]))) or f"the run {new} was redone"

    def _between(self, old: _Record, new: _Record) -> Iterator[str]:
        if old.version != new.version:
            yield f"version {new.version} of {new.analysis}, not {old.version}"
        for name in sorted(old.parameters.keys() & new.parameters.keys()):
            if (was := old.parameters[name]) != (now := new.parameters[name]):
                yield f"{new.analysis} --{name.replace('_', '-')} {_spelt(now)}, not {_spelt(was)}"
        for label in new.inputs:
            if old.inputs.get(label, new.inputs[label]) != new.inputs[label]:
                yield self._of_input(label, old, new)
        for above in new.upstream:
            if (
                old.upstream.get(above, new.upstream[above]) != new.upstream[above]
                and above in self._old.keys() & self._new.keys()
            ):
                yield from self._between(self._old[above], self._new[above])

    def _of_input(self, label: str, old: _Record, new: _Record) -> str:
        """The loads, between the two runs, of the sources that an input's query reads."""
        if self._genomes and label.startswith(("genomes'", "sequences")):
            return some(self._genomes, "change")
        tables = relations_in(self._later.manifest, new.queries.get(label, [""])[0])
        owners = {
            owner
            for each in self._sessions
            for name in tables
            for owner in each.manifest.owners(name.removeprefix("store."))
        }
        since, until = sorted([old.snapshot, new.snapshot])
        loads = self._later.rows(Sql.beside(__file__, "source_causes", since=since, until=until))
        found = sorted({cause for source, cause in loads if source in owners})
        return f"{label}: {some(found, 'load')}" if found else label


def _spelt(value: Any) -> str:
    return (",".join(value) if isinstance(value, list) else "" if value is None else str(value)) or "unset"
