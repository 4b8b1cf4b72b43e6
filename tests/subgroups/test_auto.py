from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from famhouse.demo.simulate import Design, Simulation
from famhouse.formats.fasta import read_fasta
from famhouse.formats.files import InputFile
from famhouse.formats.labels import read_labels
from famhouse.methods.alignment import align, align_to_model, model_of_sample
from famhouse.methods.residues import blosum62, encode_rows
from famhouse.methods.sample import draw_sample
from famhouse.methods.subgroups.auto import best_clades, cut, dendrogram, find_subgroups
from famhouse.methods.subgroups.forks import Forks, conserved_shifts, genome_counts
from famhouse.methods.subgroups.grouping import group_alignment
from famhouse.methods.subgroups.joining import joined
from tests.subgroups.planted import by_letter, codes_of, family, partition
from tests.support import DATA


def random_tree(random, count, length=30):
    codes = random.choice([0, 1, 2, 9, 17, 20, 21], (count, length)).astype(np.uint8)
    sample = draw_sample(codes)
    tree = dendrogram(sample)
    return codes[sample.rows[tree.tips]], tree


@pytest.mark.parametrize("seed", range(5))
def test_shifts_equal_their_definition(seed):
    random = np.random.default_rng(seed)
    codes, tree = random_tree(random, 14)
    weights, forks = random.random(len(codes)), Forks.of(tree)
    children = dict(zip(forks.node, zip(forks.left, forks.right, strict=True), strict=True))
    odds = 2 ** (blosum62()[:20, :20] / 2)
    similarity = odds / np.sqrt(np.outer(np.diag(odds), np.diag(odds)))

    def fitch(node, column):
        if node not in children:
            return {column[tree.start[node]]} if column[tree.start[node]] < 20 else set(range(20)), 0
        (a, in_a), (b, in_b) = (fitch(child, column) for child in children[node])
        return a & b or a | b, in_a + in_b + (not a & b)

    for node, pair in children.items():
        differences, slowness = [], []
        spans = [slice(tree.start[child], tree.stop[child]) for child in pair]
        for column in codes.T:
            a, b = (np.bincount(column[span], weights[span], 22) / weights[span].sum() for span in spans)
            if min(a[:20].sum(), b[:20].sum()) > 0.5:
                a, b = a[:20], b[:20]
                differences.append(1 - a @ similarity @ b / np.sqrt((a @ similarity @ a) * (b @ similarity @ b)))
                slowness.append(1 / (1 + sum(fitch(child, column)[1] for child in pair)))
        assert conserved_shifts(codes, weights, tree)[node] == pytest.approx(np.average(differences, weights=slowness))


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    _, tree = random_tree(random, 9)
    forks = Forks.of(tree)
    odds, agreement = random.normal(-1, 3, len(forks.node)), np.eye(len(tree.tips))
    for (_, *children), fork in zip(forks.triples()[::-1], odds[::-1], strict=True):
        one, other = (slice(tree.start[child], tree.stop[child]) for child in children)
        within = agreement[one, one].mean() * agreement[other, other].mean()
        agreement[one, other] = agreement[other, one] = np.sqrt(within) / (1 + np.exp(fork))

    def gain(labels):
        return (agreement - 0.5)[labels[:, None] == labels].sum()

    def cuts(node):
        whole = [[node] * (tree.stop[node] - tree.start[node])]
        children = tree.children[node]
        return whole + [a + b for a, b in product(*map(cuts, children))] if len(children) else whole

    assert gain(best_clades(tree.start, tree.stop, odds)) == pytest.approx(
        max(gain(np.array(each)) for each in cuts(0))
    )


def test_simulated_subfamilies_are_recovered_and_other_families_stay_whole():
    families = defaultdict(list)
    for genome in Simulation(Design()).genomes():
        for protein in filter(lambda protein: protein.gene, genome.proteins):
            families[protein.gene.family].append(protein)
    assert len(families) == 40
    for proteins in families.values():
        found = find_subgroups(encode_rows(align([protein.sequence for protein in proteins])))
        places = range(len(proteins))
        assert partition(places, found) == partition(places, [protein.gene.symbol for protein in proteins])


@pytest.mark.parametrize(("count", "spread"), list(product([3, 12, 80, 600], [0.02, 0.2, 0.6])))
def test_a_family_with_no_structure_stays_whole(count, spread):
    assert not find_subgroups(codes_of(family([count], within=spread))).any()


@pytest.mark.parametrize(("between", "within"), [(0.12, 0.02), (0.3, 0.1), (0.6, 0.3)])
def test_young_and_old_subgroups_are_found(between, within):
    rows = family([30, 6, 15, 60], between, within, length=250)
    assert partition(rows, find_subgroups(codes_of(rows))) == by_letter(rows)


