"""Carries out `run go`."""

import pickle
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.corpus import Corpus, Lineages
from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.methods.arrays import Indices
from famhouse.methods.go.auto import Model, Setting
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
    labels, (kinds, evidence, _), lineages = corpus.labels(corpus.terms()), corpus.evidence(), Lineages(corpus)
    settings = lineages.settings(labels)
    learner = lineages.learner(kinds, evidence, settings)
    models: list[Model] = work.map(
        "Learning", [partial(learner.fit, *each) for each in zip(corpus.aspects, labels, strict=True)]
    )
    shards, members = [], lineages.members(settings)
    for model, known in zip(models, labels, strict=True):
        # Equal bytes mean equal shards. The bytes themselves are not kept.
        key = digest_of(pickle.dumps((model, kinds)), min_score)
        for number, (setting, its) in enumerate(members.items()):
            rows = np.flatnonzero(its & ~has_entries(known))
            for start in range(0, max(1, len(rows)), SHARD_SEQUENCES):
                some = rows[start : start + SHARD_SEQUENCES]
                queries = corpus.digests[some], evidence[some], number, setting
                call = partial(_score, model, kinds, *queries, min_score)
                shards.append(Shard(digest_of(key, pickle.dumps(queries)), call))
    scores = rows_in(work.shards("Predicting", shards))

    matrices = {name: matrix for model in models for name, matrix in model.matrices().items()}
    weights = [(name, i, row) for name, matrix in matrices.items() for i, row in enumerate(matrix)]
    if weights:
        work.write("go_weights", dict(zip(("matrix", "row", "weights"), zip(*weights, strict=True), strict=True)))
    identical = corpus.reading(Sql.beside(__file__, "identical"), settings=_write_settings(work, settings))
    return Sql("from learned union all by name from identical").using(learned=scores, identical=identical)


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
    digests: Indices,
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
        "digest": digests[found.rows],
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
