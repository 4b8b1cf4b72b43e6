"""The numerical parts of GO prediction, against slow references and cafaeval."""

import numpy as np
import pytest
from cafaeval.evaluation import cafa_eval
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from famhouse.methods.go import composition, taxa
from famhouse.methods.go.candidates import TrainingSet
from famhouse.methods.go.consensus import Consensus
from famhouse.methods.go.evidence import Evidence, EvidenceKind
from famhouse.methods.go.metrics import Metrics, information
from famhouse.methods.go.ontology import Aspect
from famhouse.methods.go.regression import PENALTY, Regression
from famhouse.methods.go.votes import VOTES
from famhouse.methods.matrices import among_best, keep_rows
from tests.support import write


def matrix(values):
    return csr_array(np.asarray(values, np.float32))


def random_aspect(random, size=30):
    parents = np.tril(random.random((size, size)) < 0.08, -1)
    ancestors = np.linalg.matrix_power(parents + np.eye(size), size) > 0
    terms = np.array([f"GO:{i + 10000:07}" for i in range(size)], object)
    return Aspect("MF", terms, matrix(parents), matrix(ancestors), {})


def random_labels(random, aspect, proteins):
    terms = random.random((proteins, len(aspect.terms))) < 0.05
    terms[np.arange(proteins), random.integers(len(aspect.terms), size=proteins)] = True
    return aspect.with_ancestors(matrix(terms))


@pytest.mark.parametrize("seed", range(3))
def test_lifting_gives_each_term_the_highest_score_below_it(seed):
    random = np.random.default_rng(seed)
    aspect, scores = random_aspect(random), random.random((5, 30), np.float32)
    wanted = (scores[:, :, None] * aspect.ancestors.toarray()).max(1)
    aspect.propagate(scores)
    assert (scores == wanted).all()


@pytest.mark.parametrize("seed", range(3))
def test_fmax_and_smin_are_cafaevals(seed, tmp_path):
    random = np.random.default_rng(seed)
    aspect = random_aspect(random)
    truth, terms = random_labels(random, aspect, 60), aspect.terms
    scores = (random.integers(70, size=truth.shape) + 29 * truth.toarray() + 0.5) / 100
    scores *= (random.random(truth.shape) < 0.2 + 0.4 * truth.toarray()) & (random.random((60, 1)) < 0.8)
    bits = information(aspect, truth)

    stanzas = ["[Term]\nid: GO:0003674\nname: root\nnamespace: molecular_function\n"]
    for term, parents in zip(terms, aspect.parents.toarray() > 0, strict=True):
        links = "".join(f"is_a: {parent}\n" for parent in list(terms[parents]) or ["GO:0003674"])
        stanzas.append(f"[Term]\nid: {term}\nname: {term}\nnamespace: molecular_function\n{links}")
    write(tmp_path / "ours/scores.tsv", "".join(f"p{i}\t{terms[j]}\t{scores[i, j]}\n" for i, j in np.argwhere(scores)))
    theirs, _ = cafa_eval(
        write(tmp_path / "go.obo", "\n".join(stanzas)),
        str(tmp_path / "ours"),
        write(tmp_path / "truth.tsv", "".join(f"p{i}\t{terms[j]}\n" for i, j in np.argwhere(truth.toarray()))),
        ia=write(tmp_path / "ia.tsv", "".join(f"{term}\t{its}\n" for term, its in zip(terms, bits, strict=True))),
        no_orphans=True,
    )

    scores = scores.astype(np.float32)
    aspect.propagate(scores)
    metrics = Metrics(bits)
    for fold in (slice(25), slice(25, None)):
        metrics.add(matrix(scores[fold]), truth[fold])
    assert metrics.measures()["fmax"] == pytest.approx(theirs["f"].max())
    assert metrics.measures()["smin"] == pytest.approx(theirs["s_w"].min())
    assert metrics.precision[: len(theirs)] == pytest.approx(theirs["pr"].to_numpy())


def test_information_area_and_calibration_by_hand():
    chain = Aspect("MF", np.array(["a", "b"]), matrix([[0, 0], [1, 0]]), matrix([[1, 0], [1, 1]]), np.zeros((2, 2)))
    truth = matrix([[1, 1], [1, 0], [1, 0]])
    assert information(chain, truth) == pytest.approx([0, 1])
    metrics = Metrics(information(chain, truth))
    metrics.add(matrix([[0.9, 0.29], [0.9, 0.5], [0, 0]]), truth)
    # Recall is 1/2 at precision 1, and reaches 2/3 at precision 3/4.
    assert metrics.measures()["aupr"] == pytest.approx(1 / 2 + 3 / 4 / 6)
    assert metrics.measures()["threshold"] == 0.01 and metrics.recall[28] > metrics.recall[29]
    assert metrics.measures()["calibration_error"] == pytest.approx((0.2 + 0.71 + 0.5) / 4)


def random_knowledge(random, proteins=40):
    aspect = random_aspect(random)
    labels = keep_rows(random_labels(random, aspect, proteins), np.arange(proteins) < 30)
    hits = random.random((proteins, proteins)) * (random.random((proteins, proteins)) < 0.1) * (1 - np.eye(proteins))
    links = {"hit": matrix(hits), "entry": matrix(random.random((proteins, 12)) < 0.15)}
    kinds = {"hit": EvidenceKind("sequences", np.arange(proteins)), "entry": EvidenceKind("groups", np.arange(12))}
    return aspect, labels, kinds, Evidence(links, np.ones((proteins, 1), np.float32), np.arange(proteins))


