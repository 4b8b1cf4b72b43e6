"""Carries out `evaluate go`."""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array, hstack

from famhouse.analyses.go.corpus import Corpus, Lineages
from famhouse.analyses.go.learns_go import LearnsGo
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Indices
from famhouse.methods.go import baselines
from famhouse.methods.go.auto import Learner, Setting
from famhouse.methods.go.consensus import Consensus
from famhouse.methods.go.evidence import FEATURE_KINDS, Evidence, EvidenceKind
from famhouse.methods.go.metrics import BINS, THRESHOLDS, Metrics, consensus_measures, information
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.matrices import has_entries, keep_rows, sparse
from famhouse.store.folder import Folder
from famhouse.store.releases import snapshot_at
from famhouse.store.session import Session

# The paper's grid.
INFLATIONS, CUTOFFS = (1.4, 2.0, 4.0, 6.0), (2, 5, 10)

# A method's name, the place of an aspect, some sequences that are tested, and their scores.
Outcome = tuple[str, int, Indices, csr_array]


@dataclass(frozen=True)
class Design:
    """The options of `evaluate go` that say what is held out."""

    folds: int
    since: str | None
    held_out: Sequence[str]
    bare: bool
    shuffle: bool

    def withheld(self, evidence: Evidence, rows: Indices) -> Evidence:
        """The evidence that some tested sequences are given."""
        return evidence[rows].without(FEATURE_KINDS, np.full(len(rows), self.bare))


@dataclass(frozen=True)
class Split:
    """For each aspect: the terms to learn from, without their ancestors, and the sequences to test."""

    training: list[csr_array]
    tested: list[Indices]


def evaluate(work: Work, step: LearnsGo, design: Design) -> None:
    earlier = None if design.since is None else _earlier_terms(work.session, step.known(), design.since)
    corpus = Corpus(step, work.session, further_terms=[] if earlier is None else earlier["term"].unique().to_pylist())
    terms = corpus.terms()
    truth, folds = corpus.labels(terms), _splits(design, corpus, terms, earlier)
    kinds, evidence, bitscores = corpus.evidence(corpus.is_query, np.ones(corpus.size, bool))
    trials = [
        _consensus(work, design, corpus, terms, folds),
        _baselines(design, corpus, kinds, evidence, bitscores, folds),
    ]
    if step.method == "auto":
        trials.append(_auto(work, design, corpus, kinds, evidence, folds))

    bits = [information(*each) for each in zip(corpus.aspects, truth, strict=True)]
    measured: dict[tuple[str, str], Metrics] = {}
    for method, place, rows, scores in (outcome for trial in trials for outcome in trial):
        if len(rows):
            metrics = measured.setdefault((method, corpus.aspects[place].name), Metrics(bits[place]))
            metrics.add(scores, truth[place][rows])
    _write(work, measured)


def _earlier_terms(session: Session, known: Sql, since: str) -> pa.Table:
    """The annotations (digest, term) of an earlier release, by the terms now in use."""
    with Folder(session.root).open(session.resources, snapshot_at(session, since)) as then:
        earlier = then.arrow(known)
    renamed = (
        "select digest, coalesce(now.term, earlier.term) as term "
        "from earlier left join store.current_terms as now on given_term = earlier.term"
    )
    return session.arrow(Sql(renamed).using(earlier=earlier))


def _splits(design: Design, corpus: Corpus, terms: list[csr_array], earlier: pa.Table | None) -> list[Split]:
    """`terms` are all that are known, and `earlier` those of the release to learn from, if there is one."""
    names = design.held_out or corpus.step.genomes
    is_query = corpus.of_genomes(names) if names else corpus.is_query
    testable, random = is_query & corpus.is_annotated, np.random.default_rng(corpus.step.seed)

    def holding_out(held: Flags) -> Split:
        return Split(
            [keep_rows(its, ~held) for its in terms], [np.flatnonzero(held & has_entries(its)) for its in terms]
        )

    if earlier is not None:
        before = [keep_rows(its, corpus.is_annotated) for its in corpus.terms(earlier)]
        is_new = [testable & has_entries(now) & ~has_entries(then) for now, then in zip(terms, before, strict=True)]
        found = [Split(before, list(map(np.flatnonzero, is_new)))]
        lack = f"no protein has got its first terms in an aspect since {design.since}"
    elif design.held_out:
        found, lack = [holding_out(testable)], f"no protein of {', '.join(names)} has GO terms"
    else:
        if (count := int(testable.sum())) < design.folds:
            raise DataError(
                f"{design.folds} folds need as many annotated sequences, and there are {count}: see --folds"
            )
        fold = np.full(corpus.size, -1)
        fold[testable] = random.permutation(count) % design.folds
        found, lack = [holding_out(fold == number) for number in range(design.folds)], ""
    if not any(map(len, found[0].tested)):
        raise DataError(f"there is nothing to test on: {lack}")
    if not any(its.nnz for its in found[0].training):
        raise DataError("there is nothing to learn from besides the proteins to test on")
    return [_shuffled(split, random) for split in found] if design.shuffle else found


