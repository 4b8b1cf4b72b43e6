"""The named queries across genomes."""

import pytest

from famhouse import UsageError
from famhouse.lookup import NotRunError
from tests.support import column, value


def found(warehouse, text, **options):
    return [(row[1], row[-1]) for row in warehouse.query("search", text=text, **options).rows()]


def test_search_ranks_identifiers_genes_and_words(small):
    assert found(small, " A2 ") == [("a2", "identifier")]
    assert found(small, "FLIC") == [("a2", "gene"), ("b2", "gene")]
    assert found(small, "flagellin") == [("a2", "description"), ("b2", "description"), ("a3", "words")]
    assert found(small, "recombinase  dna", genome="b") == [("b1", "words")]
    assert found(small, "flagellin", limit=1) == [("a2", "description")]


@pytest.mark.parametrize(("text", "proteins"), [("%", ["a5"]), ("_", ["a5"]), ("' or ''='", []), (" ", []), (".*", [])])
def test_search_takes_text_as_text(small, text, proteins):
    assert [protein for protein, _ in found(small, text)] == proteins


def test_relatives(small):
    rows = small.query("relatives", protein="fljB").df()
    assert list(zip(rows.protein, rows.note.fillna(""), strict=True)) == [("a2", "same genome"), ("b2", "")]


def test_paralogues(small):
    assert small.query("paralogues", genome="a").rows() == [("flag", 2, 1, 1, "Flagellin", ["fliC", "fljB"])]
    assert small.query("paralogues", genome="b").rows() == []


def test_similar_genomes(small):
    rows = small.query("similar-genomes", genome="a").df()
    assert list(zip(rows.genome, rows.shared, rows.jaccard, strict=True)) == [("b", 3, 3 / 4), ("c", 2, 2 / 4)]


def test_missing_clusters(small):
    assert small.query("missing-clusters", genome="c").rows() == [("flag", 2, 1, "fliC", "Flagellin", None)]
    assert [row[0] for row in small.query("missing-clusters", genome="c", share=0.5).rows()] == ["flag", "own"]


def test_conserved_unknowns(small):
    assert small.query("conserved-unknowns").rows() == [("dark", 3, 2, 3, 50, "a4")]
    assert small.query("conserved-unknowns", genomes=4).rows() == []


def test_suggested_names(small):
    assert small.query("suggested-names", genome="c").rows() == [
        ("c1", "Uncharacterized protein", "core", "DNA Recombinase", 2, 2, None, "a", "a1")
    ]


def test_term_counts_include_the_terms_below(analysed):
    rows = analysed.query("term-counts", term="Simulated activity of superfamily 0").df().set_index("genome")
    known = "select count(*) from protein_summary where genome = 'sim01' and superfamilies = ['sf0']"
    predicted = "select count(*) from go_predictions where genome = 'sim02' and term = 'GO:9100000' and score >= 0.3"
    assert rows.known["sim01"] == value(analysed, known) > 0
    assert rows.predicted["sim02"] == value(analysed, predicted) > 0
    assert rows.known.isna()["sim02"]


def test_cluster_domains(analysed):
    cluster = value(analysed, "select min(cluster) from protein_summary where families = ['fam0']")
    families = column(analysed, "select coalesce(families, []) from protein_summary where cluster = $c", c=cluster)
    rows = analysed.query("cluster-domains", cluster=cluster).rows()
    assert {tuple(row[0]): row[1] for row in rows} == {tuple(each): families.count(each) for each in families}


def test_trait_candidates_are_the_uncharacterised_proteins_that_follow_the_trait(analysed):
    scored = analysed.query("trait", focus="sim01", trait="motile").df()
    expected = scored[scored.description == "Uncharacterized protein"]
    rows = analysed.query("trait-candidates", genome="sim01", trait="motile", p_value=1).df()
    assert dict(zip(rows.protein, rows.score, strict=True)) == pytest.approx(
        dict(zip(expected.protein, expected.score, strict=True))
    )
    assert len(rows) and rows.score.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("paralogues", {"genome": "aa"}, UsageError, "no genome 'aa'. Did you mean a?"),
        ("cluster-domains", {"cluster": "nope"}, UsageError, "no cluster 'nope' in groups"),
        ("cluster-domains", {"cluster": "core"}, NotRunError, "needs `famhouse fetch pfam`, then"),
        ("term-counts", {"term": "flight"}, UsageError, "no term 'flight'"),
        ("trait-candidates", {"genome": "a", "trait": "motile"}, NotRunError, "run profiles --focus a"),
    ],
)
def test_refusals(small, name, options, error, message):
    with pytest.raises(error, match=message):
        small.query(name, **options)
