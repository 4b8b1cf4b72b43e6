"""The numerical parts, against slow and obviously right versions and against SciPy."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from famhouse.errors import DataError
from famhouse.methods.profiles import best_hits, normalisation, partners
from famhouse.methods.profiles.ancestry import Contrasts, profile_distances
from famhouse.methods.profiles.association import TraitScorer, contrast_test, dominance, log_odds_ratios, side_weights
from famhouse.methods.profiles.matrix import Cells, ProfileMatrix, standardised
from famhouse.methods.profiles.presence import inflection, two_means
from famhouse.methods.statistics import fisher_greater, mid_ranks, rank_sum_test, tarone_q_values
from famhouse.methods.trees import Tree, average_linkage


def scores_of(seed, shape=(60, 9)):
    random = np.random.default_rng(seed)
    return (random.integers(30, 400, shape) * (random.random(shape) < random.random((shape[0], 1)) * 1.5)).astype("f4")


def profiles_of(scores):
    items, places = np.nonzero(scores)
    cells, found = Cells(scores.shape, items.astype("i4"), places.astype("i4")), np.ones(len(items), bool)
    genomes = [f"g{place}" for place in range(scores.shape[1])]
    return ProfileMatrix("x", genomes, np.ones(len(genomes)), cells, cells.read(scores), found * np.int16(100), found)


@pytest.mark.parametrize("genomes", [1, 2, 4, 5, 12])
def test_cuts_match_their_definitions(genomes):
    scores = scores_of(genomes, (80, genomes))
    for row, split, bent in zip(scores, two_means(scores), inflection(scores), strict=True):
        ranked = np.array([*sorted(row, reverse=True), 0], float)
        spreads = [ranked[:k].var() * k + ranked[k:].var() * (len(ranked) - k) for k in range(1, len(ranked))]
        assert list(split) == list((row >= ranked[np.argmin(spreads)]) & (row > 0))
        second = np.diff(ranked[:-1], 2)
        rank = next((t for t in range(len(second) - 2) if second[t : t + 3].mean() >= 0), genomes - 1)
        assert list(bent) == list((row >= ranked[rank]) & (row > 0))


def test_factors_are_medians_that_leave_out_missing_hits():
    scores = scores_of(0, (300, 9))
    found = normalisation.by_medians(scores, (scores > 0).sum(axis=1), epsilon=1)
    conserved = np.where(scores > 0, scores, np.nan)[(scores > 0).sum(axis=1) >= 8]
    assert found.is_conserved.sum() == len(conserved)
    assert found.factors == pytest.approx(
        1 / np.nanmedian(conserved / np.nanmedian(conserved, axis=1)[:, None], axis=0)
    )


def test_iteration_undoes_distances_even_for_a_genome_under_the_cut():
    closeness = np.array([1, 0.9, 0.8, 0.8, 0.2], "f4")
    found = normalisation.by_cuts(np.outer([100, 300, 500], closeness).astype("f4"), two_means, 1, rounds=20)
    assert found.is_conserved.all()
    assert found.factors == pytest.approx(0.8 / closeness)


def test_an_empty_conserved_set_is_named():
    with pytest.raises(DataError, match=r"conserved set W\* is empty"):
        normalisation.by_cuts(np.array([[900, 300, 200, 150, 140, 130]], "f4"), inflection, 0, rounds=1)


@pytest.mark.parametrize("at_once", [30, 10_000])
def test_best_hits_match_pandas_in_any_order(monkeypatch, at_once):
    monkeypatch.setattr(best_hits, "HITS_AT_ONCE", at_once)
    random = np.random.default_rng(at_once)
    subject = random.integers(0, 40, 500)
    table = pa.table(
        {"item": random.integers(0, 12, 500, "i4"), "place": (subject % 4).astype("i4"), "subject": subject}
        | {"bitscore": random.integers(30, 45, 500).astype("f4"), "evalue": random.integers(1, 3, 500) / 10}
    )
    hits = best_hits.Hits.read(table.to_reader(20), (12, 4))
    found = best_hits.BestHits.among(hits, np.array([True, False, True, True]), 12, threads=2)
    rows = table.to_pandas()
    rows["share"] = rows.bitscore / rows.groupby("subject").bitscore.transform("max")
    ranked = rows.assign(lack=-rows.bitscore).sort_values(["item", "place", "lack", "evalue", "subject"])
    best = ranked[ranked.place != 1].drop_duplicates(["item", "place"])
    assert list(found.subjects) == list(best.subject)
    assert list(found.cells.places) == list(best.place - (best.place > 1))
    assert list(found.reciprocity) == list(best.share)


@pytest.mark.parametrize("items", [2, 30, 2600])
def test_neighbours_are_the_most_correlated(items):
    scores = np.random.default_rng(items).random((items, 12)).astype("f4")
    scores[items // 2 :: 7] = scores[0]
    found = partners.neighbours(*partners.quantised(standardised(scores)), 5, np.arange(items))
    correlations = np.corrcoef(scores) - 9 * np.eye(items)
    ranked = -np.sort(-correlations)[:, : items - 1]
    chosen = np.take_along_axis(correlations, np.array(found["partners"].to_pylist()), axis=1)
    assert np.allclose(chosen, ranked[:, :5], atol=1e-3)
    assert np.allclose(found["similarities"].to_pylist(), chosen, atol=1e-3)
    assert np.allclose(found["hubness"], ranked[:, :50].mean(axis=1), atol=1e-3)
    assert found["partners"][0].as_py()[0] == items // 2


def test_whitening_matches_its_formula():
    rows = standardised(scores_of(1)).astype(float)
    covariance = rows.T @ rows
    products = rows @ np.linalg.inv(covariance + partners.RIDGE * np.trace(covariance) / 9 * np.eye(9)) @ rows.T
    lengths, found = np.sqrt(products.diagonal()), partners.whitened(scores_of(1))
    assert np.allclose(found @ found.T * np.outer(lengths, lengths), products, atol=1e-5)


def test_distances_are_bray_curtis():
    levels = np.random.default_rng(0).integers(0, 5, (50, 6)).astype("f4")
    levels[:, 0], levels[:, 1] = 0, 4
    assert np.allclose(profile_distances(profiles_of(levels + 7)), squareform(pdist(levels.T, "braycurtis")))


def test_with_no_ancestry_the_statistics_are_the_plain_ones():
    presence, has_trait = scores_of(2, (80, 20)) > 0, np.arange(20) < 10
    presence = presence[presence.any(axis=1) & ~presence.all(axis=1)]
    contrasts = Contrasts.fit(Tree.of([-1, *[0] * 20], [0.0] * 21, [-1, *range(20)]), has_trait)
    a, b = presence[:, :10].sum(axis=1), presence[:, 10:].sum(axis=1)
    haldane = np.log((a + 0.5) / (10.5 - a) * (10.5 - b) / (b + 0.5))
    assert np.allclose(log_odds_ratios(presence, side_weights(has_trait, contrasts.residuals(has_trait))), haldane)


def test_the_contrast_test_is_near_to_permutation():
    random = np.random.default_rng(0)
    trait = random.standard_t(5, 200)
    profiles = (random.standard_t(5, (200, 20)) + 0.12 * trait[:, None]).astype("f4")
    dealt = random.permuted(np.tile(trait, (20_000, 1)), axis=1) @ profiles
    ratios = (contrast_test(profiles, trait) + 1e-4) / ((dealt >= trait @ profiles).mean(axis=0) + 1e-4)
    assert ratios.min() > 0.7
    assert np.median(ratios) < 3


def two_lineages(seed):
    """Row 0 marks the first of two lineages of 20, as do the next 29 with a few exceptions; the rest is noise."""
    random, is_first = np.random.default_rng(seed), np.arange(40) < 20
    markers = is_first ^ (random.random((29, 40)) < 0.03)
    return is_first, 100 * np.vstack([is_first, markers, random.random((30, 40)) < 0.5]).astype("f4")


def test_a_trait_of_one_lineage_does_not_make_its_markers_significant():
    is_first, scores = two_lineages(0)
    has_trait = is_first ^ np.isin(np.arange(40), [3, 11, 25, 37])
    assert stats.fisher_exact([[18, 2], [2, 18]]).pvalue < 1e-6
    scores[-1] = 100 * has_trait
    found = TraitScorer(profiles_of(scores)).scores({f"g{i}": value for i, value in enumerate(has_trait)}).to_pandas()
    misses_exceptions = (scores > 0)[:30, [3, 11, 25, 37]] == is_first[[3, 11, 25, 37]]
    assert found.q_value[59] < 0.1 < found.q_value[:30][misses_exceptions.all(axis=1)].min()
    assert found.score[59] > 4 + found.score[0] / 2


def test_one_positive_genome_is_never_significant():
    scores = 100 * np.eye(30, dtype="f4")
    found = TraitScorer(profiles_of(scores)).scores({f"g{i}": i == 0 for i in range(30)})
    assert found["p_value"][0].as_py() >= 1 / 30


def test_contrasts_are_generalised_least_squares():
    random = np.random.default_rng(0)
    has_trait, points = random.random(15) < 0.5, random.random((15, 3))
    merges = linkage(points, "average")
    covariance = 0.8 * (1 - squareform(cophenet(merges)) / merges[-1, 2]) + 0.2 * np.eye(15)
    inverse, contrasts = np.linalg.inv(covariance), Contrasts(average_linkage(squareform(pdist(points))), 0.8)
    basis = contrasts.of(np.eye(15))
    assert np.allclose(basis @ covariance @ basis.T, np.eye(14))
    mean = inverse.sum(axis=0) @ has_trait / inverse.sum()
    assert np.allclose(contrasts.residuals(has_trait), inverse @ (has_trait - mean))


def evolve(random, genomes, present, height=1.0):
    """Genes that are gained and lost down a random tree, the first most often: a column for each genome."""
    if genomes == 1:
        return present[:, None]
    first, sides = int(np.clip(round(genomes * random.uniform(0.2, 0.8)), 1, genomes - 1)), []
    for size in (first, genomes - first):
        branch = height * random.uniform(0.1, 0.7) if size > 1 else height
        changes = random.random(len(present)) < np.linspace(0.6, 0.05, len(present)) * branch
        sides.append(evolve(random, size, present ^ changes, height - branch))
    return np.hstack(sides)


def test_a_trait_that_only_shares_the_genes_tree_gives_few_false_discoveries():
    misled, found = 0, 0
    for random in map(np.random.default_rng, range(30)):
        genes = evolve(random, 60, random.random(500) < 0.5)
        labels = {f"g{i}": value for i, value in enumerate(genes[0] ^ (random.random(60) < 0.05))}
        misled += min(TraitScorer(profiles_of(genes[1:].astype("f4"))).scores(labels)["q_value"].to_numpy()) < 0.1
        found += TraitScorer(profiles_of(genes.astype("f4"))).scores(labels)["q_value"][0].as_py() < 0.1
    assert misled <= 4
    assert found >= 20


def test_contrasts_take_polytomies_and_tips_at_any_depth():
    tree = Tree.of([-1, 0, 1, 1, 1, 0, 0], [0, 1, 0, 2, 1, 3, 4], [-1, -1, 0, 1, 2, 3, 4])
    shared = np.diag([0.0, 2, 1, 3, 4])
    shared[:3, :3] += 1
    basis = Contrasts(tree, 0.9).of(np.eye(5))
    assert np.allclose(basis @ (0.9 * shared / shared.diagonal().mean() + 0.1 * np.eye(5)) @ basis.T, np.eye(4))


def test_the_tests_match_scipy():
    random = np.random.default_rng(0)
    with_trait, without = random.integers(0, 301, 200), random.integers(0, 901, 200)
    exact = stats.hypergeom.sf(with_trait - 1, 1200, 300, with_trait + without)
    assert np.allclose(fisher_greater(with_trait, 300, without, 900), exact, rtol=1e-9, atol=0)
    values, groups = random.integers(0, 6, 40).astype(float), random.random((30, 40)) < 0.4
    found = rank_sum_test(groups @ mid_ranks(values), groups.sum(axis=1), mid_ranks(values))
    assert np.allclose(found, [stats.mannwhitneyu(values[each], values[~each]).pvalue for each in groups])


def test_tests_that_could_never_be_significant_are_not_counted():
    p_values = np.random.default_rng(0).random(50) ** 4
    assert np.allclose(tarone_q_values(p_values, np.zeros(50)), stats.false_discovery_control(p_values))
    padded = tarone_q_values(np.append(p_values, [0.5] * 20_000), np.append(np.zeros(50), [0.5] * 20_000))
    assert np.allclose(padded, np.append(stats.false_discovery_control(p_values), [1] * 20_000))


def test_dominance_is_near_to_the_mean_over_pairs():
    scores, has_trait, factors = scores_of(3), np.arange(9) < 4, np.linspace(0.5, 1.5, 9)
    logs = np.log(np.where(scores > 0, scores * factors, 30))
    pairs = np.tanh((logs[:, :4, None] - logs[:, None, 4:]) / 0.3)
    assert np.allclose(dominance(scores, factors, has_trait), pairs.mean(axis=(1, 2)), atol=0.06)