@pytest.mark.parametrize("seed", range(3))
def test_votes_follow_their_formulas(seed):
    aspect, labels, kinds, evidence = random_knowledge(np.random.default_rng(seed))
    candidates = TrainingSet.of(aspect, labels, kinds, evidence).candidates(evidence[30:])
    dense, votes = labels.toarray(), candidates.votes.values()
    assert len(candidates.rows) > 50
    for kind, members, found in zip(kinds, (np.eye(40), evidence.links["entry"].toarray().T), votes, strict=True):
        sizes, counts = members @ dense.any(1), members @ dense
        for pair, (row, term) in enumerate(zip(candidates.rows, candidates.terms, strict=True)):
            strengths = evidence.links[kind].toarray()[30 + row] * (sizes > 0)
            s, n, k = (values[strengths > 0] for values in (strengths, sizes, counts[:, term]))
            wanted = [0] * len(VOTES)
            if len(s):
                means = [np.average(k / n, weights=weights) for weights in (s / n**0.5, s**4 / n)]
                of_sequence = max(s * n / (n + 0.5)), np.log1p(n.sum()), np.log1p(len(s))
                wanted = [*means, max(s * k / (n + 0.5)), np.log1p(k.sum()), *of_sequence]
            assert found[:, pair] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_an_example_looks_as_it_would_were_it_unannotated(seed):
    aspect, labels, kinds, evidence = random_knowledge(np.random.default_rng(seed))
    training = TrainingSet.of(aspect, labels, kinds, evidence)
    for row in range(0, 30, 3):
        one = slice(row, row + 1)
        example = training.candidates(evidence[one], labels[one])
        query = TrainingSet.of(aspect, keep_rows(labels, np.arange(40) != row), kinds, evidence).candidates(
            evidence[one]
        )
        assert list(example.terms) == list(query.terms)
        assert example.features == pytest.approx(query.features, abs=1e-5)


def test_the_background_is_ridge_regression_with_each_member_left_out():
    random = np.random.default_rng(0)
    descriptors, labels = random.random((50, 40), np.float32), random.random((50, 3)) < 0.5
    prior = composition.LineagePrior.fit(descriptors, matrix(labels), 0)
    estimates = prior.estimate(descriptors, np.column_stack([labels, np.ones(50, bool)]))
    fourier = prior.fourier(descriptors)
    for row in range(3):
        ridge = Ridge(composition.RIDGE).fit(np.delete(fourier, row, 0), np.delete(labels, row, 0))
        assert estimates[row] == pytest.approx(ridge.predict(fourier[[row]])[0], abs=1e-4)


def test_traits_count_membrane_helices_and_take_any_sequence():
    descriptors = composition.descriptors_of(["M" + ("L" * 21 + "DKE" * 10) * 3, "DKE" * 30, "M", "XXXX"])
    assert np.expm1(descriptors[:, composition.SUMMARIES - 1]) == pytest.approx([3, 0, 0, 0])
    assert np.isfinite(descriptors).all()


def test_the_regression_finds_the_true_probabilities_and_ignores_what_never_varied():
    random = np.random.default_rng(0)
    features = random.random((3, 40_000), np.float32) * np.array([[1], [1], [0]], np.float32)
    chance = features[0] * features[1]
    fitted = Regression.fit(features, random.random(40_000) < chance, 5000)
    features[2] = 9
    assert np.abs(expit(fitted(features)) - chance).mean() < 0.03


def test_the_regression_is_scikit_learns():
    random = np.random.default_rng(1)
    features = (random.standard_normal((4, 4)) @ random.random((4, 3000))).astype(np.float32)
    truth = random.random(3000) < expit(features[0] * features[1] - 1)
    ours = Regression.fit(features, truth, proteins=200)
    products = PolynomialFeatures(include_bias=False).fit_transform(((features - ours.centre) * ours.scale).T)
    theirs = LogisticRegression(C=200 / 3000 / PENALTY, solver="newton-cholesky", tol=1e-9)
    expected = theirs.fit(products.astype(float), truth).decision_function(products)
    assert ours(features) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("lineage", "is_whole", "broken"),
    [
        (["2", "1117"], True, ["never 2", "only 2759", "only 7742"]),
        (["2"], False, ["never 2", "only 2759", "only 7742", "only U2"]),
        (["2759", "4751"], True, ["only 7742", "only U1", "only U2"]),
        (["2759"], False, ["only U1"]),
        ([], False, []),
    ],
)
def test_taxon_constraints_rule_out_what_is_known_to_lie_outside(lineage, is_whole, broken):
    constraints = [("never", "2"), *(("only", taxon) for taxon in ("2759", "7742", "131567", "U1", "U2"))]
    assert taxa.broken(constraints, {"U1": ["2", "2157"], "U2": ["1117", "33090"]}, lineage, is_whole) == broken


def test_the_best_of_each_row_with_ties_to_the_first():
    kept = among_best(np.array([0, 0, 0, 2, 5, 5, 5]), np.array([1, 3, 2, 1, 4, 4, 4], np.float32), 2)
    assert list(np.flatnonzero(kept)) == [1, 2, 3, 4, 5]


def test_consensus_on_the_papers_example():
    """Five of the query's seven features are shared, so it gets the one term that is."""
    clusters, terms = matrix([[1]] * 5), [matrix([[1, 1, 0], [1, 0, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]])]
    features = matrix([[1] * 6 + [0], [1] * 5 + [0, 1], [1] * 7, [1, 0, 0, 0, 0, 1, 0], [0] * 7])
    (predicted,), is_under = Consensus.fit(clusters, terms, features, 2).predict(features, 0.5)
    assert predicted.toarray()[2:].tolist() == [[1, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert list(is_under[2:]) == [False, True, True]
    (predicted,), is_under = Consensus.fit(clusters, terms, features, 3).predict(features, 0.5)
    assert predicted.nnz == 0 and not is_under.any()
