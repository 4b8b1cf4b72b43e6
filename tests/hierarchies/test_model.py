"""The model against its definitions, against planted truth, and against the original program."""

from statistics import mean, pstdev

import numpy as np
import pytest
from Bio.Align import substitution_matrices

from famhouse.methods.hierarchies.hierarchy import REJECTED, Hierarchy
from famhouse.methods.hierarchies.optimize import node_scores, optimize, sample
from famhouse.methods.hierarchies.report import Report
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.residues import AMINO_ACIDS, GAP, UNKNOWN, encode_rows
from famhouse.methods.weights import bpps_weights
from tests.hierarchies import real, slow
from tests.hierarchies.planted import NAMES, PARENTS, plant, shuffled, text


@pytest.fixture(params=range(3), scope="module")
def small(request):
    """The tables of a small case with gaps, unknowns, rejects and members at internal nodes; and its slow model."""
    rng = np.random.default_rng(request.param)
    case = plant(request.param, per_leaf=7, random=3, per_node=4, width=40, fidelity=0.9)
    case.codes[rng.random(case.codes.shape) < 0.05] = GAP
    case.codes[rng.random(case.codes.shape) < 0.02] = UNKNOWN
    tree = case.truth.with_sequences(np.array([0, 14, 15, 40]), np.array([1, 4, 4, 0]))
    # The last case is heavy enough for a pseudocount above 1.
    weights = rng.integers(2, 101, len(case.codes)) / 100 * (8 if request.param == 2 else 1)
    scorer, members = Scorer(case.codes, weights), [f"s{row}" for row in range(len(case.codes))]
    phyla = rng.integers(-1, 4, len(members))
    tables = Report(scorer, scorer.fit(tree), "h", "a", NAMES, members, phyla).tables()
    model = slow.Model(
        {member: (text(row), weight) for member, row, weight in zip(members, case.codes, weights, strict=True)},
        {member: None if node == REJECTED else NAMES[node] for member, node in zip(members, tree.nodes, strict=True)},
        {name: None if parent < 0 else NAMES[parent] for name, parent in zip(NAMES, PARENTS, strict=True)},
    )
    rows = {name: table.to_pylist() for name, table in tables.items()}
    patterns = {
        node: {row["position"] - 1: row["residues"] for row in rows["pattern_llrs"] if row["node"] == node}
        for node in NAMES
    }
    assert all(patterns.values())
    return rows, model, patterns, dict(zip(members, phyla, strict=True))


def loss(model, patterns, node, members):
    return model.contrast(node, patterns[node])[0] - model.contrast(node, patterns[node], members)[0]


def test_nodes_patterns_and_total_equal_their_definitions(small):
    rows, model, patterns, _ = small
    expected = {node: model.contrast(node, patterns[node]) for node in NAMES}
    for row in rows["node_llrs"]:
        assert row["llr"] == pytest.approx(expected[row["node"]][0])
        below = [node for node in NAMES if row["node"] in model.path(node)]
        assert row["subhierarchy_llr"] == pytest.approx(sum(expected[node][0] for node in below))
    for row in rows["pattern_llrs"]:
        assert row["llr"] == pytest.approx(expected[row["node"]][1][row["position"] - 1])
    (total,) = rows["hierarchy_llrs"]
    assert total["llr"] == pytest.approx(sum(llr for llr, _ in expected.values()) - slow.log_catalan(len(NAMES)))
    assert total["root_llr"] == pytest.approx(expected["top"][0])
    assert total["rejected"] == 3


def test_groups_contribute_what_their_removal_costs(small):
    rows, model, patterns, _ = small
    assert len(rows["supergroup_llrs"]) == sum(len(model.path(node)) for node in NAMES)
    for row in rows["supergroup_llrs"]:
        own = {member for member, node in model.placed.items() if node == row["node"]}
        assert row["node_llr"] == pytest.approx(loss(model, patterns, row["supergroup"], own), abs=1e-6)
        assert row["subtree_llr"] == pytest.approx(loss(model, patterns, row["supergroup"], model.within(row["node"])))


