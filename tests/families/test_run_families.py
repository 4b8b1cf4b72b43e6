"""`run families`, from files to views."""

import csv
import gzip
import logging
import re

import numpy as np
import pytest

from famhouse import Warehouse
from famhouse.analyses.families import run_families, run_family_library, scan
from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.errors import DataError, UsageError
from famhouse.methods.families import models
from famhouse.methods.hmms import build_hmm
from tests.support import DATA, column, value, write

RUN = "families-domains"


def results(warehouse, run=RUN):
    return warehouse.sql("from store.family_domains where run = $run order by digest, start", run=run).rows()


def fasta(path, records):
    return write(path, "".join(f">{name}\n{sequence}\n" for name, sequence in records.items()))


def table(path, paths):
    return write(path, "member\tpath\n" + "".join(f"{member}\t{each}\n" for member, each in paths.items()))


def save_hmms(path, hmms):
    with path.open("wb") as file:
        for hmm in hmms:
            hmm.write(file)
    return path


@pytest.fixture
def screened(monkeypatch):
    """The (sequences, models) of each rectangle that is screened."""
    rectangles, in_shards = [], scan.in_shards

    def counting(work, description, compute, rows, seconds, *shared, **options):
        rectangles.extend((len(each), len(rows)) for each in shared)
        return in_shards(work, description, compute, rows, seconds, *shared, **options)

    monkeypatch.setattr(scan, "in_shards", counting)
    return rectangles


@pytest.mark.parametrize("options", [{}, {"method": "hybrid", "weighting": 0.5}])
def test_planted_families_are_found_and_orphans_are_left(assigned, small, options):
    run = assigned.run("families", hierarchy="domains", **options)
    with small.truth.open() as file:
        truth = [row for row in csv.DictReader(file, delimiter="\t") if row["family"]]
    found = assigned.sql("select protein, superfamily, family from family_assignments where run = $r", r=run).rows()
    assert sorted(found) == sorted((row["protein"], row["superfamily"], row["family"]) for row in truth)
    doubtful = "select count(*) from family_assignments where is_novel or confidence < 0.8 or family_evalue > 0.05"
    assert value(assigned, doubtful) == 0
    itself = "select bool_and(closest_domain = 'd_' || protein) from family_assignments where genome = 'sim1'"
    assert value(assigned, itself)


def test_a_new_genome_is_scanned_alone_and_equals_a_fresh_build(assigned, small, tmp_path, screened, monkeypatch):
    warehouse = Warehouse(tmp_path / "grown", threads=2)
    warehouse.load("proteome", *small.proteomes[1:])
    warehouse.load("hierarchy", small.library, small.classification, name="domains")
    with monkeypatch.context() as patch:
        patch.setattr(run_families, "BATCH_RESIDUES", 3000)
        warehouse.run("families", hierarchy="domains")
    assert len(screened) > 2
    screened.clear()
    before = value(warehouse, "select count(*) from store.sequences")
    warehouse.load("proteome", small.proteomes[0])
    assert list(warehouse.update()) == [RUN]
    added = value(warehouse, "select count(*) from store.sequences") - before
    assert screened == [(added, value(warehouse, "select count(distinct model) from store.family_models"))]
    assert results(warehouse) == results(assigned)

    warehouse.run("families", hierarchy="domains", genomes="sim2", evalue=1e-6)
    assert len(screened) == 1


def test_old_sequences_meet_only_new_models(assigned, small, tmp_path, screened):
    lines = small.classification.read_text().splitlines(keepends=True)
    fewer = write(tmp_path / "fewer.tsv", "".join(line for line in lines if not line.endswith("/fam2\n")))
    warehouse = Warehouse(tmp_path / "revised", threads=1)
    warehouse.load("proteome", *small.proteomes)
    warehouse.load("hierarchy", small.library, fewer, name="domains")
    warehouse.run("families", hierarchy="domains")
    old, old_results = set(column(warehouse, "select model from store.family_models")), results(warehouse)
    candidates = {row[1] for row in warehouse.query("new-families").rows()}
    unseen = set(column(assigned, "select protein from family_assignments where family = 'fam2'"))
    assert candidates <= unseen and len(candidates) > 0.8 * len(unseen)

    warehouse.load("hierarchy", small.library, small.classification, name="domains", release="2")
    warehouse.update()
    new = set(column(warehouse, "select model from store.family_models")) - old
    assert 0 < len(new) < len(old) and screened[1:] == [(screened[0][0], len(new))]
    assert results(warehouse) == results(assigned)

    warehouse.load("hierarchy", small.library, fewer, name="domains", release="3")
    warehouse.update()
    assert len(screened) == 2 and results(warehouse) == old_results
    warehouse.check()


