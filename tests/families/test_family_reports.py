"""Queries, figures and exports."""

import re
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest

from famhouse.core.sql import Sql
from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.errors import DataError, UsageError
from famhouse.queries import families
from tests.samples import fasta
from tests.support import value, write


@pytest.fixture
def fused(assigned, tmp_path):
    """Adds a genome with a protein of three domains, one nested in another."""
    members = "select lineage[1], min(sequence) from store.family_references group by 1"
    known = dict(assigned.sql(members).rows())
    sequence = known["fam0"][:50] + known["fam2"] + known["fam0"][50:] + known["fam4"]
    assigned.load("proteome", write(tmp_path / "fused.faa", f">a;b=c\n{sequence}\n>none\nMKVLA\n"))
    assigned.update()
    return assigned


def test_architectures_and_counts(fused):
    assert fused.query("architectures", genomes="fused").rows() == [
        ("sf0 ~ sf1 ~ sf2", 3, 1, 1, "a;b=c", "sf0 ~ sf1 ~ sf2")
    ]
    rows = fused.query("architectures", families=True, containing="sf2").rows()
    assert sorted(row[0] for row in rows) == ["fam0 ~ fam2 ~ fam4", "fam4", "fam5"]
    assert fused.query("family-counts", genomes="fused", superfamily="sf1").rows() == [
        ("fused", "sf1", "fam2", 1, 1, None)
    ]
    assert fused.query("family-counts", genomes="fused", superfamily="sf1", confidence=1).rows()[0][2] is None
    total = value(fused, "select count(*) from family_assignments")
    assert sum(row[3] for row in fused.query("family-counts").rows()) == total


@pytest.mark.parametrize(
    ("genomes", "events"),
    [(["AB", "AB", "CD"], (4, 3, 1, 1, 1)), (["A", "B"], (2, 2, 0, 1, 0)), (["ABC", "CD", "D"], (4, 3, 2, 0, 1))],
)
def test_divergence_events_are_only_the_certain_ones(assigned, genomes, events):
    levels = [(str(n), family) for n, genome in enumerate(genomes) for family in genome]
    query = Sql.beside(families.__file__, "query_divergence_events", run="r", level=1, confidence=0.9)
    with assigned.session() as session:
        session.register("given", dict(zip(["genome", "node"], zip(*levels, strict=True), strict=True)))
        constant = "'r' as run, 's' as superfamily, 1 as level, 1 as confidence, 'p' as protein, 1 as start, 9 as stop"
        session.keep("planted", f"select *, {constant} from given")
        assert session.rows(query.text.replace("family_levels", "planted"), **query.parameters) == [
            ("s", *events, None)
        ]


def test_gff3(fused, tmp_path):
    fused.export("domains", tmp_path / "d.gff3", genomes="fused")
    header, *lines = (tmp_path / "d.gff3").read_text().splitlines()
    rows = [line.split("\t") for line in lines]
    attributes = [dict(map(unquote, pair.split("=")) for pair in row[8].split(";")) for row in rows]
    assert header == "##gff-version 3" and {(len(row), row[0]) for row in rows} == {(9, "a%3Bb%3Dc")}
    assert [each["Name"] for each in attributes] == ["fam0", "fam0", "fam2", "fam4"]
    assert attributes[0]["ID"] == attributes[1]["ID"] != attributes[2]["ID"] and attributes[0]["is_novel"] == "false"
    segments = value(fused, "select segments from family_assignments where genome = 'fused' and family = 'fam0'")
    assert ",".join(f"{row[3]}-{row[4]}" for row in rows[:2]) == segments
    with pytest.raises(UsageError, match="Did you mean fused"):
        fused.export("domains", tmp_path / "d.gff3", genomes="fuse")


def test_gff3_refuses_one_name_for_two_proteins(fused, tmp_path):
    sequence = value(fused, "select min(sequence) from store.family_references")
    fused.load("proteome", write(tmp_path / "other.faa", f">a;b=c\n{sequence}\n"))
    with pytest.raises(DataError, match="does not cover other"):
        fused.plot("domains", protein="a;b=c", genome="other")
    fused.update()
    with pytest.raises(UsageError, match="write each with --genomes"):
        fused.export("domains", tmp_path / "d.gff3")


@pytest.mark.program("hmmsearch")
def test_hmmsearch_gives_exported_models_the_same_scores(assigned, small, tmp_path):
    assigned.export("hmms", tmp_path / "library.hmm")
    command = ["hmmsearch", "--cpu", "0", "--domtblout", tmp_path / "out", tmp_path / "library.hmm", small.proteomes[1]]
    subprocess.run(command, check=True, capture_output=True)
    fields = [line.split() for line in (tmp_path / "out").read_text().splitlines() if not line.startswith("#")]
    theirs = {(row[0], row[3], int(row[17]), int(row[18])): float(row[13]) for row in fields}
    ours = assigned.sql("select protein, model, start, stop, bitscore from family_assignments where genome = 'sim2'")
    assert len(ours.rows()) > 10
    assert all(theirs[row[:4]] == pytest.approx(row[4], abs=0.1) for row in ours.rows())


