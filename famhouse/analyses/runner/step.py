"""What an analysis declares. The runner does the rest."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.options import Between, Command, options_of
from famhouse.core.sql import Sql
from famhouse.store.session import Session

MAX_NAME_LENGTH = 80


class Step(Command):
    """A `run` or `evaluate` command. Its fields are its parameters.

    Help and `status` import steps, so a step's module imports its kernels inside `compute`.
    """

    genomes: Annotated[Sequence[str], "Only these genomes, with commas between. Default: all."] = ()
    seed: Annotated[int, "The seed of every random choice.", Between(0)] = 0

    # The command's name; for `evaluate NAME`, `evaluate-NAME`.
    analysis: ClassVar[str]
    # Raise this when the method gives other results: it makes the analysis' runs stale.
    version: ClassVar[int] = 1
    # The tables in which a new result replaces the run's old rows. If one has a column `digest` or `genome`, the
    # run is recorded as covering the genomes of `scope`.
    outputs: ClassVar[tuple[str, ...]] = ()
    # The fields that say what is analysed. One run per analysis and target is current.
    target_fields: ClassVar[tuple[str, ...]] = ()
    # Whether it is only ever needed as another's prerequisite. Help lists those last.
    is_internal: ClassVar[bool] = False

    def loads(self) -> tuple[Self, list[tuple[str, dict[str, Any]]]]:
        """The step with its files replaced by names, and the loads (kind, options) that give those names.

        A run reads only the warehouse, so that `update` can redo it.
        """
        return self, []

    def bind(self, session: Session) -> Self:
        """The step with the defaults that depend on the warehouse settled. Refuses what cannot run."""
        return self

    def upstream(self, session: Session) -> "list[Step | str]":
        """The steps, or the names of existing runs, to bring up to date first."""
        return []

    def inputs(self) -> dict[str, Sql]:
        """A query for each thing besides upstream runs that the result depends on, by a name that users read.

        The run is stale when their rows change. Select no more than matters, and no large text. The queries are
        stored with the run, so their parameters are plain values.
        """
        return {}

    def compute(self, work: Work) -> None:
        raise NotImplementedError

    def examine(self, work: Work, sequences: Sql, hits: Sql) -> Sql:
        """What the run would say of some sequences (digest, length, sequence) that are not loaded, a row for each.

        `hits` are theirs among the loaded sequences. It is for `identify`, and what it writes is thrown away.
        """
        raise NotImplementedError

    def summary(self, run: str) -> Sql | None:
        """A few rows to show when the run is done."""
        return None

    @property
    def target(self) -> str:
        return "-".join(filter(None, (_spelt(getattr(self, name) or "") for name in self.target_fields)))

    @property
    def default_name(self) -> str:
        """The analysis, the target and each parameter that is not the default: `clusters-inflation=3`."""
        changed = [
            f"{name}={_spelt(value)}"
            for name, option in options_of(type(self)).items()
            if name not in self.target_fields and (value := getattr(self, name)) != option.default
        ]
        name = "-".join(filter(None, [self.analysis, self.target, *changed]))
        return name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 9]}-{digest_of(name)[:8]}"

    def chosen(self) -> Sql:
        """Every protein of the genomes to analyse."""
        return Sql.beside(__file__, "scope", genomes=self.genomes)

    def scope(self) -> Sql:
        """Those of the chosen proteins that can be analysed."""
        return self.chosen()

    def scope_inputs(self) -> dict[str, Sql]:
        """The usual input of an analysis across genomes: which has which sequence."""
        return {"genomes' sequences": self.chosen().within("select distinct genome, digest from {}")}


def _spelt(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(value)
    return re.sub(r"\.0$", "", str(value)).lower() if isinstance(value, float | bool) else str(value)
