"""Carries out `run go`."""

import pickle
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.corpus import Corpus, Lineages
from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.go.reuse import reuse, stored_corrections, write_weights
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.methods.arrays import Flags
from famhouse.methods.go.auto import Learner, Model, Setting
from famhouse.methods.go.consensus import Consensus
from famhouse.methods.go.evidence import Evidence, EvidenceKind, Links
from famhouse.methods.matrices import has_entries, rows_of

SHARD_SEQUENCES = 10_000


def predict(work: Work, step: LearnsGo, min_score: float) -> None:
    corpus = Corpus(step, work.session)
    scores = _auto(work, corpus, min_score) if step.method == "auto" else _consensus(work, corpus)
    work.write("go_scores", corpus.reading("from scores anti join denied using (digest, term)", scores=scores))
    work.write("go_training", corpus.reading("select distinct genome, protein, aspect, digest from known"))


def _auto(work: Work, corpus: Corpus, min_score: float) -> Sql:
    """Scores the sequences whose evidence or model has changed since the run's last result, and keeps the rest."""
    labels, lineages = corpus.labels(corpus.terms()), Lineages(corpus)
    settings = lineages.settings(labels)
    members, annotated = lineages.members(settings), lineages.annotated(settings.values())
    kept, due, names = reuse(work, corpus, members, annotated, min_score)
    parts = {
        "kept": kept,
        "identical": corpus.reading(Sql.beside(__file__, "identical"), settings=_write_settings(work, settings)),
    }
    needed = [*dict.fromkeys(setting.lineage for setting, rows in due.items() if rows.any())]
    unneeded = [name for lineage, name in names.items() if lineage not in needed]
    work.write("go_weights", Sql.beside(__file__, "kept_weights", run=work.run, prefixes=unneeded))
    if needed:
        stored = {lineage: its for lineage in needed if (its := stored_corrections(work, names[lineage]))}
        annotated = {name: rows for name, rows in annotated.items() if name in needed}
        examples = [] if len(stored) == len(needed) else [corpus.is_sampled, *annotated.values()]
        is_wanted = corpus.is_query & np.any([*due.values(), *examples], axis=0)
        is_described = np.any([is_wanted, *annotated.values()], axis=0)
        learner = lineages.learner(*corpus.evidence(is_wanted, is_described)[:2], annotated)
        calls = [
            partial(learner.fit, aspect, known, needed, {lineage: its[i] for lineage, its in stored.items()})
            for i, (aspect, known) in enumerate(zip(corpus.aspects, labels, strict=True))
        ]
        models = work.map("Learning", calls)
        write_weights(work, {names[lineage]: [its[lineage].correction for its in models] for lineage in needed})
        shards = [
            shard for each in zip(models, labels, strict=True) for shard in _shards(learner, *each, due, min_score)
        ]
        if shards:
            parts["learned"] = rows_in(work.shards("Predicting", shards))
    return Sql(" union all by name ".join(f"from {name}" for name in parts)).using(**parts)


def _shards(
    learner: Learner, models: dict[str | None, Model], known: csr_array, due: dict[Setting, Flags], min_score: float
) -> Iterator[Shard]:
    # Equal bytes mean equal shards. The bytes themselves are not kept.
    key = digest_of(pickle.dumps((models, learner.kinds)), min_score)
    for number, (setting, is_due) in enumerate(due.items()):
        rows = np.flatnonzero(is_due & ~has_entries(known))
        for start in range(0, len(rows), SHARD_SEQUENCES):
            queries = learner.evidence[rows[start : start + SHARD_SEQUENCES]], number, setting
            call = partial(_score, models[setting.lineage], learner.kinds, *queries, min_score)
            yield Shard(digest_of(key, pickle.dumps(queries)), call)


def _write_settings(work: Work, settings: dict[str, Setting]) -> pa.Table:
    """Write and return the rows of `go_genomes`. Settings are numbered as they first come."""
    numbered = list(dict.fromkeys(settings.values()))
    rows = [
        {"genome": name, "setting": numbered.index(its), "lineage": its.lineage, "is_eukaryote": its.is_eukaryote}
        for name, its in settings.items()
    ]
    work.write("go_genomes", table := pa.Table.from_pylist(rows))
    return table


