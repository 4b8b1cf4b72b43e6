"""`run annotate`, its reports, and `identify`."""

import csv
import os
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

from benchmarks.new_genomes import amino_acid_of
from famhouse import DataError, InputError, Warehouse
from famhouse.demo.simulate import mutate, random_codes, spell
from tests.support import DATA, column, value, write

INFERRED = "select protein, kind, term from inferred_annotations where genome = 'new' order by all"
RANDOM = np.random.default_rng(0)
VALS, RECA, FORMULA, DARK, ALONE = (random_codes(RANDOM, 400) for _ in range(5))
NEW = {
    "val": spell(mutate(RANDOM, VALS, 0.3)),
    "leu": spell(mutate(RANDOM, VALS, 1.2)),
    "rec": spell(RECA),
    "odd": spell(mutate(RANDOM, FORMULA, 0.05)),
    "dark": spell(mutate(RANDOM, DARK, 0.1)),
    "alone": spell(ALONE),
}


def fasta(path, records):
    return write(path, "".join(f">{header}\n{sequence}\n" for header, sequence in records.items()))


@pytest.fixture(scope="module")
def _annotated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotated")
    warehouse = Warehouse(folder / "warehouse")
    known = {
        "k1 Valine--tRNA ligase OS=A b GN=valS": spell(VALS),
        "k2 Putative recombinase A OS=A b GN=recA": spell(RECA),
        "k3 =SUM(1;2) lyasé OS=A b GN=SEPT2": spell(FORMULA),
        "k4 Putative cytoplasmic protein OS=A b": spell(DARK),
    }
    warehouse.load("proteome", fasta(folder / "known.faa", known), reference="known")
    warehouse.load("annotations", pd.DataFrame({"protein": ["k1"], "ec": ["6.1.1.9"], "ko": ["K01873"]}))
    warehouse.load("proteome", fasta(folder / "new.faa", NEW))
    warehouse.run("annotate")
    return warehouse


@pytest.fixture
def annotated(_annotated, tmp_path):
    return Warehouse(shutil.copytree(_annotated.path, tmp_path / "warehouse", symlinks=True))


def test_orthologues_get_names_and_terms_and_a_paralogue_steps_down(annotated):
    found = {(protein, kind): term for protein, kind, term in annotated.sql(INFERRED).rows()}
    assert {kind: term for (protein, kind), term in found.items() if protein == "val"} == {
        "product": "Valine--tRNA ligase",
        "gene": "valS",
        "ec": "6.1.1.9",
        "ko": "K01873",
    }
    assert found["leu", "product"] == "tRNA ligase family protein" and ("leu", "gene") not in found
    assert (found["rec", "product"], found["rec", "gene"]) == ("recombinase A", "recA") and ("rec", "ec") not in found
    assert {"dark", "alone"}.isdisjoint(protein for protein, _ in found)
    evidence = "select source_genome, source_protein, identity, coverage from inferred_annotations where term = 'recA'"
    assert annotated.sql(evidence).rows() == [("known", "k2", 100, 1)]


def test_reports_tell_what_was_inferred_from_what_was_loaded(annotated):
    summary = annotated.sql("from protein_summary where protein = 'val'").df().iloc[0]
    assert pd.isna(summary.description) and pd.isna(summary.gene)
    assert (summary.inferred_product, summary.product_source) == ("Valine--tRNA ligase", "k1 in known")
    names = annotated.query("suggested-names", genome="new").df()
    assert names.protein.tolist()[-1] == "leu" and set(names.protein) == {"val", "leu", "rec", "odd"}
    assert annotated.summary("annotate").rows() == [("new", 6, 3, 1, 3, *annotated.summary("annotate").rows()[0][5:])]