@pytest.fixture
def kinases(warehouse, tmp_path):
    """A tree of depth 3 as an alignment, with a genome of a member of each leaf and one that branches off early."""
    random = np.random.default_rng(5)
    codes = {"K": random_codes(random, 150)}
    for depth, distance in enumerate((0.5, 0.3, 0.2)):
        for parent in [path for path in codes if path.count("/") == depth]:
            codes |= {f"{parent}/{parent.split('/')[-1]}{n}": mutate(random, codes[parent], distance) for n in "ab"}
    leaves = [path for path in codes if path.count("/") == 3]
    paths = {f"{leaf[-4:]}{n}": leaf for leaf in leaves for n in range(5)}
    rows = {member: spell(mutate(random, codes[leaf], 0.08)) for member, leaf in paths.items()}
    rows = {member: row[:40] + "---" + row[43:] if member.endswith("0") else row for member, row in rows.items()}
    warehouse.load("alignment", fasta(tmp_path / "k.afa", rows), name="k")
    proteins = {leaf[-4:]: spell(mutate(random, codes[leaf], 0.08)) for leaf in leaves}
    proteins["early"] = spell(mutate(random, codes["K/Ka"], 0.5))
    warehouse.load("proteome", fasta(tmp_path / "g.faa", proteins))
    return paths


def test_a_deep_hierarchy_is_descended_as_far_as_the_evidence_goes(warehouse, kinases, tmp_path, monkeypatch):
    monkeypatch.setattr(run_family_library, "MAX_REFERENCES", 32)
    monkeypatch.setattr(models, "MAX_SEEDS", 3)
    warehouse.load("hierarchy", table(tmp_path / "k.tsv", kinases), name="k", alignment="k")
    warehouse.run("families", hierarchy="k")
    assert warehouse.summary("family-library-k").rows() == [(1, 3, 32)]
    calls = {
        row[0]: row[1:] for row in warehouse.sql("select protein, family, is_novel from family_assignments").rows()
    }
    assert calls.pop("early") == ("Ka", True)
    assert calls == {leaf[-4:]: (leaf[-4:], False) for leaf in kinases.values()}
    levels = warehouse.sql("select node, confidence from family_levels where protein = 'Kaba' order by level").rows()
    assert [node for node, _ in levels] == ["Ka", "Kab", "Kaba"] and levels[0][1] >= levels[1][1] >= levels[2][1] > 0.5
    tested = warehouse.evaluate("families", hierarchy="k", methods=["auto", "hybrid"]).rows()
    assert [(row[0], row[2], row[3]) for row in tested] == [(level, 32, 1) for level in (1, 1, 2, 2, 3, 3)]


def test_the_root_of_one_level_over_an_alignment_is_the_superfamily(warehouse, kinases, tmp_path):
    flat = {member: path.split("/")[1] for member, path in kinases.items()}
    warehouse.load("hierarchy", table(tmp_path / "k.tsv", flat), name="k", alignment="k")
    calls = "select distinct superfamily, family from family_assignments where run = $run order by all"
    assert warehouse.sql(calls, run=warehouse.run("families", hierarchy="k")).rows() == [("root", "Ka"), ("root", "Kb")]
    run = warehouse.run("families", hierarchy="k", superfamily_depth=1)
    assert warehouse.sql(calls, run=run).rows() == [("Ka", None), ("Kb", None)]
    with pytest.raises(DataError, match="no member of k lies in a superfamily.*--superfamily-depth"):
        warehouse.run("families", hierarchy="k", superfamily_depth=2)