def test_sequences_contribute_what_their_removal_costs(small):
    rows, model, patterns, _ = small
    expected = {
        (member, node): loss(model, patterns, node, {member}) / model.rows[member][1]
        for member, place in model.placed.items()
        for node in model.path(place)
    }
    assert {(row["member"], row["node"]): row["llr"] for row in rows["path_llrs"]} == pytest.approx(expected)
    for row in rows["path_llrs"]:
        peers = [other["llr"] for other in rows["path_llrs"] if other["node"] == row["node"]]
        assert row["percentile"] == pytest.approx(100 * mean(peer <= row["llr"] for peer in peers))
        letters = model.rows[row["member"]][0]
        assert row["matches"] == sum(letters[column] in each for column, each in patterns[row["node"]].items())
    for row in rows["member_llrs"]:
        if path := model.path(row["assigned_node"]):
            assert row["llr"] == pytest.approx(sum(expected[row["member"], node] for node in path))
            peers = [other["llr"] for other in rows["member_llrs"] if other["assigned_node"] == path[0]]
            assert row["percentile"] == pytest.approx(100 * mean(peer <= row["llr"] for peer in peers))
        else:
            assert row["llr"] is row["percentile"] is None


def test_diversity_equals_its_definition(small):
    rows, model, _, phyla = small
    blosum = substitution_matrices.load("BLOSUM62")
    for row in rows["node_llrs"]:
        own = {member for member, node in model.placed.items() if node == row["node"]}
        for prefix, members in (("", model.within(row["node"])), ("own_", own)):
            weighted = [model.rows[member] for member in members]
            consensus = [
                max(AMINO_ACIDS, key=lambda letter: round(slow.tally(weighted, column, letter)[0], 6))
                for column in range(40)
            ]
            scores = [
                sum(blosum[a][b] for a, b in zip(letters, consensus, strict=True) if a in AMINO_ACIDS)
                for letters, _ in weighted
            ]
            assert row[f"{prefix}sequence_diversity"] == pytest.approx(100 * pstdev(scores) / mean(scores))
            assert row[f"{prefix}members"] == len(members)
            assert row[f"{prefix}phyla"] == len({phyla[member] for member in members} - {-1})
            assert row[f"{prefix}unknown_phylum"] == sum(phyla[member] == -1 for member in members)


def test_no_other_set_or_column_would_score_better(small):
    rows, model, patterns, _ = small
    for row in rows["node_llrs"]:
        node, alpha = row["node"], row["alpha"]
        chosen = model.contrast(node, patterns[node])[1]
        weakest = min(chosen.values()) if len(chosen) == 25 else 0
        for column, consensus in enumerate(row["consensus"]):
            for residues in slow.allowed(model.kind(node), consensus):
                # Sets were chosen under an alpha close to the final one.
                assert (
                    model.contrast(node, {column: residues}, alpha=alpha)[1][column] < chosen.get(column, weakest) + 0.5
                )