def test_figures(fused, tmp_path):
    with pytest.raises(DataError, match="needs `famhouse evaluate families --hierarchy domains`"):
        fused.plot("family-errors")
    assert len(fused.evaluate("families", hierarchy="domains", sample=15).rows()) == 4
    for name, options, text in [
        ("family-errors", {}, "best-hmm"),
        ("family-calibration", {}, "hybrid"),
        ("divergence-events", {}, "paralogous"),
        ("domains", {"protein": "a;b=c"}, "fam4"),
        ("domains", {"protein": "none"}, "No domain was found"),
    ]:
        fused.plot(name, tmp_path / "figure.svg", **options)
        assert text in (tmp_path / "figure.svg").read_text()
    with pytest.raises(DataError, match="no test at level 2"):
        fused.plot("new-families", level=2)


def test_isoforms_and_twins_are_one_copy_in_every_count(assigned, tmp_path):
    ((family, sequence),) = assigned.sql("select lineage[1], sequence from store.family_references limit 1").rows()
    isoforms = {"g1.t1": sequence * 2, "g1.t2": sequence, "twin_a": sequence + "K", "twin_b": sequence + "K"}
    assigned.load("proteome", fasta(tmp_path / "iso.faa", isoforms))
    run = assigned.run("families", hierarchy="domains", genomes="iso")
    assert [row[2:5] for row in assigned.query("family-counts", run=run).rows()] == [(family, 3, 2)]
    assert assigned.sql("select domains, proteins from family_summary where run = $run", run=run).rows() == [(3, 2)]
    assert assigned.plot("copies", family=family, run=run).data["copies"].tolist() == [2]


def test_scop_nodes_are_named_and_a_doubtful_domain_is_of_its_superfamily_everywhere(warehouse, tmp_path):
    random = np.random.default_rng(3)
    globin = random_codes(random, 200)
    ancestors = {"a.1.1.1": mutate(random, globin, 0.3), "a.1.1.2": mutate(random, globin, 0.3)}
    proteins = {
        "a.1.1.1": ["automated matches"] * 3
        + ["Truncated   hemoglobin", "Hypothetical protein", "Hypothetical protein"],
        "a.1.1.2": ["Myoglobin", "Myoglobin", "Leghemoglobin"],
    }
    members = {
        f"d{n}aa{node[-1]}a_ {node} (A:) {name} {{Cow (Bos taurus)}}": spell(mutate(random, ancestors[node], 0.05))
        for node, names in proteins.items()
        for n, name in enumerate(names)
    }
    astral = fasta(tmp_path / "astral.fa", members)
    warehouse.load("hierarchy", astral, name="scop")
    genome = {"known": spell(ancestors["a.1.1.1"]), "new": spell(mutate(random, globin, 0.9))}
    warehouse.load("proteome", fasta(tmp_path / "g.faa", genome))
    warehouse.run("families", hierarchy="scop")
    assert warehouse.sql("select protein, is_doubtful from family_assignments order by 1").rows() == [
        ("known", False),
        ("new", True),
    ]
    named = [("a.1.1", "e.g. Myoglobin"), ("a.1.1.1", "e.g. Truncated hemoglobin")]
    assert warehouse.sql("select families, family_names from domain_architectures order by 1").rows() == named
    assert warehouse.sql("select families[1], family_names[1] from protein_summary order by 1").rows() == named
    assert sorted((row[2] or row[1], row[5]) for row in warehouse.query("family-counts").rows()) == named
    assert warehouse.sql("select family, description from family_summary").rows() == named[1:]
    assert warehouse.plot("domains", protein="new").to_json().count("a.1.1 e.g. Myoglobin (family in doubt)") == 1
    assert "a.1.1 (e.g. Myoglobin)" in warehouse.plot("copies", family="a.1.1").to_json()
    assert warehouse.sql("select node, name from family_levels where protein = 'known'").rows() == named[1:]
    warehouse.export("domains", tmp_path / "d.gff3")
    assert sorted(re.findall(r"Name=(.*?);Note=(.*?);", (tmp_path / "d.gff3").read_text())) == named

    des = write(tmp_path / "dir.des.txt", "46458\tsf\ta.1.1\t-\tGlobin-like\n")
    warehouse.load("hierarchy", astral, des, name="scop", release="2")
    assert value(warehouse, "select min(superfamily_name) from family_assignments") == "Globin-like"