def test_a_run_that_wrote_the_hierarchy_is_upstream(warehouse, kinases, tmp_path):
    subgroups = warehouse.run("subgroups", alignment="k")
    run = warehouse.run("families", hierarchy=subgroups)
    placed = "select protein, family from family_assignments where protein <> 'early' order by all"
    grouped = "select distinct member[:4], node from hierarchy_members where hierarchy = $name order by all"
    assert warehouse.sql(placed).rows() == warehouse.sql(grouped, name=subgroups).rows()
    fewer = dict(warehouse.sql("select member, aligned from alignment_rows where member not like '%4'").rows())
    warehouse.load("alignment", fasta(tmp_path / "k.afa", fewer), name="k", release="2")
    assert list(warehouse.update()) == [
        subgroups,
        f"family-library-{subgroups}",
        f"family-calibration-{subgroups}",
        run,
    ]


def test_two_domains_may_start_at_one_residue(warehouse, tmp_path):
    random = np.random.default_rng(4)
    codes = random_codes(random, 350)
    whole, remote = "WCHWYC" + spell(codes), "WCHWYC" + spell(mutate(random, codes, 1.5))
    members = {"short": whole[:110], "long": remote}
    paths = table(tmp_path / "m.tsv", {"short": "s/s1", "long": "l/l1"})
    warehouse.load("hierarchy", fasta(tmp_path / "m.faa", members), paths, name="m")
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"p": whole}))
    warehouse.run("families", hierarchy="m")
    calls = warehouse.sql("select start, superfamily, family from family_assignments order by stop").rows()
    assert calls == [(1, "s", "s1"), (1, "l", "l1")]


def test_cath_superfamilies_are_its_fourth_level(warehouse, tmp_path):
    sequence = spell(random_codes(np.random.default_rng(8), 90))
    listing = write(tmp_path / "cath-domain-list.txt", "1oaiA00 1 10 8 10 1 1 1 1 1 90 1.000\n")
    warehouse.load(
        "hierarchy", fasta(tmp_path / "cath.fa", {"cath|4_1_0|1oaiA00/1-90": sequence}), listing, name="cath"
    )
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"p": sequence}))
    warehouse.run("families", hierarchy="cath")
    calls = warehouse.sql("select superfamily, family, closest_domain from family_assignments").rows()
    assert calls == [("1.10.8.10", None, "1oaiA00")]


def test_scop_domains_of_family_0_serve_the_superfamily_only(warehouse, tmp_path):
    random = np.random.default_rng(7)
    globin, other = random_codes(random, 100), spell(random_codes(random, 100))
    automated = spell(mutate(random, globin, 0.5))
    members = {"d1aaaa_ a.1.1.2 (A:)": spell(globin), "d1bbba_ a.1.1.0 (A:)": automated, "d1ccca_ b.2.3.0 (A:)": other}
    warehouse.load("hierarchy", fasta(tmp_path / "astral.fa", members), name="scop")
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"p": automated, "q": other}))
    for method in ("auto", "hybrid"):
        run = warehouse.run("families", hierarchy="scop", method=method)
        calls = "select superfamily, family, closest_domain from family_assignments where run = $run order by protein"
        assert warehouse.sql(calls, run=run).rows() == [("a.1.1", "a.1.1.2", "d1aaaa_"), ("b.2.3", None, "d1ccca_")]
    with pytest.raises(DataError, match="nothing to test"):
        warehouse.evaluate("families", hierarchy="scop")


def test_the_users_own_models_stand_for_a_hierarchy(assigned, small, tmp_path):
    seeds = "select min(member), arg_min(sequence, member) from store.family_references group by lineage order by 1"
    seeds = assigned.sql(seeds).rows()
    hmms = save_hmms(tmp_path / "own.hmm", [build_hmm(f"m{n}", [sequence]) for n, (_, sequence) in enumerate(seeds)])
    listed = write(tmp_path / "seeds.tsv", "model\tseed\n" + "".join(f"m{n}\t{s}\n" for n, (s, _) in enumerate(seeds)))
    assigned.load("hierarchy", small.library, small.classification, listed, name="own", source="own", hmms=hmms)
    run = assigned.run("families", hierarchy="own", method="hybrid")
    calls = "select protein, family from family_assignments where run = $run order by all"
    assert assigned.sql(calls, run=run).rows() == assigned.sql(calls, run=RUN).rows()
    assert value(assigned, "select bool_and(model like 'm%') from family_assignments where run = $run", run=run)