def _shuffled(split: Split, random: np.random.Generator) -> Split:
    dealt = []
    for terms in split.training:
        order, known = np.arange(terms.shape[0]), has_entries(terms)
        order[known] = random.permutation(order[known])
        dealt.append(terms[order])
    return replace(split, training=dealt)


def _baselines(
    design: Design,
    corpus: Corpus,
    kinds: dict[str, EvidenceKind],
    evidence: Evidence,
    all_bitscores: csr_array,
    folds: list[Split],
) -> Iterator[Outcome]:
    for fold in folds:
        for place, (labels, rows) in enumerate(zip(corpus.labels(fold.training), fold.tested, strict=True)):
            bitscores, links = all_bitscores[rows], design.withheld(evidence, rows).links
            yield "frequency", place, rows, baselines.frequency(labels, len(rows))
            yield "neighbours", place, rows, baselines.neighbours(labels, bitscores)
            yield "best-hit", place, rows, baselines.best_hit(labels, bitscores, links["identity"])
            if "mapped_from" in links:
                implied = kinds["mapped_from"].implied[corpus.aspects[place].name]
                yield "interpro2go", place, rows, (links["mapped_from"] @ implied).sign()


def _auto(
    work: Work, design: Design, corpus: Corpus, kinds: dict[str, EvidenceKind], evidence: Evidence, folds: list[Split]
) -> Iterator[Outcome]:
    lineages, shards, tested = Lineages(corpus), [], []
    for fold in folds:
        labels = corpus.labels(fold.training)
        settings = lineages.settings(labels)
        learner = lineages.learner(kinds, evidence, lineages.annotated(settings.values()))
        key, left, groups = digest_of(pickle.dumps(learner)), np.ones(corpus.size, bool), {}
        # A sequence is tested once: in the first setting that has it, or else as a reference's.
        for setting, members in lineages.members(
            {name: settings[name] for name in design.held_out or settings}
        ).items():
            groups[setting], left = members & left, left & ~members
        for name, members in [*learner.lineages.items(), (None, left)]:
            groups[Setting(name)], left = groups.get(Setting(name), False) | members & left, left & ~members
        for place, rows in enumerate(fold.tested):
            parts = [(setting, np.flatnonzero(members[rows])) for setting, members in groups.items()]
            arguments = corpus.aspects[place], labels[place], design.withheld(evidence, rows), parts
            shards.append(Shard(digest_of(key, pickle.dumps(arguments)), partial(_test, learner, *arguments)))
            tested.append((place, rows, labels[place]))
    for (place, rows, known), path in zip(tested, work.shards("Cross-validating", shards), strict=True):
        found, shape = pq.read_table(path), (len(rows), len(corpus.aspects[place].terms))
        yield "auto", place, rows, (scores := sparse(found["row"], found["term"], shape, found["score"]))
        yield "auto+frequency", place, rows, baselines.or_frequency(scores, known)


def _test(
    learner: Learner,
    aspect: Aspect,
    labels: csr_array,
    evidence: Evidence,
    parts: list[tuple[Setting, Indices]],
    _threads: int,
) -> pa.Table:
    """The scores of the tested sequences, which `parts` divides by setting."""
    # Fitting for a setting with nothing to test would be wasted.
    parts = [part for part in parts if len(part[1])] or parts[-1:]
    models = learner.fit(aspect, labels, {setting.lineage for setting, _ in parts}, {})
    return pa.concat_tables(
        pa.table({"row": rows[found.rows], "term": found.terms, "score": found.scores})
        for setting, rows in parts
        for found in [models[setting.lineage].predict(evidence[rows], setting, THRESHOLDS[0])]
    )


def _consensus(
    work: Work, design: Design, corpus: Corpus, terms: list[csr_array], folds: list[Split]
) -> Iterator[Outcome]:
    """Also writes the paper's grid, to which the step's own inflation and cutoff are added."""
    step, graph = corpus.step, corpus.graph(corpus.is_annotated, corpus.hits)
    features, truth = corpus.features(step.kinds("consensus")).matrix, hstack(terms, format="csr")
    given, grid = keep_rows(features, np.full(corpus.size, not design.bare)), []
    for inflation in sorted({*INFLATIONS, step.inflation}):
        clusters = corpus.clusters(graph, corpus.is_annotated, inflation).matrix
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
            grid.append({"inflation": inflation, "cutoff": cutoff} | consensus_measures(*np.hstack(counts)))
    work.write("go_grid", pa.Table.from_pylist(grid))


def _write(work: Work, measured: dict[tuple[str, str], Metrics]) -> None:
    tables = defaultdict(list)
    for (method, aspect), metrics in measured.items():
        which = {"method": method, "aspect": aspect}
        tables["go_metrics"].append(which | metrics.measures())
        tables["go_curves"] += [
            which | {"threshold": THRESHOLDS[i], "precision": metrics.precision[i], "recall": metrics.recall[i]}
            for i in np.flatnonzero(metrics.covered)
        ]
        tables["go_calibration"] += [
            which
            | {
                "bin": i / BINS,
                "predictions": count,
                "score": metrics.binned_scores[i] / count,
                "observed": metrics.binned_true[i] / count,
            }
            for i, count in enumerate(metrics.binned)
            if count
        ]
    for table, rows in tables.items():
        if rows:
            work.write(table, pa.Table.from_pylist(rows))
