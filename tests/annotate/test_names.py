"""Names as text, and the features of the votes for a term."""

import numpy as np
import pyarrow as pa
import pytest

from famhouse.methods.annotation import names
from famhouse.methods.annotation.transfer import ec_levels, proposals
from famhouse.methods.annotation.votes import FEATURES, Hits, candidates
from famhouse.methods.matrices import sparse


def test_spellings_of_one_name_share_a_key():
    spellings = [
        "Putative DNA gyrase, subunit A (Fragment)",
        "MULTISPECIES: DNA gyrase subunit A",
        "DNA gyrase A subunit",
    ]
    assert {names.key_of(each) for each in spellings} == {"a dna gyrase subunit"}
    assert names.key_of("DNA gyrase subunit B") != names.key_of(spellings[0])


@pytest.mark.parametrize(
    ("given", "general"),
    [
        (["Valine--tRNA ligase", "Valine--tRNA ligase"], "tRNA ligase family protein"),
        (["Valyl-tRNA synthetase", "Isoleucyl-tRNA synthetase"], "tRNA synthetase family protein"),
        (
            ["Maltose ABC transporter permease", "Sugar ABC transporter permease MalG"],
            "ABC transporter permease family protein",
        ),
        (["LysR family transcriptional regulator"] * 2, "LysR family transcriptional regulator"),
        (["Flagellin", "Flagellin B"], "Flagellin family protein"),
        (["Protein RecA", "Inner membrane protein YabC"], None),
    ],
)
def test_a_general_name_leaves_out_the_substrate(given, general):
    hits = Hits.of(np.array([0, 0]), np.array([0, 1]), np.array([100.0, 95.0]), *np.ones((3, 2)))
    sources = pa.table({"product": given} | dict.fromkeys(("gene", "ec", "ko"), pa.nulls(2)))
    (found,) = (each for each in proposals(hits, sources) if each.model == "general")
    assert found.terms.tolist() == [general] * bool(general)


def test_an_ec_number_has_its_classes_above_it():
    assert ec_levels("6.1.1.n2") == ["6.1.1.n2", "6.1.1.-", "6.1.-.-", "6.-.-.-"]
    assert ec_levels("2.7.-.-") == ["2.7.-.-", "2.-.-.-"]


@pytest.mark.parametrize("seed", range(5))
def test_votes_are_those_of_a_plain_count(seed):
    random = np.random.default_rng(seed)
    protein, source = (random.random((8, 30)) < 0.3).nonzero()
    hits = Hits.of(protein, source, *random.uniform(0.2, 1, (4, len(source))) * [[300], [1], [1], [1]])
    has = random.random((30, 4)) < 0.6
    found = candidates(hits, sparse(*has.nonzero(), has.shape, has.nonzero()[1]))
    expected = {}
    for each in set(protein):
        own = hits.take(np.flatnonzero(hits.protein == each))
        for term in np.flatnonzero(has[own.source].any(axis=0)):
            holders, best = has[own.source, term], own.bits[has[own.source, term]].max()
            margin = np.clip(1 - own.bits[~holders].max(initial=0) / best, -0.5, 0.5)
            expected[each, term] = [(own.bits[holders] ** 8).sum() / (own.bits**8).sum(), margin, np.log(best)]
    columns = found.features[:, [FEATURES.index(name) for name in ("share", "margin", "log bits")]]
    assert list(zip(hits.protein[found.hit], found.term, strict=True)) == sorted(expected)
    assert columns == pytest.approx(np.array([expected[key] for key in sorted(expected)]))