def test_the_fast_score_of_a_move_is_near_the_exact_change():
    case = plant(per_leaf=200)
    scorer = Scorer(case.codes)
    fit, row = scorer.fit(case.truth), np.array([3])
    scores = node_scores(scorer, fit, row)[0] * scorer.weights[3]
    for node in [*range(len(NAMES)), REJECTED]:
        exact = scorer.fit(case.truth.with_sequences(row, node)).llr - fit.llr
        assert scores[node] - scores[case.truth.nodes[3]] == pytest.approx(exact, rel=0.1, abs=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_planted_patterns_are_recovered(seed):
    case = plant(seed)
    fit = Scorer(case.codes).fit(case.truth)
    for contrast, planted in zip(fit.contrasts, case.patterns, strict=True):
        strongest = zip(contrast.columns[:12].tolist(), contrast.patterns, strict=False)
        found = {column: contrast.sets.names[pattern] for column, pattern in strongest}
        assert found == {column: AMINO_ACIDS[residue] for column, residue in planted.items()}


@pytest.mark.parametrize("share", [0.2, 0.4])
def test_optimizing_mends_labels_and_rejects_random_rows(share):
    case = plant(1, random=20)
    scorer, labelled = Scorer(case.codes), case.mislabelled(share)
    best = optimize(scorer, labelled)
    assert np.mean(best.hierarchy.nodes == case.truth.nodes) >= 0.95
    assert (best.hierarchy.nodes[-20:] == REJECTED).all()
    assert best.llr > scorer.fit(labelled).llr


@pytest.mark.parametrize("seed", range(3))
def test_shuffling_leaves_only_the_root(seed):
    case = plant(seed)
    best = optimize(Scorer(shuffled(case.codes, seed)), case.truth)
    assert best.nonroot_llr == 0
    assert best.llrs[0] > 0


def test_a_few_random_sequences_gain_by_chance_but_are_rarely_supported():
    codes = shuffled(plant(width=600).codes)
    scorer, labels = Scorer(codes, np.ones(len(codes))), np.where(np.arange(360) < 60, np.arange(360) // 2, -1)
    fit = scorer.fit(Hierarchy.flat(labels))
    names = [str(number) for number in range(360)]
    nodes = Report(scorer, fit, "h", "a", names[:31], names, np.full(360, -1)).tables()["node_llrs"][1:]
    assert (nodes["llr"].to_numpy() > 0).all() and nodes["is_supported"].to_numpy().sum() <= 5


def test_the_posterior_mean_is_a_little_under_the_best():
    case = plant(fidelity=0.85)
    scorer = Scorer(case.codes)
    best = optimize(scorer, case.truth)
    average, seen = sample(scorer, case.truth, best, 20, np.random.default_rng(0))
    assert 0.85 * seen.llr < average < seen.llr
    assert seen.llr >= best.llr


def test_copies_share_a_weight_and_fragments_are_not_penalised():
    codes = plant(per_leaf=10).codes
    fragment = np.where(np.arange(150) < 60, codes[1], GAP).astype(np.uint8)
    weights = bpps_weights(np.vstack([fragment, np.repeat(codes[:1], 30, axis=0), codes[2:]]))
    assert len(set(weights[1:31])) == 1
    assert weights[1] < weights[31:].min() / 3
    assert weights[0] == pytest.approx(np.median(weights[31:]), rel=0.3)


@pytest.mark.parametrize("rows", [["A"], ["ACD"] * 4, ["A--", "-C-", "--D"], ["XXX", "XXX"], ["AC", "DE"]])
def test_degenerate_alignments_have_finite_scores(rows):
    scorer = Scorer(encode_rows(rows))
    assert ((scorer.weights >= 0.02) & (scorer.weights <= 1)).all()
    fit = optimize(scorer, Hierarchy.flat(np.arange(len(rows)) % 2))
    assert np.isfinite(fit.llr)
    tables = Report(scorer, fit, "h", "a", NAMES[: len(fit.llrs)], rows, np.full(len(rows), -1)).tables()
    assert np.isfinite(tables["path_llrs"]["llr"].to_numpy()).all()


@pytest.mark.shared
def test_the_original_programs_scores_are_reproduced():
    original = real.original()
    assert original.refit().llrs[1:] == pytest.approx(original.llrs[1:], abs=0.5)
    ours = Scorer(original.codes)
    assert np.abs(ours.weights - original.weights).max() < 0.025
    assert ours.fit(original.hierarchy).llr == pytest.approx(real.ORIGINAL_LLR, rel=0.03)


@pytest.mark.shared
@pytest.mark.parametrize("name", ["pi3kc", "gt8"])
def test_a_real_tree_beats_scrambled_ones(name):
    codes, labelled = real.family(name)
    scorer = Scorer(codes)
    best = optimize(scorer, labelled).llr
    assert all(optimize(scorer, real.scrambled(labelled, seed)).llr < best for seed in range(3))
