"""Finds which of a run's earlier scores and fitted weights still hold.

A sequence's hits follow from the annotated sequences. So its scores depend only on those, on its own features, and on
its setting.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from famhouse.analyses.go.corpus import ASPECTS, Corpus
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.arrays import Flags, Singles
from famhouse.methods.go.auto import Correction, Setting

NO_LINEAGE = "no lineage"


class Reuse(NamedTuple):
    """The rows of `go_scores` to keep, the sequences left to score in each setting, and each lineage's model's name.

    A name stands for all that the model is fitted to.
    """

    kept: Sql
    due: dict[Setting, Flags]
    names: dict[str | None, str]


def reuse(
    work: Work, corpus: Corpus, members: dict[Setting, Flags], lineages: dict[str, Flags], min_score: float
) -> Reuse:
    """`members` are the sequences of each setting, and `lineages` the annotated ones of each. Writes `go_bases`."""
    session, step = work.session, corpus.step
    from_runs = {name: Sql.beside(__file__, name, runs=step.runs_used) for name in ("families", "partners")}
    described = session.arrow(corpus.reading(Sql.beside(__file__, "described"), **from_runs))
    more = from_runs | {"described": described, "loaded_hits": step.inputs().get("the loaded hits", Sql("select 0"))}
    taught = session.rows(corpus.reading(Sql.beside(__file__, "taught"), **more))
    shared = digest_of(step.version, step.hits, step.seed, min_score, taught)

    parts, names = [], {}
    for number, (setting, rows) in enumerate(members.items()):
        examples = corpus.digests[lineages[setting.lineage] & corpus.is_query].tobytes() if setting.lineage else b""
        names[setting.lineage] = f"{setting.lineage or NO_LINEAGE} ({digest_of(shared, examples)})"
        model = digest_of(names[setting.lineage], setting)
        parts.append({"setting": [number] * rows.sum(), "digest": corpus.digests[rows], "model": [model] * rows.sum()})
    query = Sql.beside(__file__, "bases", run=work.run)
    bases = session.arrow(query.using(members=pa.concat_tables(map(pa.table, parts)), described=described))
    work.write("go_bases", bases)

    due = session.arrays(Sql("select setting, digest from bases where old_setting is null").using(bases=bases))
    left = {its: np.isin(corpus.digests, due["digest"][due["setting"] == number]) for number, its in enumerate(members)}
    return Reuse(corpus.reading(Sql.beside(__file__, "kept_scores", run=work.run), bases=bases), left, names)


def stored_corrections(work: Work, name: str) -> list[Correction | None]:
    """By aspect, the corrections of a model of the run's last result. Empty if it has no weights of that name."""
    found = work.session.rows(
        "select matrix, list(weights order by row) from store.go_weights "
        "where run = $run and starts_with(matrix, $name) group by matrix",
        run=work.run,
        name=name,
    )
    parts: dict[str, dict[str, Singles]] = {aspect: {} for aspect in ASPECTS}
    for matrix, rows in found:
        aspect, part = matrix.removeprefix(f"{name}: ").split(", ")
        parts[aspect][part] = np.array(rows, np.float32)
    return [Correction.of(its) if its else None for its in parts.values()] if found else []


def write_weights(work: Work, corrections: dict[str, Sequence[Correction | None]]) -> None:
    """Write the corrections of some models, each by aspect. The rest of a model follows from the annotations."""
    weights = [
        (f"{name}: {aspect}, {part}", number, row)
        for name, its in corrections.items()
        for aspect, correction in zip(ASPECTS, its, strict=True)
        for part, matrix in (correction.matrices() if correction else {}).items()
        for number, row in enumerate(matrix)
    ]
    if weights:
        work.write("go_weights", dict(zip(("matrix", "row", "weights"), zip(*weights, strict=True), strict=True)))
