"""Carries out `evaluate go`."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from famhouse.analyses.go import baselines
from famhouse.analyses.go.auto import Learner
from famhouse.analyses.go.clues import FEATURE_KINDS, Clues, Evidence, gather
from famhouse.analyses.go.clusters import Graph
from famhouse.analyses.go.consensus import Consensus
from famhouse.analyses.go.corpus import Corpus
from famhouse.analyses.go.lineages import Kinship, Setting
from famhouse.analyses.go.matrices import has_entries, keep_rows, sparse
from famhouse.analyses.go.metrics import BINS, THRESHOLDS, Tally, information
from famhouse.analyses.go.ontology import Aspect
from famhouse.analyses.go.splits import Split, earlier_terms, splits
from famhouse.analyses.runner.shards import Shard
from famhouse.analyses.runner.step import digest_of
from famhouse.analyses.runner.work import Work

if TYPE_CHECKING:
    from famhouse.analyses.go.evaluate_go import EvaluateGo

# The paper's grid.
INFLATIONS, CUTOFFS = (1.4, 2.0, 4.0, 6.0), (2, 5, 10)

# A method's name, the place of an aspect, some sequences that are tested, and their scores.
Outcome = tuple[str, int, NDArray[np.intp], csr_array]


def evaluate(step: "EvaluateGo", work: Work) -> None:
    earlier = None if step.since is None else earlier_terms(step, work.session)
    corpus = Corpus(step, work.session, further_terms=[] if earlier is None else earlier["term"].unique().to_pylist())
    terms = corpus.terms()
    truth, folds = corpus.labels(terms), splits(step, corpus, terms, earlier)
    evidence, graph = gather(corpus), Graph(corpus, corpus.is_annotated, corpus.hits())
    trials = [_consensus(step, work, corpus, graph, terms, folds), _baselines(step, corpus, evidence, folds)]
    if step.method == "auto":
        trials.append(_auto(step, work, corpus, evidence, folds))

    bits = [information(*each) for each in zip(corpus.aspects, truth, strict=True)]
    tallies: dict[tuple[str, str], Tally] = {}
    for method, place, rows, scores in (outcome for trial in trials for outcome in trial):
        if len(rows):
            tally = tallies.setdefault((method, corpus.aspects[place].name), Tally(bits[place]))
            tally.add(scores, truth[place][rows])
    _write(work, tallies)


def _tested_clues(step: "EvaluateGo", evidence: Evidence, rows: NDArray[np.intp]) -> Clues:
    return evidence.clues[rows].without(FEATURE_KINDS, np.full(len(rows), step.bare))


def _baselines(step: "EvaluateGo", corpus: Corpus, evidence: Evidence, folds: list[Split]) -> Iterator[Outcome]:
    for fold in folds:
        for place, (labels, rows) in enumerate(zip(corpus.labels(fold.training), fold.tested, strict=True)):
            bitscores, links = evidence.bitscores[rows], _tested_clues(step, evidence, rows).links
            yield "frequency", place, rows, baselines.frequency(labels, len(rows))
            yield "neighbours", place, rows, baselines.neighbours(labels, bitscores)
            yield "best-hit", place, rows, baselines.best_hit(labels, bitscores, links["identity"])
            if "mapped_from" in links:
                implied = evidence.kinds["mapped_from"].implied[corpus.aspects[place].name]
                yield "interpro2go", place, rows, (links["mapped_from"] @ implied).sign()


def _auto(step: "EvaluateGo", work: Work, corpus: Corpus, evidence: Evidence, folds: list[Split]) -> Iterator[Outcome]:
    kinship, shards, tested = Kinship(corpus), [], []
    for fold in folds:
        labels = corpus.labels(fold.training)
        settings = kinship.settings(labels)
        learner = Learner(evidence.kinds, evidence.clues, corpus.is_query, kinship.lineages(settings), step.seed)
        key, left, groups = digest_of(pickle.dumps(learner)), np.ones(corpus.size, bool), {}
        # A sequence is tested once: in the first setting that has it, or else as a reference's.
        for setting, members in kinship.members({name: settings[name] for name in step.held_out or settings}).items():
            groups[setting], left = members & left, left & ~members
        for name, members in [*learner.lineages.items(), (None, left)]:
            groups[Setting(name)], left = groups.get(Setting(name), False) | members & left, left & ~members
        for place, rows in enumerate(fold.tested):
            parts = [(setting, np.flatnonzero(members[rows])) for setting, members in groups.items()]
            arguments = corpus.aspects[place], labels[place], _tested_clues(step, evidence, rows), parts
            shards.append(Shard(digest_of(key, pickle.dumps(arguments)), partial(_test, learner, *arguments)))
            tested.append((place, rows))
    for (place, rows), path in zip(tested, work.shards("Cross-validating", shards), strict=True):
        found, shape = pq.read_table(path), (len(rows), len(corpus.aspects[place].terms))
        yield "auto", place, rows, sparse(found["row"], found["term"], shape, found["score"])


def _test(
    learner: Learner,
    aspect: Aspect,
    labels: csr_array,
    clues: Clues,
    parts: list[tuple[Setting, NDArray[np.intp]]],
    _threads: int,
) -> pa.Table:
    """The scores of the tested sequences, which `parts` divides by setting."""
    model = learner.fit(aspect, labels)
    return pa.concat_tables(
        pa.table({"row": rows[found.rows], "term": found.terms, "score": found.scores})
        for setting, rows in parts
        for found in [model.predict(clues[rows], setting, THRESHOLDS[0])]
    )


def _consensus(
    step: "EvaluateGo", work: Work, corpus: Corpus, graph: Graph, terms: list[csr_array], folds: list[Split]
) -> Iterator[Outcome]:
    """Also writes the paper's grid, to which the step's own inflation and cutoff are added."""
    features, truth = corpus.features(step.kinds("consensus")).matrix, hstack(terms, format="csr")
    given, grid = keep_rows(features, np.full(corpus.size, not step.bare)), []
    for inflation in sorted({*INFLATIONS, step.inflation}):
        clusters = graph.clusters(inflation).matrix
        for cutoff in sorted({*CUTOFFS, step.cutoff}):
            counts = []
            for fold in folds:
                consensus = Consensus.fit(clusters, fold.training, features, cutoff)
                predicted, is_under = consensus.predict(given, step.required_match)
                if (inflation, cutoff) == (step.inflation, step.cutoff):
                    for place, (scores, rows) in enumerate(zip(corpus.labels(predicted), fold.tested, strict=True)):
                        yield "consensus", place, rows, scores[rows]
                rows = np.unique(np.hstack(fold.tested))
                rows = rows[~has_entries(*fold.training)[rows]]
                own, offered = truth[rows], hstack(predicted, format="csr")[rows]
                counts.append([own.sum(1), offered.sum(1), own.multiply(offered).sum(1), is_under[rows]])
            grid.append({"inflation": inflation, "cutoff": cutoff} | _paper_measures(*np.hstack(counts)))
    work.write("go_grid", pa.Table.from_pylist(grid))


def _paper_measures(own: Any, offered: Any, right: Any, is_under: Any) -> dict[str, Any]:
    """A row of `go_grid`, from each tested sequence's numbers of terms."""
    got = offered > 0
    return {
        "proteins": len(own),
        "predicted": got.sum(),
        "matched": np.count_nonzero(right),
        "under_threshold": np.count_nonzero(is_under),
        "coverage": got.mean() if len(own) else None,
        "accuracy": (right[got] / own[got]).mean() if got.any() else None,
        "precision": (right[got] / offered[got]).mean() if got.any() else None,
        "histogram": np.bincount((10 * right[got] // own[got]).astype(int).clip(max=9), minlength=10),
    }


def _write(work: Work, tallies: dict[tuple[str, str], Tally]) -> None:
    tables = defaultdict(list)
    for (method, aspect), tally in tallies.items():
        which = {"method": method, "aspect": aspect}
        tables["go_metrics"].append(which | tally.measures())
        tables["go_curves"] += [
            which | {"threshold": THRESHOLDS[i], "precision": tally.precision[i], "recall": tally.recall[i]}
            for i in np.flatnonzero(tally.covered)
        ]
        tables["go_calibration"] += [
            which
            | {
                "bin": i / BINS,
                "predictions": count,
                "score": tally.binned_scores[i] / count,
                "observed": tally.binned_true[i] / count,
            }
            for i, count in enumerate(tally.binned)
            if count
        ]
    for table, rows in tables.items():
        if rows:
            work.write(table, pa.Table.from_pylist(rows))