def test_the_supplement_keeps_text_as_text(annotated, tmp_path):
    for name in ("table.tsv", "table.xlsx"):
        annotated.export("annotations", tmp_path / name)
    header, *rows = openpyxl.load_workbook(tmp_path / "table.xlsx").active.iter_rows()
    cells = {row[1].value: {name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows}
    odd = cells["odd"]
    assert [(odd[name].value, odd[name].data_type) for name in ("inferred_product", "inferred_gene", "length")] == [
        ("=SUM(1;2) lyasé", "s"),
        ("SEPT2", "s"),
        (400, "n"),
    ]
    with (tmp_path / "table.tsv").open() as file:
        lines = {row["protein"]: row for row in csv.DictReader(file, delimiter="\t")}
    assert lines.keys() == cells.keys() == NEW.keys()
    assert lines["val"]["inferred_ec"] == "6.1.1.9" and lines["odd"]["inferred_product"].startswith("'=")


def test_a_second_genome_leaves_the_first_alone_and_a_new_name_is_taken_in(annotated, tmp_path, monkeypatch):
    from famhouse.analyses.annotate import inference

    before, calls, annotate = annotated.sql(INFERRED).rows(), [], inference.annotate
    monkeypatch.setattr(inference, "annotate", lambda *given, **more: calls.append(1) or annotate(*given, **more))
    annotated.load("proteome", fasta(tmp_path / "second.faa", {"s1": spell(mutate(RANDOM, RECA, 0.2))}))
    assert "annotate" in annotated.update()
    assert annotated.sql(INFERRED).rows() == before and len(calls) == 1
    assert value(annotated, "select inferred_gene from protein_summary where protein = 's1'") == "recA"
    annotated.load("proteome", fasta(tmp_path / "third.faa", {"t1 Luciferase": spell(mutate(RANDOM, ALONE, 0.1))}))
    annotated.update()
    assert sorted(set(annotated.sql(INFERRED).rows()) - set(before)) == [("alone", "product", "Luciferase")]


def test_loaded_hits_serve(annotated, tmp_path):
    hits = "select query, subject, identity, 1, 0, 0, query_start, query_stop, "
    hits += "subject_start, subject_stop, evalue, bitscore"
    rows = annotated.sql(f"{hits} from hits where query_genome = 'known' and subject_genome = 'new'").rows()
    annotated.load("hits", write(tmp_path / "mine.tsv", "".join("\t".join(map(str, row)) + "\n" for row in rows)))
    run = annotated.run("annotate", hits="mine")
    terms = "select protein, kind, term from inferred_annotations where run = $run order by all"
    assert annotated.sql(terms, run=run).rows() == annotated.sql(terms, run="annotate").rows()


def test_with_nothing_to_learn_from_the_remedy_is_named(warehouse, tmp_path):
    warehouse.load("proteome", fasta(tmp_path / "a.faa", {"a1 Flagellin": spell(RECA)}))
    with pytest.raises(DataError, match="fetch swissprot"):
        warehouse.run("annotate")


def test_identify_names_sequences_and_changes_nothing(annotated, tmp_path, famhouse):
    def files():
        return {path: path.stat().st_mtime_ns for path in annotated.path.rglob("*")}

    before = files()
    given = {"mine": spell(mutate(RANDOM, RECA, 0.1)).lower() + "*", "junk": spell(random_codes(RANDOM, 200))}
    mine, junk = annotated.identify(fasta(tmp_path / "mine.faa", given)).arrow().to_pylist()
    assert (mine["sequence"], mine["nearest"], mine["product"], mine["gene"]) == (
        "mine",
        "rec",
        "recombinase A",
        "recA",
    )
    assert mine["next_nearest"][0].startswith("k2 in known") and 85 < mine["identity"] < 95
    assert {name for name, cell in junk.items() if cell is not None} == {"sequence", "length"}
    assert "recombinase A" in famhouse("identify", "-", input=(tmp_path / "mine.faa").read_text()).stdout
    assert files() == before
    with pytest.raises(InputError, match="line 1: gene is DNA"):
        annotated.identify(fasta(tmp_path / "dna.fa", {"gene": "ATGC" * 30}))


def test_identify_says_what_the_runs_said_of_a_loaded_protein(analysed, tmp_path):
    chosen = "from protein_summary join proteins using (genome, protein) where subgroup_run = 'discover' "
    chosen += "order by all limit 12"
    proteins = analysed.sql(f"select protein, sequence, cluster, families, subgroup {chosen}").df()
    before = os.listdir(analysed.path / "work")  # noqa: PTH208
    found = analysed.identify(
        fasta(tmp_path / "a.faa", dict(zip(proteins.protein, proteins.sequence, strict=True)))
    ).df()
    assert len(found) == 12 and os.listdir(analysed.path / "work") == before  # noqa: PTH208
    assert found.orthogroup.tolist() == proteins.cluster.tolist()
    assert [[each.split()[0] for each in its] for its in found.domains] == [list(its) for its in proteins.families]
    assert found.subfamily.tolist() == proteins.subgroup.tolist()
    for sequence, signature in zip(proteins.sequence, found.signature, strict=True):
        assert all(
            sequence[int(each.partition("(")[0][1:]) - 1] == each[0] for each in signature.split() if each[0] != "-"
        )


@pytest.mark.shared
def test_bacteria_never_give_an_archaeal_trna_ligase_the_wrong_amino_acid(warehouse):
    names = ("pyrococcus", "ecoli", "synechocystis")
    warehouse.load("proteome", *(DATA / f"genomes/prokaryotes/{name}.faa.gz" for name in names))
    warehouse.run("annotate", genomes="pyrococcus")
    pairs = "select description, inferred_product from protein_summary where genome = 'pyrococcus'"
    ligases = warehouse.sql(
        f"{pairs} and description ilike '%yl-tRNA synthetase%' and inferred_product is not null"
    ).rows()
    named = [(own, ours) for own, ours in ligases if "family" not in ours and "domain" not in ours]
    assert len(ligases) > 15 and len(named) >= 2
    assert [(own, ours) for own, ours in named if amino_acid_of(ours) != amino_acid_of(own)] == []
    assert not column(warehouse, f"{pairs} and regexp_matches(inferred_product, '(ine|ate|yl)-+tRNA.* protein$')")
