"""Finds which of a run's earlier scores still hold.

A sequence's hits follow from the annotated sequences. So its scores depend only on those, on its own features, and on
its setting.
"""

import numpy as np
import pyarrow as pa

from famhouse.analyses.go.corpus import Corpus
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.arrays import Flags
from famhouse.methods.go.auto import Setting


def reuse(
    work: Work, corpus: Corpus, members: dict[Setting, Flags], lineages: dict[str, Flags], min_score: float
) -> tuple[Sql, dict[Setting, Flags]]:
    """The rows of `go_scores` to keep, and the sequences that are left to score in each setting. Writes `go_bases`.

    `members` are the sequences of each setting, and `lineages` the annotated ones of each lineage.
    """
    session, step = work.session, corpus.step
    from_runs = {name: Sql.beside(__file__, name, runs=step.runs_used) for name in ("families", "partners")}
    described = session.arrow(corpus.reading(Sql.beside(__file__, "described"), **from_runs))
    more = from_runs | {"described": described, "loaded_hits": step.inputs().get("the loaded hits", Sql("select 0"))}
    taught = session.rows(corpus.reading(Sql.beside(__file__, "taught"), **more))
    shared = digest_of(step.version, step.hits, step.seed, min_score, taught)

    parts = []
    for number, (setting, rows) in enumerate(members.items()):
        examples = corpus.digests[lineages[setting.lineage] & corpus.is_query].tobytes() if setting.lineage else b""
        model = digest_of(shared, setting, examples)
        parts.append({"setting": [number] * rows.sum(), "digest": corpus.digests[rows], "model": [model] * rows.sum()})
    query = Sql.beside(__file__, "bases", run=work.run)
    bases = session.arrow(query.using(members=pa.concat_tables(map(pa.table, parts)), described=described))
    work.write("go_bases", bases)

    due = session.arrays(Sql("select setting, digest from bases where old_setting is null").using(bases=bases))
    left = {its: np.isin(corpus.digests, due["digest"][due["setting"] == number]) for number, its in enumerate(members)}
    return corpus.reading(Sql.beside(__file__, "kept_scores", run=work.run), bases=bases), left
