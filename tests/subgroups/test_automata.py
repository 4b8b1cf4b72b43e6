"""Subgrouping Automata, against the paper's definitions worked out pair by pair."""

from itertools import combinations
from math import sqrt
from statistics import fmean, variance

import numpy as np
import pyhmmer
import pytest

from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.methods.alignment import model_of
from famhouse.methods.arrays import members_by_label
from famhouse.methods.hmms import digital
from famhouse.methods.residues import encode_rows
from famhouse.methods.subgroups.auto import find_subgroups
from famhouse.methods.subgroups.automata import Levels, subgrouping_automata
from famhouse.methods.subgroups.grouping import group_alignment
from famhouse.methods.subgroups.representatives import representative
from tests.subgroups.planted import ENZYMES, by_letter, codes_of, family, partition, phylogeny, random_nesting

CLASS = {residue: group for group in ["GAVLI", "FYW", "CM", "ST", "KRH", "DENQ", "P"] for residue in group}


def ss(first, second):
    columns = [(a, b) for a, b in zip(first, second, strict=True) if a in CLASS or b in CLASS]
    return sum(CLASS.get(a) == CLASS.get(b) for a, b in columns) / max(1, len(columns))


def leaves(clade):
    return [leaf for child in clade for leaf in leaves(child)] if isinstance(clade, list) else [clade]


def by_definition(rows, nesting):
    """For each level: its subgroups, its groups of dropouts, ASS, ASS of representatives and t."""
    codes, clades, dropouts, levels, before = encode_rows(rows), [nesting], [], [], None
    while clades:
        groups = [leaves(clade) for clade in clades]
        pairs = [[ss(rows[a], rows[b]) for a, b in combinations(group, 2)] for group in groups]
        ass, pooled = fmean(map(fmean, pairs)), [value for values in pairs for value in values]
        error = variance(pooled) / len(pooled) if len(pooled) > 1 else np.nan
        t = (ass - before[0]) / sqrt(error + before[1]) if before and error + before[1] else np.nan
        leaders = [representative(codes, np.array(group)) for group in groups + dropouts]
        among = [ss(rows[a], rows[b]) for a, b in combinations(leaders, 2)]
        levels.append((groups, dropouts, ass, fmean(among) if among else np.nan, t))
        hanging = [[child for child in clade if not isinstance(child, list)] for clade in clades]
        dropouts = dropouts + [group for group in hanging if group]
        clades, before = [child for clade in clades for child in clade if isinstance(child, list)], (ass, error)
    return levels


@pytest.mark.parametrize("seed", range(25))
def test_equals_the_pair_by_pair_computation(seed):
    random = np.random.default_rng(seed)
    count, length = random.integers(2, 40), random.integers(5, 140)
    rows = ["".join(random.choice(list("ACDEFGHIKLMNPQRSTVWYX------"), length)) for _ in range(count)]
    nesting = random_nesting(random, count)
    labels, is_dropout, levels = subgrouping_automata(encode_rows(rows), phylogeny(nesting))

    groups, dropouts, ass, among, t = zip(*by_definition(rows, nesting), strict=True)
    np.testing.assert_allclose([levels.ass, levels.ass_representatives, levels.t_value], [ass, among, t], atol=1e-7)
    at = 0 if np.isnan(t).all() else np.nanargmax(t)
    assert levels.chosen == at + 1
    assert levels.subgroups.tolist() == [len(level) for level in groups]
    assert partition(range(count), labels) == set(map(frozenset, groups[at] + dropouts[at]))
    assert set(np.flatnonzero(is_dropout)) == {row for group in dropouts[at] for row in group}


def test_a_case_worked_by_hand():
    """In ((0, 1), (2, 3), 4), SS is 1 for 0-1 and 3/4 for 2-3; 1/4 for 0-3, 1-3 and 2-4 and 3-4; else 0.

    Level 1: ASS = 2.75 / 10, and var = (1 + 9/16 + 4/16 - 10 x 0.275^2) / 9 = 0.117361.
    Level 2: ASS = 0.875, and var = 0.03125 over two pairs. t = 0.6 / sqrt(0.015625 + 0.0117361) = 3.6273.
    """
    rows = ["GKDS", "ARET", "FPCW", "YPMS", "PPP-"]
    labels, is_dropout, levels = subgrouping_automata(encode_rows(rows), phylogeny([[0, 1], [2, 3], 4]))
    assert levels.ass == pytest.approx([0.275, 0.875])
    assert levels.t_value[1] == pytest.approx(3.6273, abs=1e-4)
    assert partition(range(5), labels) == {frozenset({0, 1}), frozenset({2, 3}), frozenset({4})}
    assert is_dropout.tolist() == [False] * 4 + [True]


def test_the_threshold_is_at_the_crossing_nearest_to_the_cut():
    def threshold(among, chosen):
        return Levels(np.ones(4), np.array([0.2, 0.4, 0.6, 0.8]), np.array(among), np.ones(4), chosen).threshold()

    assert threshold([np.nan, 0.5, 0.5, 0.5], 2) == pytest.approx(0.5)
    assert threshold([0.1, 0.5, 0.7, 0.7], 1) == pytest.approx(0.3)
    assert threshold([0.1, 0.5, 0.7, 0.7], 4) == pytest.approx(0.7)
    assert np.isnan(threshold([np.nan, 0.1, 0.1, 0.1], 2))


def test_a_ladder_thousands_of_levels_deep():
    rows, nesting = family([3000], length=20, within=0.5), 0
    for row in range(1, len(rows)):
        nesting = [nesting, row]
    grouping = group_alignment(codes_of(rows), "automata", phylogeny(nesting))
    assert len(grouping.levels.ass) == 2999
    assert grouping.is_dropout.sum() == grouping.levels.chosen - 1
    assert grouping.is_representative.sum() == grouping.levels.chosen


def test_builds_its_own_tree():
    rows = family([8, 12])
    assert partition(rows, group_alignment(codes_of(rows), "automata").labels) == by_letter(rows)


def test_representatives_score_about_as_well_as_hmmers_best():
    rows = np.array([record.sequence for record in read_fasta(InputFile.of(ENZYMES / "alignment.afa.xz"))])
    codes = encode_rows(rows.tolist())
    groups = [group for group in members_by_label(find_subgroups(codes)) if 10 <= len(group) <= 40]
    assert len(groups) > 5
    for group in groups:
        targets = digital([row.replace("-", "") for row in rows[group]])
        (hits,) = pyhmmer.hmmsearch([model_of("group", rows[group].tolist())], targets, cpus=1)
        scores = {group[int(hit.name)]: hit.score for hit in hits}
        assert scores[representative(codes, group)] >= 0.96 * max(scores.values())