def test_a_plain_library_goes_by_gathering_thresholds(warehouse, tmp_path):
    random = np.random.default_rng(9)
    a, b, c = (random_codes(random, 80) for _ in range(3))
    seeds = {"A": a, "like_A": mutate(random, a, 0.4), "strict_B": b, "C": c}
    hmms = [build_hmm(name, [spell(seed)]) for name, seed in seeds.items()]
    hmms[0].cutoffs.gathering = hmms[1].cutoffs.gathering = (25, 25)
    hmms[2].cutoffs.gathering = (150, 150)
    warehouse.load("hmms", save_hmms(tmp_path / "pfam.hmm", hmms), name="pfam")
    proteins = {"p": spell(a) + spell(b) + spell(c), "q": spell(mutate(random, b, 0.5))}
    warehouse.load("proteome", fasta(tmp_path / "g.faa", proteins))
    warehouse.run("families", hmms="pfam")
    calls = (
        "select protein, (start + stop) // 160, superfamily, family, confidence from family_assignments order by all"
    )
    assert warehouse.sql(calls).rows() == [("p", n, None, name, None) for n, name in enumerate(["A", "strict_B", "C"])]
    assert warehouse.query("architectures").rows() == [("A ~ strict_B ~ C", 3, 1, 1, "p", "A ~ strict_B ~ C")]
    with pytest.raises(UsageError, match="leave out --method"):
        warehouse.run("families", hmms="pfam", method="hybrid")


def test_each_library_resolves_overlaps_as_its_own_tool_does(warehouse, tmp_path):
    random = np.random.default_rng(4)
    seed = random_codes(random, 120)
    seeds = [spell(mutate(random, seed, distance)) for distance in (0, 0.2, 0.3, 0.4)]
    warehouse.load("proteome", fasta(tmp_path / "g.faa", {"twice": spell(seed) * 2, "half": spell(seed)[:60]}))

    def found(name, protein="twice"):
        calls = "select family from family_assignments where run = $run and protein = $protein order by 1"
        return [
            family
            for (family,) in warehouse.sql(calls, run=warehouse.run("families", hmms=name), protein=protein).rows()
        ]

    for n, sequence in enumerate(seeds):
        write(tmp_path / "profiles/prokaryote.hal", "")
        save_hmms(tmp_path / f"profiles/K0000{n}.hmm", [build_hmm(f"K0000{n}", [sequence])])
    with pytest.raises(DataError, match="give ko_list too"):
        warehouse.load("hmms", tmp_path / "profiles")
    thresholds = (
        "knum\tthreshold\tscore_type\nK00000\t400\tdomain\nK00001\t250\tfull\nK00002\t100\tdomain\nK00003\t-\t-\n"
    )
    warehouse.load("hmms", write(tmp_path / "ko_list", thresholds), tmp_path / "profiles")
    assert found("profiles") == ["K00001", "K00002"]

    hmms = [build_hmm(name, [sequence]) for name, sequence in zip(["A", "B", "same", "same"], seeds, strict=True)]
    for n, hmm in enumerate(hmms):
        hmm.accession, hmm.cutoffs.gathering = f"PF0000{n}.7", (25, 25)
    clans = write(tmp_path / "clans.tsv", "PF00000\tCL0001\tc\tA\tx\nPF00001\tCL0001\tc\tB\tx\nPF00002\t\t\tsame\tx\n")
    strict = write(tmp_path / "cutoffs.csv", "model,threshold\nPF00003,900\n")
    warehouse.load("hmms", save_hmms(tmp_path / "pfam.hmm", hmms), clans, strict, name="pfam")
    assert (found("pfam"), found("pfam", "half")) == (["A", "A", "PF00002.7", "PF00002.7"], ["A", "PF00002.7"])
    coverage = "select model_coverage from family_assignments where protein = 'half' and family = 'A'"
    assert value(warehouse, coverage) == pytest.approx(0.5, abs=0.02)


