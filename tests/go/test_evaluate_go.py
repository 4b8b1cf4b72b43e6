"""`evaluate go`, and the queries, figures and exports of GO."""

import pandas as pd
import pytest
from Bio.UniProt.GOA import gafiterator

from famhouse import DataError, UsageError
from tests.support import column, value


def fmax(warehouse, **options):
    return warehouse.evaluate("go", **options).df().pivot(index="aspect", columns="method", values="fmax")


def test_folds_find_the_planted_terms_and_shuffled_labels_do_not(annotated, tmp_path):
    real = fmax(annotated, folds=3, features="none")
    assert (real["auto"] > 0.95).all() and (real["auto"] > real["frequency"] + 0.3).all()
    grid = annotated.sql("from go_grid order by inflation, cutoff").df()
    assert grid[["inflation", "cutoff"]].values.tolist() == [[i, c] for i in (1.4, 2, 4, 6) for c in (2, 5, 10)]
    assert list(grid["histogram"].map(sum)) == list(grid["predicted"])
    assert grid["coverage"][3] > 0.8 > grid["coverage"][4] and grid["precision"][3] > 0.95

    for name in ("go-grid", "go-precision-recall", "go-calibration"):
        annotated.plot(name, tmp_path / "figure.svg")
        assert "evaluate-go-folds=3" in (tmp_path / "figure.svg").read_text()
    with pytest.raises(UsageError, match="no evaluated cutoff '3'"):
        annotated.plot("go-grid", cutoff=3)

    shuffled = fmax(annotated, folds=3, shuffle=True)
    assert (shuffled["auto"] < shuffled["frequency"] + 0.08).all()


def test_a_held_out_genome_is_the_test_set(annotated):
    metrics = annotated.evaluate("go", held_out="sim03", method="consensus").df()
    assert set(metrics["proteins"]) == {
        value(annotated, "select count(distinct protein) from annotations where genome = 'sim03'")
    }
    assert set(metrics["method"]) == {"consensus", "neighbours", "best-hit", "frequency"}
    with pytest.raises(DataError, match="no protein of sim02 has GO terms"):
        annotated.evaluate("go", held_out="sim02")


def test_one_release_is_tested_on_the_next(clustered, simulated, tmp_path):
    table = pd.read_csv(simulated.annotations, sep="\t")
    late = table["protein"].isin(table["protein"].unique()[::5])
    table[~late].to_csv(tmp_path / "old.tsv", sep="\t", index=False)
    clustered.load("ontology", simulated.ontology)
    clustered.load("annotations", tmp_path / "old.tsv", source="go", release="old")
    with pytest.raises(DataError, match="no protein has got its first terms in an aspect since old"):
        clustered.evaluate("go", since="old")
    clustered.load("annotations", simulated.annotations, source="go", release="new")
    metrics = clustered.evaluate("go", since="old").df().query("method == 'auto'")
    assert set(metrics["proteins"]) == {table["protein"][late].nunique()} and (metrics["fmax"] > 0.95).all()
    with pytest.raises(UsageError, match="no release 'older'"):
        clustered.evaluate("go", since="older")


def test_queries_show_the_most_specific_terms_and_their_evidence(annotated):
    terms = annotated.query("go-terms", protein="fam20A", genome="sim02").df()
    assert list(terms["term"].str[:5]) == ["GO:92", "GO:93", "GO:94"]
    assert terms["evidence"].str.fullmatch(r"hit \S+ in sim\d\d \(\d+% identical\)").all()
    found = annotated.query("go-proteins", term="Simulated activity of fam20A", min_score=0.5).df()
    assert set(found["gene"]) == {"fam20A"} and terms["protein"][0] in set(found["protein"])
    with pytest.raises(UsageError, match="no GO term 'flying'"):
        annotated.query("go-proteins", term="flying")


def test_gaf_is_read_by_biopython_and_never_learned_from(annotated, tmp_path):
    run = annotated.run("go", evidence="all")
    annotated.export("gaf", tmp_path / "predicted.gaf")
    with (tmp_path / "predicted.gaf").open() as file:
        rows = list(gafiterator(file))
    wanted = annotated.query("go-terms", min_score=0.5).df()
    assert {(row["DB_Object_ID"], row["GO_ID"]) for row in rows} == set(
        zip(wanted["protein"], wanted["term"], strict=True)
    )
    assert {(row["Aspect"], *row["Qualifier"], row["Evidence"]) for row in rows} == {
        ("F", "enables", "IEA"),
        ("P", "involved_in", "IEA"),
        ("C", "located_in", "IEA"),
    }
    annotated.load("annotations", tmp_path / "predicted.gaf")
    assert value(annotated, "select count(*) from annotations where kind = 'predicted_go'") == len(rows)
    assert run not in annotated.update(dry_run=True)


def test_cafa_has_every_term_of_a_genome(annotated, simulated, famhouse, tmp_path):
    famhouse("export", "cafa", "-o", "cafa.txt", "--genome", "sim02")
    author, model, _keywords, *rows, end = (tmp_path / "cafa.txt").read_text().splitlines()
    assert (author, model, end) == ("AUTHOR famhouse", "MODEL 1", "END")
    wanted = annotated.sql("select protein, term, score from go_predictions where genome = 'sim02'").rows()
    assert sorted(rows) == sorted(f"{protein}\t{term}\t{score:.2f}" for protein, term, score in wanted)
    annotated.load("proteome", simulated.proteomes[1], genome="again")
    annotated.update()
    assert "again" in column(annotated, "select genome from go_predictions")
    with pytest.raises(UsageError, match="several genomes have a protein .* give --genome"):
        annotated.export("cafa", tmp_path / "cafa.txt")
