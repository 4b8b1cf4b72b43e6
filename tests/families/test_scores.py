"""The kernels, against slow and direct computations."""

import itertools
import math

import numpy as np
import pyarrow as pa
import pytest
from Bio.Align import substitution_matrices
from pyhmmer.plan7 import Pipeline

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.families import hybrid, pair_scores, screen, seeding
from famhouse.methods.families.paths import by_column, path_of, projected, row_of
from famhouse.methods.families.superfamily import Evidence
from famhouse.methods.hmms import AMINO, build_hmm, digital, to_bytes
from famhouse.methods.residues import encode

BLOSUM62 = substitution_matrices.load("BLOSUM62")


def slow_pair_score(first, second):
    odds = np.log(pair_scores.pair_odds())[np.ix_(encode(first), encode(second))]
    opening, extending = math.log(pair_scores.GAP_OPEN), math.log(pair_scores.GAP_EXTEND)
    matched, down, across = np.full((3, len(first) + 1, len(second) + 1), -np.inf)
    total = -np.inf

    def loose(*counts):
        return math.log(pair_scores.END_GAP) * sum(min(count, pair_scores.MAX_END_GAP) for count in counts)

    for i, j in itertools.product(range(len(first)), range(len(second))):
        matched[i + 1, j + 1] = odds[i, j] + np.logaddexp.reduce([loose(i, j), matched[i, j], down[i, j], across[i, j]])
        down[i + 1, j + 1] = np.logaddexp(matched[i, j + 1] + opening, down[i, j + 1] + extending)
        across[i + 1, j + 1] = np.logaddexp(matched[i + 1, j] + opening, across[i + 1, j] + extending)
        total = np.logaddexp(total, matched[i + 1, j + 1] + loose(len(first) - 1 - i, len(second) - 1 - j))
    return total