def test_odd_proteins_and_finding_nothing(assigned, tmp_path, caplog):
    odd = {"one": "M", "unknown": "X" * 200, "rare": "MUOBZJ" * 30, "dull": "K" * 5000, "huge": "MKL" * 40_000}
    assigned.load("proteome", fasta(tmp_path / "odd.faa", odd))
    with caplog.at_level(logging.WARNING):
        run = assigned.run("families", hierarchy="domains", genomes="odd")
    assert "Skipping 1 sequence of over 100,000 residues" in caplog.text
    assert assigned.summary(run).rows() == [(5, 0, 0, 0, 0, 0, 0, 0)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--hierarchy is needed: one of domains"),
        ({"hierarchy": "domain"}, "Did you mean domains"),
        ({"hmms": "pfam"}, "famhouse load hmms"),
        ({"hmms": "pfam", "hierarchy": "domains"}, "goes with no --hierarchy"),
        ({"hierarchy": "domains", "weighting": 1}, "--weighting goes with --method hybrid"),
    ],
)
def test_refusals(assigned, options, message):
    with pytest.raises(UsageError, match=message):
        assigned.run("families", **options)


@pytest.mark.parametrize("method", ["auto", "hybrid"])
def test_confidence_falls_with_distance_from_every_member(warehouse, tmp_path, method):
    random = np.random.default_rng(11)
    ancestor = random_codes(random, 200)
    families = {name: mutate(random, ancestor, 0.3) for name in "ab"}
    members = {f"{name}{n}": spell(mutate(random, codes, 0.05)) for name, codes in families.items() for n in range(5)}
    paths = table(tmp_path / "m.tsv", {member: f"s/{member[0]}" for member in members})
    warehouse.load("hierarchy", fasta(tmp_path / "m.faa", members), paths, name="m")
    genome = {f"near{n}": spell(mutate(random, families["a"], 0.2)) for n in range(5)}
    genome |= {f"far{n}": spell(mutate(random, ancestor, 1.0)) for n in range(5)}
    warehouse.load("proteome", fasta(tmp_path / "g.faa", genome))
    warehouse.run("families", hierarchy="m", method=method)
    calls = warehouse.sql("select protein, is_novel, confidence from family_assignments order by 1").df()
    far = calls.protein.str.startswith("far")
    assert far.tolist() == calls.is_novel.tolist() == [True] * 5 + [False] * 5
    assert calls.confidence[far].max() < 0.1 and calls.confidence[~far].min() > 0.7


def test_a_new_genome_does_not_redo_a_library_that_came_from_subgroups(warehouse, kinases, tmp_path):
    members = dict(warehouse.sql("select member, replace(aligned, '-', '') from alignment_rows").rows())
    subgroups = warehouse.run("subgroups", sequences=fasta(tmp_path / "kin.faa", members))
    run = warehouse.run("families", hierarchy=subgroups)
    warehouse.load("proteome", fasta(tmp_path / "late.faa", dict(list(members.items())[:3])))
    assert list(warehouse.update()) == [run]


@pytest.mark.shared
def test_a_dropout_is_no_family_and_its_relatives_get_none(warehouse, tmp_path):
    """Among these lactate and malate dehydrogenases are a quinone oxidoreductase and an FMN-dependent enzyme."""
    warehouse.load("alignment", DATA / "enzymes/ldh_mdh/alignment.afa.xz", name="ldh")
    subgroups = warehouse.run("subgroups", alignment="ldh")
    records = gzip.decompress((DATA / "genomes/prokaryotes/ecoli.faa.gz").read_bytes()).decode().split("\n>")
    chosen = "".join(f">{each}\n" for each in records if re.search(r"GN=(mdh|qorA|lldD)\b", each))
    warehouse.load("proteome", write(tmp_path / "ecoli.faa", chosen))
    warehouse.run("families", hierarchy=subgroups)
    calls = "select gene, is_doubtful, round(confidence) from family_assignments join proteins using (genome, protein)"
    assert sorted(warehouse.sql(calls).rows()) == [("lldD", True, 0), ("mdh", False, 1), ("qorA", True, 0)]
