"""The real families, and the run of the original program, as arrays."""

import csv
import lzma
import re
from dataclasses import dataclass

import numpy as np

from famhouse.methods.hierarchies.contrast import Contrast
from famhouse.methods.hierarchies.hierarchy import Hierarchy
from famhouse.methods.hierarchies.priors import residue_sets
from famhouse.methods.hierarchies.scorer import Fit, Scorer
from famhouse.methods.residues import AMINO_ACIDS, encode_rows
from tests.support import DATA

FOLDER = DATA / "hierarchies"
REFERENCE_ROWS = FOLDER / "reference_run/pi3kc2000.mma.xz"
ORIGINAL_LLR, ORIGINAL_DE_NOVO, ORIGINAL_SECONDS = 23_869.1, 23_994, 268


def read(path):
    return lzma.decompress((FOLDER / path).read_bytes()).decode()


def table(path):
    return list(csv.DictReader(read(path).splitlines(), delimiter="\t"))


def a3m_rows(name):
    records = (record.split("\n", 1) for record in read(f"{name}/alignment.a3m.xz").split(">")[1:])
    return {header.split()[0]: row.replace("\n", "") for header, row in records}


def family(name):
    """The codes and the labelled hierarchy of pi3kc, gt8 or epk."""
    rows, labels = a3m_rows(name), table(f"{name}/labels.tsv.xz")
    placed = [tuple(label["path"].split("/")) for label in labels]
    paths = sorted({path[: depth + 1] for path in placed for depth in range(len(path))})
    number = {path: place for place, path in enumerate(paths)}
    hierarchy = Hierarchy(tuple(number.get(path[:-1], -1) for path in paths), np.array([number[p] for p in placed]))
    return encode_rows([re.sub("[a-z]", "", rows[label["member"]]) for label in labels]), hierarchy


def scrambled(hierarchy, seed):
    """The same shape, with the leaves' members dealt to other leaves."""
    places = np.arange(len(hierarchy))
    places[hierarchy.leaves] = np.random.default_rng(seed).permutation(hierarchy.leaves)
    return Hierarchy(hierarchy.parents, places[hierarchy.nodes])


@dataclass
class Original:
    codes: np.ndarray
    weights: np.ndarray
    hierarchy: Hierarchy
    # For each node, its residues by column.
    patterns: list[dict[int, str]]
    llrs: np.ndarray

    def refit(self):
        """Our estimates, from the original's weights, assignments and patterns."""
        scorer, contrasts = Scorer(self.codes, self.weights), []
        ours, tally = scorer.fit(self.hierarchy), scorer.tally(self.hierarchy)
        for node, (own, patterns) in enumerate(zip(ours.contrasts, self.patterns, strict=True)):
            foreground, sets, columns = tally.within(node), residue_sets(own.prior), np.array(list(patterns))
            background = (
                tally.within(self.hierarchy.parents[node]) - foreground if node else 0 * foreground + scorer.random
            )
            places = np.array([_place(sets, letters, foreground[column]) for column, letters in patterns.items()])
            by_outcome = sets.outcomes[places][:, :, None] == np.arange(3)
            tallies = np.einsum("sjc,jco->jso", np.stack([foreground, background])[:, columns], by_outcome) / 100
            tallies[:, 0, 2] *= node > 0
            contrasts.append(Contrast.of(own.prior, own.is_root, own.weight, columns, places, tallies))
        return Fit(self.hierarchy, contrasts, ours.foreground_odds)


def _place(sets, letters, counts):
    consensus = max(letters, key=lambda letter: counts[AMINO_ACIDS.index(letter)])
    return next(i for i, name in enumerate(sets.names) if name[0] == consensus and set(name) == set(letters))


def original():
    rows = dict(re.findall(r">(\S+).*\n\{\(\)(.*)\(\)\}", read(REFERENCE_ROWS)))
    placed = table("reference_run/pi3kc2000.assign.tsv.xz")
    marks = re.findall(r"^(\+\S+) ", read("reference_run/pi3kc2000.hpt.xz"), re.M)
    found = re.findall(r"category (\d+):.*?Pattern sets:\n(\S+)", read("reference_run/pi3kc2000.lpr.xz"), re.S)
    patterns = {int(n): {int(j) - 1: each for each, j in re.findall(r"([A-Z]+)(\d+)", line)} for n, line in found}
    return Original(
        encode_rows([re.sub("[a-z]", "", rows[each["seq_id"]]) for each in placed]),
        np.array([float(each["weight"]) for each in placed]),
        Hierarchy(
            tuple(row.rfind("+", 0, node) for node, row in enumerate(marks)),
            np.array([int(each["node"].removeprefix("Set")) - 1 for each in placed]),
        ),
        [patterns[node] for node in sorted(patterns)],
        np.array(re.findall(r"seqs\)\(([\d.]+);", read("reference_run/pi3kc2000_bst.out.xz")), float),
    )