def _score(
    model: Model,
    kinds: dict[str, EvidenceKind],
    evidence: Evidence,
    number: int,
    setting: Setting,
    min_score: float,
    _threads: int,
) -> pa.Table:
    """Rows of `go_scores`."""
    aspect, found = model.training.aspect, model.predict(evidence, setting, min_score)
    columns = {
        "setting": np.full(len(found.rows), number, np.int32),
        "digest": evidence.digests[found.rows],
        "term": _named(aspect.terms, found.terms),
        "aspect": pa.repeat(aspect.name, len(found.rows)),
        "score": found.scores,
        "frequency": pa.array(found.frequency, from_pandas=True),
    }
    columns |= {name: _named(kinds[name].names, best) for name, best in found.best.items()}
    hit = found.best["hit"]
    identity = evidence.links["identity"][found.rows, hit.clip(0)] if len(hit) else np.empty(0, np.float32)
    return pa.table(columns | {"identity": pa.array(identity, mask=hit < 0)})


def _named(names: NDArray[Any], places: NDArray[np.integer]) -> pa.Array:
    """The names at some places, and null for -1."""
    return pa.array(names, pa.string() if names.dtype == object else None).take(pa.array(places, mask=places < 0))


def _write_clusters(work: Work, corpus: Corpus, clusters: Links) -> None:
    names = _named(clusters.names, clusters.matrix.indices)
    work.write("go_clusters", {"digest": corpus.digests[rows_of(clusters.matrix)], "cluster": names})


def _consensus(work: Work, corpus: Corpus) -> Sql:
    step, everyone = corpus.step, np.ones(corpus.size, bool)
    _write_settings(work, dict.fromkeys(corpus.tables["targets"]["genome"].to_pylist(), Setting()))
    scope = work.session.arrow(step.scope().within("select distinct digest from {}"))
    edges = Sql(
        "select query, subject, evalue from annotated union all "
        "select query, subject, evalue from every where query in (from scope) and subject in (from scope)"
    ).using(annotated=corpus.hits, every=step.hit_rows(), scope=scope)
    clusters = corpus.clusters(corpus.graph(everyone, edges), everyone, step.inflation)
    features, in_scope = corpus.features(step.kinds("consensus")), np.isin(corpus.digests, scope["digest"])
    consensus = Consensus.fit(clusters.matrix, corpus.terms(), features.matrix, step.cutoff)
    terms, _ = consensus.predict(features.matrix, step.required_match)
    if step.required_match is not None and not features.matrix[in_scope & ~corpus.is_annotated].nnz:
        log.warning(
            "consensus needs the InterPro entries or keywords of a protein, and no unannotated one has any: load "
            "them, give --features none to go by the cluster alone, or use --method auto"
        )

    def pairs(matrices: list[csr_array], names: list[NDArray[Any]]) -> pa.Table:
        """The entries of some matrices, with the names of their columns."""
        named = zip(matrices, names, strict=True)
        return pa.concat_tables(pa.table({"row": rows_of(m), "term": _named(its, m.indices)}) for m, its in named)

    names = [aspect.terms for aspect in corpus.aspects]
    shared = pairs([*consensus.terms, consensus.features], [*names, features.names])
    rows = shared["row"].to_numpy()
    shared = pa.table(
        {"cluster": _named(clusters.names, rows), "term": shared["term"], "members": consensus.members[rows]}
    )
    kinds = "select distinct kind, term from features union select 'go', term from vocabulary"
    work.write("go_cluster_terms", corpus.reading(f"from shared join ({kinds}) using (term)", shared=shared))
    _write_clusters(work, corpus, clusters)

    predicted = pairs(corpus.labels(terms), names)
    cluster = clusters.matrix.indices[clusters.matrix.indptr[predicted["row"].to_numpy()]]
    return corpus.reading(
        "select 0 as setting, digest, term, aspect, 1 as score, cluster from predicted "
        "join corpus on corpus.number = row join vocabulary using (term) semi join scope using (digest)",
        predicted=predicted.append_column("cluster", _named(clusters.names, cluster)),
        scope=scope,
    )
