"""The built-in search, with no warehouse."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from famhouse.demo.simulate import random_codes, spell
from famhouse.methods.residues import BACKGROUND
from famhouse.methods.search.builtin import SENSITIVE, search
from famhouse.methods.search.scores import smith_waterman
from famhouse.methods.search.significance import LAMBDA, K, chance
from tests.search.relatives import families, relative
from tests.support import ROOT


def hits_of(queries, subjects=None, **options):
    """Each hit in both directions, by its two sequences."""
    hits = {}
    for row in (row for batch in search(queries, subjects, **options) for row in batch.to_pylist()):
        pair = queries[row["query"]], (subjects or queries)[row["subject"]]
        spans = [(row[f"{side}_start"], row[f"{side}_stop"]) for side in ("query", "subject")]
        assert pair not in hits
        hits[pair] = (row["bitscore"], row["evalue"], row["identity"], *spans)
        hits[pair[::-1]] = (*hits[pair][:3], *spans[::-1])
    return hits


@pytest.mark.parametrize("seed", range(4))
def test_a_hit_depends_on_its_two_sequences_alone(seed):
    random = np.random.default_rng(seed)
    sequences = families(seed)
    together = hits_of(sequences)
    assert len(together) > 1000
    shuffled, cut = random.permutation(sequences).tolist(), random.integers(1, len(sequences))
    one, other = shuffled[:cut], shuffled[cut:]
    assert hits_of(one) | hits_of(other, threads=3) | hits_of(one, other) == together
    assert hits_of(other, one, threads=2) == hits_of(one, other)
    for pair in combinations(sequences[:4], 2):
        assert hits_of([pair[0]], [pair[1]]).get(pair) == together.get(pair)


def test_hits_are_those_of_smith_waterman():
    sequences = [each for each in families(5) if "QNQNQN" not in each]
    matrix = substitution_matrices.load("BLOSUM62")
    aligner = PairwiseAligner(mode="local", substitution_matrix=matrix, open_gap_score=-12, extend_gap_score=-1)
    hits, strong, shares, offsets = hits_of(sequences), [], [], []
    for pair in (pair for at in range(len(sequences)) for pair in combinations(sequences[at : at + 2], 2)):
        best = aligner.align(*pair)[0]
        bits = (LAMBDA * best.score - np.log(K)) / np.log(2)
        strong += [pair in hits] * int(bits > 70)
        if pair in hits:
            found, _, identity, ours, theirs = hits[pair]
            shares.append(found / bits)
            spans = best.coordinates[:, [0, -1]] + [1, 0]
            offsets.append(
                [np.abs(spans - [ours, theirs]).max(), identity - 100 * best.counts().identities / best.length]
            )
    assert len(strong) > 80 and np.mean(strong) > 0.97
    assert max(shares) < 1.001 and np.quantile(shares, 0.1) > 0.95
    assert np.quantile(np.abs(offsets), 0.8, axis=0).tolist() == pytest.approx([0, 0], abs=0.5)


@pytest.mark.parametrize(("one", "other", "score"), [(50, 50, 42), (100, 400, 52), (300, 300, 57)])
def test_the_chance_of_a_score_is_what_random_sequences_give(one, other, score):
    random = np.random.default_rng(0)
    # The composition for which BLAST's parameters were found (Robinson and Robinson, 1991).
    shares = np.array([78, 19, 54, 63, 39, 74, 22, 51, 57, 90, 22, 45, 52, 43, 51, 71, 58, 64, 13, 32]) / 998
    queries, subjects = ([spell(row) for row in random.choice(20, (350, n), p=shares)] for n in (one, other))
    reached = sum((smith_waterman(query, subjects) >= score).sum() for query in queries)
    assert 0.5 < reached / (350**2 * chance(score, one, other)) < 2


def test_unrelated_sequences_have_no_hits_however_biased_or_repetitive():
    random = np.random.default_rng(0)
    biased = BACKGROUND * np.where(np.isin(list("ACDEFGHIKLMNPQRSTVWY"), list("NKIYF")), 4, 1)
    sequences = [spell(random.choice(20, 900, p=biased / biased.sum())) for _ in range(150)]
    for repeat in ["N", "GPP", "LEEKLAE", "SPTSPSY"] * 8:
        sequences.append(
            spell(random_codes(random, 60)) + repeat * (200 // len(repeat)) + spell(random_codes(random, 60))
        )
    assert [pair for pair in hits_of(sequences) if pair[0] != pair[1]] == []


def test_an_alignment_runs_through_a_repeat():
    random = np.random.default_rng(0)
    before, after = (spell(random_codes(random, 150)) for _ in range(2))
    pair = before + "N" * 100 + after, before + "N" * 140 + after
    assert hits_of(pair)[pair][2:] == (pytest.approx(100 * 400 / 440, abs=0.5), (1, 400), (1, 440))


def test_titin_sized_proteins_of_repeated_domains_align_end_to_end():
    random = np.random.default_rng(0)
    domain = random_codes(random, 95)
    titin = np.concatenate([relative(random, domain, 0.6, gaps=1) for _ in range(370)])
    pair = spell(titin), spell(relative(random, titin, 0.05, gaps=20))
    bits, evalue, identity, ours, theirs = hits_of(pair)[pair]
    assert bits > 50_000 and evalue == 0 and identity > 93
    assert ours[0] + theirs[0] < 10 and ours[1] + theirs[1] > len("".join(pair)) - 10


def test_the_sensitive_setting_finds_more_remote_homologues():
    random = np.random.default_rng(0)
    ancestors = [random_codes(random, 300) for _ in range(150)]
    queries, subjects = [spell(a) for a in ancestors], [spell(relative(random, a, 1.7, gaps=4)) for a in ancestors]
    standard, sensitive = hits_of(queries, subjects), hits_of(queries, subjects, sensitivity=SENSITIVE)
    assert standard.keys() <= sensitive.keys() and len(sensitive) > 1.1 * len(standard) > 50
    assert sum(pair in sensitive for pair in zip(queries, subjects, strict=True)) == len(sensitive) / 2


@pytest.mark.parametrize("sequences", [[], [""], ["M"], ["X" * 50, "BZJUO*" * 9]])
def test_sequences_with_nothing_to_find_are_no_trouble(sequences):
    assert hits_of(sequences) == hits_of(sequences, ["MKV"]) == {}


def test_a_processor_with_no_byte_shuffle_finds_the_same_hits():
    program = "from tests.search.test_builtin import *; print(sorted(hits_of(families(0)).items()))"
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, env=plain, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == str(sorted(hits_of(families(0)).items()))
