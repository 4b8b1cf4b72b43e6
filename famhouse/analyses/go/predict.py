"""Carries out `run go`."""

import pickle
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from famhouse.analyses.go.auto import Learner, Model
from famhouse.analyses.go.clues import Clues, Kind, gather
from famhouse.analyses.go.clusters import Graph
from famhouse.analyses.go.consensus import Consensus
from famhouse.analyses.go.corpus import Corpus, Links
from famhouse.analyses.go.lineages import Kinship, Setting
from famhouse.analyses.go.matrices import has_entries, rows_of
from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import log
from famhouse.core.sql import Sql

if TYPE_CHECKING:
    from famhouse.analyses.go.run_go import Go

SHARD_SEQUENCES = 10_000


def predict(step: "Go", work: Work) -> None:
    corpus = Corpus(step, work.session)
    scores = (_auto if step.method == "auto" else _consensus)(step, work, corpus)
    work.write("go_scores", scores.within("from {} anti join go_denied using (digest, term)"))
    work.write("go_genomes", Sql("from go_settings"))
    work.write("go_training", Sql("select distinct genome, protein, aspect, digest from go_known"))


def _auto(step: "Go", work: Work, corpus: Corpus) -> Sql:
    labels, evidence, kinship = corpus.labels(corpus.terms()), gather(corpus), Kinship(corpus)
    settings = kinship.settings(labels)
    _record_settings(corpus, settings)
    learner = Learner(evidence.kinds, evidence.clues, corpus.is_query, kinship.lineages(settings), step.seed)
    models: list[Model] = work.map(
        "Learning", [partial(learner.fit, *each) for each in zip(corpus.aspects, labels, strict=True)]
    )
    shards, members = [], kinship.members(settings)
    for model, known in zip(models, labels, strict=True):
        # Equal bytes mean equal shards. The bytes themselves are not kept.
        key = digest_of(pickle.dumps((model, evidence.kinds)), step.min_score)
        for number, (setting, its) in enumerate(members.items()):
            rows = np.flatnonzero(its & ~has_entries(known))
            for start in range(0, max(1, len(rows)), SHARD_SEQUENCES):
                some = rows[start : start + SHARD_SEQUENCES]
                queries = corpus.digests[some], evidence.clues[some], number, setting
                call = partial(_score, model, evidence.kinds, *queries, step.min_score)
                shards.append(Shard(digest_of(key, pickle.dumps(queries)), call))
    scores = rows_in(work.shards("Predicting", shards))

    matrices = {name: matrix for model in models for name, matrix in model.matrices().items()}
    weights = [(name, i, row) for name, matrix in matrices.items() for i, row in enumerate(matrix)]
    if weights:
        work.write("go_weights", dict(zip(("matrix", "row", "weights"), zip(*weights, strict=True), strict=True)))
    if "cluster" in evidence.kinds:
        _write_clusters(work, corpus, Links(evidence.clues.links["cluster"], evidence.kinds["cluster"].names))
    return scores.within(f"from {{}} union all by name ({Sql.beside(__file__, 'identical').text})")


def _record_settings(corpus: Corpus, settings: dict[str, Setting]) -> None:
    """Make the table `go_settings`. Settings are numbered as they first come."""
    numbered = list(dict.fromkeys(settings.values()))
    rows = [{"genome": name, "setting": numbered.index(its), **its._asdict()} for name, its in settings.items()]
    corpus.session.register("go_settings", pa.Table.from_pylist(rows))


def _score(
    model: Model,
    kinds: dict[str, Kind],
    digests: NDArray[np.int64],
    clues: Clues,
    number: int,
    setting: Setting,
    least: float,
    _threads: int,
) -> pa.Table:
    """Rows of `go_scores`."""
    aspect, found = model.knowledge.aspect, model.predict(clues, setting, least)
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
    identity = clues.links["identity"][found.rows, hit.clip(0)] if len(hit) else np.empty(0, np.float32)
    return pa.table(columns | {"identity": pa.array(identity, mask=hit < 0)})


def _named(names: NDArray[Any], places: NDArray[np.integer]) -> pa.Array:
    """The names at some places, and null for -1."""
    return pa.array(names, pa.string() if names.dtype == object else None).take(pa.array(places, mask=places < 0))


def _write_clusters(work: Work, corpus: Corpus, clusters: Links) -> None:
    names = _named(clusters.names, clusters.matrix.indices)
    work.write("go_clusters", {"digest": corpus.digests[rows_of(clusters.matrix)], "cluster": names})


def _consensus(step: "Go", work: Work, corpus: Corpus) -> Sql:
    session = work.session
    _record_settings(corpus, dict.fromkeys(session.column("select genome from go_taxa order by 1"), Setting()))
    session.keep("go_scope", step.scope().within("select distinct digest from {}"))
    among_queries = step.hit_rows().within(
        "select query, subject, evalue from {} where query in (from go_scope) and subject in (from go_scope)"
    )
    edges = corpus.hits().within(f"select query, subject, evalue from {{}} union all ({among_queries.text})")
    clusters = Graph(corpus, np.ones(corpus.size, bool), edges).clusters(step.inflation)
    features, in_scope = corpus.features(step.kinds("consensus")), corpus.rows("from go_scope")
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
    session.register(
        "go_shared",
        {"cluster": _named(clusters.names, rows), "term": shared["term"], "members": consensus.members[rows]},
    )
    kinds = "select distinct kind, term from go_described union select 'go', term from go_terms"
    work.write("go_cluster_terms", Sql(f"from go_shared join ({kinds}) using (term)"))
    _write_clusters(work, corpus, clusters)

    predicted = pairs(corpus.labels(terms), names)
    cluster = clusters.matrix.indices[clusters.matrix.indptr[predicted["row"].to_numpy()]]
    session.register("go_predicted", predicted.append_column("cluster", _named(clusters.names, cluster)))
    return Sql(
        "select 0 as setting, digest, term, aspect, 1 as score, cluster from go_predicted "
        "join go_sequences on go_sequences.number = row join go_terms using (term) semi join go_scope using (digest)"
    )