def test_pair_scores_sum_over_all_alignments():
    random = np.random.default_rng(0)
    founder = random_codes(random, 170)
    references = [spell(mutate(random, founder, 0.2 * n)[n : 25 + n * 2]) for n in range(17)] + [spell(founder)]
    queries = [spell(mutate(random, founder, 0.2)), "W", "MXUOBZ" + spell(founder[:20])]
    profiles = list(map(pair_scores.odds_of, references))
    expected = [[slow_pair_score(query, reference) for reference in references] for query in queries]
    assert pair_scores.profile_scores(queries, profiles) == pytest.approx(np.array(expected), rel=1e-5, abs=1e-3)
    both = pair_scores.profile_scores(references, profiles)
    assert pair_scores.mutual_scores(references) == pytest.approx(both, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("residue", "WC")
def test_pair_scores_do_not_overflow(residue):
    score = pair_scores.mutual_scores([residue * 3000])[0, 0]
    code = encode(residue)[0]
    assert score == pytest.approx(3000 * math.log(pair_scores.pair_odds()[code, code]), rel=0.01)


def random_row(random, columns):
    letters = list("ACDEWKLUO" * 3 + "X")
    inserts = ("".join(random.choice(letters, random.choice([0] * 6 + [1, 2, 5]))).lower() for _ in range(columns + 1))
    return next(inserts) + "".join(random.choice([*letters, *"-" * 6]) + insert for insert in inserts)


def slow_hybrid_score(query, member, weights):
    """Write out the pairwise alignment that two A3M rows imply, and try every segment of it."""

    def columns(row):
        inserted = 0
        for letter in row.replace("U", "C").replace("O", "K"):
            if not letter.islower():
                yield inserted, letter
            inserted = inserted + 1 if letter.islower() else 0

    steps = []
    for (ours_inserted, ours), (theirs_inserted, theirs), weight in zip(
        columns(query), columns(member), weights, strict=True
    ):
        steps += ["query"] * (ours_inserted - theirs_inserted) + ["member"] * (theirs_inserted - ours_inserted)
        if "-" not in (ours, theirs):
            steps.append(weight * BLOSUM62[ours][theirs])
        elif ours != theirs:
            steps.append("query" if theirs == "-" else "member")

    def score(segment):
        runs = [(step, len(list(run))) for step, run in itertools.groupby(segment)]
        return sum(-3 - 0.8 * (count - 1) if isinstance(step, str) else step * count for step, count in runs)

    return max(0, *(score(steps[a:b]) for a, b in itertools.combinations(range(len(steps) + 1), 2)))


@pytest.mark.parametrize("seed", range(20))
def test_the_hybrid_score_equals_a_direct_computation(seed):
    random = np.random.default_rng(seed)
    query, *members = (random_row(random, 25) for _ in range(6))
    weights = random.uniform(0.2, 2, 25) if seed % 2 else np.ones(25)
    sequences = [row.replace("-", "").upper() for row in members]
    guide = hybrid.Guide(weights, *by_column([path_of(row) for row in members], sequences))
    scores = guide.scores(path_of(query), query.replace("-", "").upper())
    assert scores == pytest.approx([slow_hybrid_score(query, member, weights) for member in members])


def test_the_family_evalue_follows_the_published_formula():
    strengths = hybrid.strengths([np.array([100.0, 10]), np.array([20.0, 40])], ["A" * 90, "A" * 200])
    margin = 0.12 * (100 - 40) + math.log(200 / 90)
    assert hybrid.margins(Evidence.of(strengths[None], [])) == pytest.approx([margin])
    assert hybrid.margins(Evidence.of(strengths[None, :1], [])) == pytest.approx([0.12 * 100 + math.log(180 / 90)])
    assert hybrid.family_evalues(np.array([margin]), 0.2, 0.6) == pytest.approx([0.2 / (1 + math.exp(margin**0.6))])


def test_position_weights_favour_conserved_columns():
    profile = screen.profile_of(build_hmm("x", [f"WCH{a}{b}" for a, b in zip("ADEKLGST", "KLSPDEAV", strict=True)]))
    weights = hybrid.position_weights(profile, 1)
    assert weights.mean() == pytest.approx(1) and weights[:3].min() > 1 > weights[3:].max()
    assert hybrid.position_weights(profile, 0.5) == pytest.approx((1 + weights) / 2)


def test_paths_and_rows():
    assert row_of(path_of("ac.D-EfG"), "ACDEFG") == "acD-EfG"
    assert projected([path_of(row) for row in ("A-CD-", "AKcC-E", "--C--")], "MDMMD") == ["MMM", "MIIMDI", "DMD"]


def test_the_same_rows_give_the_same_model():
    rows = ["ACDEFGHIKL", "AC-EFwwGHIOL"]
    assert to_bytes(build_hmm("x", rows)) == to_bytes(build_hmm("x", rows)) and build_hmm("x", rows).M == 10


@pytest.fixture(scope="module")
def planted():
    """Models, and sequences that each hold a gapped, diverged copy of one."""
    random = np.random.default_rng(1)
    seeds = [random_codes(random, length) for length in (12, 40, 90, 150, 300, 600)]
    hmms = [build_hmm(str(n), [spell(seed)]) for n, seed in enumerate(seeds)]
    sequences = []
    for seed, distance in itertools.product(seeds, np.linspace(0, 1.8, 12)):
        copy = spell(mutate(random, seed, distance))
        flanks = [spell(random_codes(random, random.choice([0, 3, 200]))) for _ in range(2)]
        a, b = len(copy) // 3, 2 * len(copy) // 3
        sequences.append(flanks[0] + copy[:a] + "GSG" + copy[a:b] + copy[b + len(copy) // 20 :] + flanks[1])
    profiles = [screen.profile_of(hmm).tobytes() for hmm in hmms]
    tables = pa.table({"digest": range(len(sequences)), "sequence": sequences})
    return hmms, tables, pa.table({"model": range(len(hmms)), "profile": profiles})


def test_the_screen_passes_what_hmmer_finds_and_little_else(planted):
    hmms, sequences, models = planted
    block, pipeline = digital(sequences["sequence"].to_pylist()), Pipeline(AMINO, Z=1, E=1e-7)
    found = {(int(hit.name), n) for n, hmm in enumerate(hmms) for hit in pipeline.search_hmm(hmm, block).reported}
    passed = {(row["digest"], row["model"]) for row in screen.screen(models, sequences).to_pylist()}
    assert len(found) > 30 and found <= passed
    assert all(digest // 12 == model for digest, model in passed)


def test_the_screen_scores_a_pair_whatever_its_neighbours(planted, monkeypatch):
    _, sequences, models = planted

    def rows(*tables):
        return sorted(tuple(row.values()) for table in tables for row in table.to_pylist())

    together = rows(screen.screen(models, sequences))
    alone = (screen.screen(models[j : j + 1], sequences[i : i + 1]) for i in range(len(sequences)) for j in range(6))
    assert rows(*alone) == together
    monkeypatch.setattr(screen, "_CHUNK_RESIDUES", 2000)
    monkeypatch.setattr(screen, "_MAX_WINDOWS", 50)
    assert rows(screen.screen(models[::-1], sequences[::-1])) == together


def test_the_screen_scores_a_copy_with_gaps(planted):
    hmm, models = planted[0][4], planted[2][4:5]
    seed, profile = hmm.consensus.upper(), screen.profile_of(hmm)
    kept = [column for column in range(300) if not 200 <= column < 206]
    copy = "PPPP" + seed[:100] + "DDD" + seed[100:200] + seed[206:] + "PPPP"
    (row,) = screen.screen(models, pa.table({"digest": [0], "sequence": [copy]})).to_pylist()
    planned = profile[encode(seed)[kept], kept].sum() - 2 * screen.GAP_OPEN - (2 + 5) * screen.GAP_EXTEND
    assert (row["start"], row["stop"]) == (5, len(copy) - 4)
    # A gap may do a little better a residue or two along.
    assert -1e-3 < row["bits"] - (planned / 3 - math.log2(len(copy) * 300)) < 3


@pytest.mark.parametrize("seed", range(3))
def test_seeding_finds_each_shared_word_whose_window_scores(seed):
    random, margin = np.random.default_rng(seed), seeding.PADDING
    scores = np.pad(random.integers(-9, 8, (70, 16)), ((margin, margin), (0, 0)), constant_values=-128).astype(np.int8)
    # Few letters, so that a word fills more panels than are held at once.
    letters = np.pad(random.integers(0, 2, 4000), margin, constant_values=15).astype(np.int8)
    spans, chances = np.array([[margin, margin + 70]]), np.full(seeding.WORDS, 15.0**-3)
    theirs = seeding.model_seeds(seeding.ranked(scores), spans, chances, np.array([6.0]))

    own = scores[margin:-margin, :15].astype(int)
    totals = own[:-2, :, None, None] + own[1:-1, None, :, None] + own[2:, None, None, :]
    is_seed = totals >= min(least for least in range(1, 64) if (totals >= least).sum() <= 6 * 15**3)
    assert theirs.bounds[seeding.WORDS] == is_seed.sum()
    real = letters[margin:-margin]
    columns, places = np.array(np.nonzero(is_seed[:, real[:-2], real[1:-1], real[2:]])) + margin
    running = best = np.zeros(len(places), int)
    for step in range(seeding.COLUMNS):
        running = np.maximum(running + scores[columns + step - seeding.LEAD, letters[places + step - seeding.LEAD]], 0)
        best = np.maximum(best, running) if step % 2 else best
    expected = np.stack([places, columns, best], axis=1)[best >= 30]
    found = seeding.similar_windows(letters, seeding.sequence_seeds(letters), scores.ravel(), theirs, 30, np.inf)
    assert sorted(found.tolist()) == sorted(expected.tolist()) and 0 < len(found) < len(places)