def test_clades_that_share_their_specificity_residues_are_joined_unless_they_share_genomes():
    random, labels = np.random.default_rng(0), np.repeat(range(4), [40, 30, 20, 4])
    # Forty columns are conserved, each function having its own residues. The others drift, and mislead about the last.
    drifting = codes_of(family([40, 30, 20], 0.3, 0.5, length=100))[[*range(90), *range(4)]]
    specific = random.integers(20, size=(3, 40))[np.array([0, 1, 2, 1])[labels]]
    codes = np.column_stack([drifting, specific]).astype(np.uint8)
    sample = draw_sample(codes)
    found = joined(codes, sample, labels[sample.rows])[sample.host]
    assert partition(range(94), found) == partition(range(94), np.where(labels == 3, 1, labels))
    assert len(set(joined(codes, sample, labels[sample.rows], [["one"]] * 94))) == 4


def test_genomes_tell_paralogues_from_orthologues():
    codes = codes_of(family([12, 12], between=0.07, within=0.2, length=300))
    together, apart = ([[f"g{row % count}"] for row in range(24)] for count in (12, 24))
    assert partition(range(24), find_subgroups(codes, genomes=together)) == partition(range(24), np.arange(24) // 12)
    assert not find_subgroups(codes, genomes=apart).any()
    sample = draw_sample(codes)
    assert genome_counts(sample, dendrogram(sample), together)[0].tolist() == [12, 12, 12]


def test_order_and_repeats_make_no_difference():
    codes = codes_of(family([20, 10, 5], 0.25, 0.3))
    again = np.random.default_rng(0).permutation([*range(35), *[3] * 50])
    assert partition(again, find_subgroups(codes[again])) == partition(range(35), find_subgroups(codes))


def test_a_sample_takes_in_rare_subgroups_and_the_rest_are_placed():
    rows = family([600, 400, 3])
    sample = draw_sample(codes_of(rows), most=60)
    assert len(sample.rows) == 60
    assert partition(rows, cut(codes_of(rows), sample, dendrogram(sample))[0]) == by_letter(rows)


def test_fragments_join_their_subgroups_and_strangers_drop_out():
    rows = family([10, 10])
    rows |= {"a_start": rows["a0"][:50] + "-" * 100, "a_end": "-" * 100 + rows["a1"][100:], "y": "-" * 150}
    rows["z"] = family([1], seed=1)["a0"]
    grouping = group_alignment(codes_of(rows))
    assert partition(rows, grouping.labels) == by_letter(rows)
    assert np.array(list(rows))[grouping.is_dropout].tolist() == ["y", "z"]


@pytest.mark.parametrize("method", ["auto", "automata"])
@pytest.mark.parametrize("rows", [["MKV"], ["MKV", "MKV"], ["MKVL", "MKVI"], ["M"] * 9, ["XX", "XX"], ["--", "--"]])
def test_tiny_and_identical_families_are_one_group(rows, method):
    grouping = group_alignment(encode_rows(rows), method)
    assert len(set(grouping.labels)) == grouping.is_representative.sum() == 1
    assert not grouping.is_dropout.any()
    assert sorted(grouping.tree.tips) == list(range(len(rows)))


def test_aligning_keeps_every_letter():
    sequences = [row[:20] + row[20 + number :] for number, row in enumerate(family([8], length=60).values())]
    sequences += [sequences[0], sequences[1][:30] + "OUJBZXWWWW" + sequences[1][30:], "ACGT"]
    rows = align(sequences)
    assert [row.replace("-", "") for row in rows] == sequences
    assert len(set(map(len, rows))) == 1
    assert align(sequences[::-1]) == rows[::-1]
    rows = align_to_model(model_of_sample(sequences[:8])[0], sequences)
    assert [row.replace("-", "").upper() for row in rows] == sequences
    assert {sum(not letter.islower() for letter in row) for row in rows} == {60}


@pytest.mark.shared
def test_seven_superfamilies():
    scores = []
    for folder in sorted((DATA / "enzymes").glob("*")):
        rows = {record.name: record.sequence for record in read_fasta(InputFile.of(folder / "alignment.afa.xz"))}
        labels = read_labels(InputFile.of(folder / "labels.tsv"))
        scores.append(adjusted_rand_score([labels[name] for name in rows], find_subgroups(codes_of(rows))))
    assert len(scores) == 7
    assert np.mean(scores) >= 0.82


def test_a_subgroup_of_short_proteins_is_told_apart():
    rows = {
        name: "-" * 190 + row[190:] if name[0] == "c" else row for name, row in family([15, 12, 8], length=300).items()
    }
    rows["a_piece"] = "-" * 190 + rows["a0"][190:]
    assert partition(rows, find_subgroups(codes_of(rows))) == by_letter(rows)


def test_partial_sequences_do_not_split_a_tight_family():
    rows = family([30], within=0.03)
    for number in range(5):
        rows[f"a{number}"] = rows[f"a{number}"][:90] + "-" * 60
        rows[f"a1{number}"] = "-" * 60 + rows[f"a1{number}"][60:]
    assert not find_subgroups(codes_of(rows)).any()
