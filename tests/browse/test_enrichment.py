"""Enrichment, against SciPy's Fisher test on sets built in plain Python."""

import pytest
from scipy.stats import false_discovery_control, fisher_exact

from famhouse import DataError, UsageError
from tests.support import column, write

FEATURES = {
    "go": "select genome, protein, ancestor from annotations join term_ancestors using (term)",
    "predicted-go": "select genome, protein, term from go_predictions where score >= 0.3",
    "cluster": "select genome, protein, cluster from clusters",
    "family": "select genome, protein, family from family_assignments where confidence >= 0.5 and not is_novel",
    "superfamily": "select genome, protein, superfamily from family_assignments",
}


def reference(pairs, chosen):
    """The (p, q) of each feature that a chosen unit has, given (unit, feature) pairs."""
    units, having = {unit for unit, _ in pairs}, {}
    for unit, feature in pairs:
        having.setdefault(feature, set()).add(unit)
    inside, outside = units & chosen, units - chosen
    tables = [[[len(side & them), len(side - them)] for side in (inside, outside)] for them in having.values()]
    p_values = [fisher_exact(table, alternative="greater").pvalue for table in tables]
    tested = zip(having, p_values, false_discovery_control(p_values), strict=True)
    return {feature: pytest.approx((p, q)) for feature, p, q in tested if having[feature] & inside}


def significance(result):
    return {row[0]: row[-2:] for row in result.rows()}


@pytest.mark.parametrize("kind", FEATURES)
def test_in_genomes(analysed, kind):
    motile = set(column(analysed, "select genome from traits where value = 'yes'"))
    pairs = [(genome, feature) for genome, _, feature in analysed.sql(FEATURES[kind]).rows()]
    expected = reference(pairs, motile)
    assert significance(analysed.query("enriched-in-genomes", having="Motile=YES", of=kind, fdr=1)) == expected != {}
    assert significance(analysed.query("enriched-in-genomes", genomes=motile, of=kind, fdr=1)) == expected


@pytest.mark.parametrize("kind", FEATURES)
def test_in_proteins(analysed, kind):
    genome = "sim02" if kind == "predicted-go" else "sim01"
    chosen = column(analysed, "select protein from proteins where genome = $g order by gene limit 8", g=genome)
    pairs = [(protein, feature) for where, protein, feature in analysed.sql(FEATURES[kind]).rows() if where == genome]
    found = significance(analysed.query("enriched-in-proteins", proteins=chosen, of=kind, fdr=1))
    assert found == reference(pairs, set(chosen)) != {}


def test_only_what_passes_the_false_discovery_rate_is_listed(analysed):
    chosen = column(analysed, "select protein from annotations where genome = 'sim03' and term = 'GO:9300000'")
    rows = analysed.query("enriched-in-proteins", proteins=chosen).df()
    assert (rows.name[0], rows.chosen_with[0], rows.others_with[0]) == ("simulated motility", len(chosen), 0)
    assert rows.q_value.max() <= 0.05
    assert len(rows) < len(analysed.query("enriched-in-proteins", proteins=chosen, fdr=1).rows())


def test_files_of_names_and_a_background(small, tmp_path, caplog):
    names = write(tmp_path / "names.csv", '\ufeffgene,change\r\n"fliC",2.5\r\n\r\nfljB,3\r\n')
    options = {"file": names, "genome": "a", "of": "cluster", "fdr": 1}
    assert small.query("enriched-in-proteins", **options).rows()[0][:6] == ("flag", "Flagellin", 2, 2, 0, 3)
    assert "Left out 1 name that no protein has: gene" in caplog.text
    background = write(tmp_path / "background.txt", "a1\na2\n")
    assert small.query("enriched-in-proteins", background=background, **options).rows()[0][2:6] == (2, 2, 0, 1)


def test_against_and_taxa(small):
    assert small.query("enriched-in-genomes", having="phylum=P", of="cluster", fdr=1).rows()[0][2:6] == (2, 2, 0, 1)
    assert small.query("enriched-in-genomes", genomes="a", against="b", of="cluster", fdr=1).rows()[0][0] == "own"


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("genomes", {}, UsageError, "either --genomes or --having"),
        ("genomes", {"having": "motile"}, UsageError, "write NAME=VALUE"),
        ("genomes", {"having": "motile=maybe"}, UsageError, "no motile value 'maybe'"),
        ("genomes", {"genomes": ["a", "b", "c"]}, DataError, "0 of the others"),
        ("genomes", {"genomes": "a", "against": ["a", "b"]}, UsageError, "a is among the chosen"),
        ("genomes", {"genomes": "a", "of": "go"}, DataError, "no GO annotations are loaded"),
        ("genomes", {"genomes": "a", "of": "clusters"}, UsageError, "Did you mean cluster"),
        ("proteins", {"proteins": "recA"}, UsageError, "several genomes: add --genome"),
        ("proteins", {"proteins": ["x", "y"]}, DataError, "none of the names fits a protein: x, y"),
    ],
)
def test_refusals(small, name, options, error, message):
    with pytest.raises(error, match=message):
        small.query(f"enriched-in-{name}", **{"of": "cluster"} | options)


def test_one_genome_against_one_is_too_few_to_test(analysed):
    with pytest.raises(DataError, match="only 1 of the chosen genomes and 1 of the others have any cluster: too few"):
        analysed.query("enriched-in-genomes", genomes="sim01", against="sim02", of="cluster")
