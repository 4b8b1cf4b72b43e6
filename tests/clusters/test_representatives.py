"""Clustering by representatives of near-identical sequences."""

import numpy as np
import pytest
from Bio import Align
from sklearn.metrics import adjusted_rand_score

from famhouse import DataError
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.methods.search.near_identical import is_within, representatives
from tests.support import column, value

LEVENSHTEIN = Align.PairwiseAligner(mode="global", match_score=0, mismatch_score=-1, gap_score=-1)


def edited(random, sequence, edits, letters):
    for _ in range(edits):
        at = random.integers(len(sequence))
        new = random.integers(65, 65 + letters, random.integers(2), np.uint8)
        sequence = np.concatenate([sequence[:at], new, sequence[at + random.integers(2) :]])
    return sequence


def distance(a, b):
    return -int(LEVENSHTEIN.score(a.tobytes().decode(), b.tobytes().decode()))


def test_the_edit_distance_is_biopythons():
    random = np.random.default_rng(0)
    for _ in range(500):
        a = random.integers(65, 68, random.integers(9, 30), np.uint8)
        b = edited(random, a, random.integers(9), 3)
        assert [is_within(a, b, most) for most in range(12)] == [most >= distance(a, b) for most in range(12)]


def test_members_are_close_to_their_representative_and_close_sequences_are_grouped():
    random = np.random.default_rng(1)
    founders = [random.integers(65, 85, random.integers(80, 300), np.uint8) for _ in range(40)]
    sequences = founders + [edited(random, each, len(each) // share, 20) for share in (15, 3) for each in founders]
    chosen = representatives(np.concatenate(sequences), np.cumsum([0, *map(len, sequences)]))
    assert list(chosen) == [*range(40), *range(40), *range(80, 120)]


@pytest.fixture
def strains(warehouse, tmp_path):
    warehouse.load("proteome", *write_simulation(Design(genomes=8, families=14, divergence=0.02), tmp_path).proteomes)
    warehouse.run("search", representatives=True)
    return warehouse


def labels(warehouse, run):
    return column(warehouse, "select cluster from clusters where run = $run order by protein", run=run)


def test_strains_get_the_clusters_of_a_full_search_from_a_part_of_it(strains):
    quick = strains.run("clusters", representatives=True)
    searched = value(strains, "select count(distinct query) from store.searched_hits")
    assert searched == value(strains, "select count(distinct representative) from near_identical_groups")
    assert searched < value(strains, "select count(distinct digest) from proteins") / 2
    assert adjusted_rand_score(labels(strains, quick), labels(strains, strains.run("clusters"))) == 1


def test_imported_hits_among_representatives(strains, tmp_path):
    ours = strains.run("clusters", representatives=True)
    for name, where in [("all", "true"), ("few", "true order by all limit 3")]:
        rows = strains.sql(f"select query, subject, evalue, bitscore from hits where hit_set ^@ 'search' and {where}")
        rows.df().to_csv(tmp_path / "hits.tsv", sep="\t", index=False, header=False)
        strains.load("hits", tmp_path / "hits.tsv", source=name, columns="qseqid sseqid evalue bitscore")
    assert labels(strains, strains.run("clusters", representatives=True, hits="all")) == labels(strains, ours)
    with pytest.raises(DataError, match="no query for most proteins of sim"):
        strains.run("clusters", representatives=True, hits="few")
