"""A new release replaces the old, deletions included, and stores little more than what changed."""

import gzip
import re
from collections import Counter

import pytest
from Bio import SwissProt
from xopen import xopen

from famhouse.errors import UsageError
from tests.records.samples import flat_entry, gaf_row, rows, stored_bytes
from tests.support import CASES, DATA, column, value, write

TRIPLES = (
    "select accession, term, evidence from annotations join store.proteins using (genome, protein) where kind = 'go'"
)


def changes(warehouse, old, subject):
    return {change: count for what, change, count in warehouse.diff(old).rows() if what == subject}


@pytest.mark.parametrize(
    ("kind", "text", "option"),
    [
        ("proteome", ">g1\nMKW\n>g2\nMKE\n", "--genome"),
        ("proteome", ">NP_000001.1\nMKW\n", "--genome"),
        ("uniprot", flat_entry("P00001", "MKW"), "--source"),
        ("annotations", gaf_row("P00001", 1), "--source"),
        ("ontology", (CASES / "obsolete_chain.obo").read_text(), "--source"),
    ],
)
def test_a_release_under_a_new_file_name_asks_what_it_is(warehouse, tmp_path, kind, text, option):
    warehouse.load(kind, write(tmp_path / "old", text))
    newer = write(tmp_path / "new", text.replace("NP_000001.1", "NP_000001.2"))
    for release in (None, "2"):
        with pytest.raises(UsageError, match=f"another release of {kind}:old.* {option} old --release LABEL"):
            warehouse.load(kind, newer, release=release)
    warehouse.load(kind, newer, source="old", release="2")
    assert rows(warehouse, "select name, release from sources") == [("old", "2")]


def test_records_for_a_genome_that_has_them_under_another_name_ask_too(warehouse, tmp_path):
    records = write(tmp_path / "UP1.dat", flat_entry("P00001", "MKW"))
    warehouse.load("proteome", write(tmp_path / "g.faa", ">P00001\nMKW\n"))
    warehouse.load("uniprot", records)
    with pytest.raises(UsageError, match="another release of uniprot:UP1"):
        warehouse.load("uniprot", records, genome="g", release="2")
    assert warehouse.load("uniprot", records, reference="known").sources == ["uniprot:known"]


def test_strains_that_share_proteins_are_not_releases(warehouse, tmp_path):
    for strain in "ab":
        warehouse.load("proteome", write(tmp_path / f"{strain}.faa", ">WP_000000001.1\nMKW\n"))
    assert value(warehouse, "select count(*) from genomes") == 2


def test_the_spelling_of_the_default_qualifier_is_no_difference(warehouse, tmp_path):
    older = "!gaf-version: 2.1\n" + gaf_row("P1", 1, qualifier="") + gaf_row("P1", 2, qualifier="NOT")
    newer = "!gaf-version: 2.2\n!\n" + gaf_row("P1", 2, qualifier="NOT|enables") + gaf_row("P1", 1)
    warehouse.load("annotations", write(tmp_path / "a.gaf", older))
    assert warehouse.load("annotations", write(tmp_path / "a.gaf", newer)).unchanged == ["annotations:a"]


def test_annotations_follow_a_renamed_protein(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">sp|P00001|A_X\nMKW\n>sp|P00002|B_X\nMKE\n"), release="1")
    warehouse.load("annotations", write(tmp_path / "ko.tsv", "protein\tterm\nsp|P00001|A_X\tK00001\n"))
    warehouse.load("proteome", write(tmp_path / "a.faa", ">sp|P00001|C_X\nMKWW\n>sp|P00002|A_X\nMKE\n"), release="2")
    assert column(warehouse, "select protein from annotations") == ["sp|P00001|C_X"]
    assert changes(warehouse, "1", "annotation") == {}


@pytest.mark.shared
def test_the_two_releases_of_e_coli(warehouse):
    warehouse.load("proteome", DATA / "genomes/prokaryotes/ecoli.faa.gz", release="old")
    before, size = rows(warehouse, "from proteins"), stored_bytes(warehouse)
    later = DATA / "genomes/releases/ecoli_uniprot_later.faa.gz"
    with pytest.raises(UsageError, match="--genome ecoli --release LABEL"):
        warehouse.load("proteome", later)
    warehouse.load("proteome", later, genome="ecoli", release="new")
    assert value(warehouse, "select count(*) from proteins") == len(before) + 13 - 3
    assert {13, 3, 15, 42} <= set(changes(warehouse, "old", "protein").values())
    assert rows(warehouse, "from proteins", at="old") == before
    assert stored_bytes(warehouse) < 1.1 * size


@pytest.mark.shared
def test_two_styles_of_refseq_are_releases_of_one_genome(warehouse):
    warehouse.load("proteome", DATA / "genomes/releases/ecoli_refseq_gi_era.faa.gz")
    with pytest.raises(UsageError, match="another release of proteome:ecoli_refseq_gi_era"):
        warehouse.load("proteome", DATA / "genomes/releases/ecoli_refseq_recent.faa.gz")


def assert_replaces(warehouse, load, paths, read):
    """Each release holds just what its file says, and `diff` gives the difference of the two."""
    old, new = map(read, paths)
    for path, label, right in zip(paths, ["old", "new"], [old, new], strict=True):
        load(path, label)
        assert set(rows(warehouse, TRIPLES)) == right
    assert set(rows(warehouse, TRIPLES, at="old")) == old
    assert changes(warehouse, "old", "annotation")
    return old, new


@pytest.mark.shared
def test_the_two_releases_of_sgd(warehouse):
    warehouse.load("proteome", DATA / "genomes/eukaryotes/saccharomyces.faa.gz")
    with gzip.open(DATA / "genomes/eukaryotes/saccharomyces.faa.gz", "rt") as file:
        genes = dict(re.findall(r">\w+\|(\w+)\|(?:.* GN=(.*?) PE=)?", file.read()))
    uses = Counter(genes.values())
    by_symbol = {gene: accession for accession, gene in genes.items() if uses[gene] == 1}

    def read(path):
        with gzip.open(path, "rt") as file:
            cells = [line.rstrip("\n").split("\t") for line in file if not line.startswith("!")]
        forms = {row[1]: row[16][10:] for row in cells if row[16][10:] in genes}
        named = [(row[1] if row[1] in genes else forms.get(row[1]) or by_symbol.get(row[2]), row) for row in cells]
        return {(accession, row[4], row[6]) for accession, row in named if accession and "NOT" not in row[3]}

    sizes = []

    def load(path, label):
        warehouse.load("annotations", path, source="sgd", release=label)
        sizes.append(stored_bytes(warehouse, "annotations"))

    paths = [DATA / f"go/yeast_sgd_{date}.gaf.gz" for date in ("2020-02", "2021-11")]
    old, new = assert_replaces(warehouse, load, paths, read)
    assert changes(warehouse, "old", "annotation") == {"added": len(new - old), "removed": len(old - new)}
    assert sizes[1] - sizes[0] < 2 * len(old ^ new) / len(old) * sizes[0]


@pytest.mark.shared
def test_the_two_versions_of_uniprot_entries(warehouse):
    def read(path):
        with xopen(path) as file:
            references = [(each.accessions[0], x) for each in SwissProt.parse(file) for x in each.cross_references]
        return {(accession, "GO:" + x[1][-7:], x[3].partition(":")[0]) for accession, x in references if x[0] == "GO"}

    def load(path, label):
        warehouse.load("uniprot", path, reference="known", release=label)

    old, new = assert_replaces(
        warehouse, load, [DATA / f"uniprot/two_versions_{v}.dat.xz" for v in ("old", "new")], read
    )
    found = warehouse.diff("old", rows=True).df().query("subject == 'annotation' and item.str.contains('GO:')")
    assert found["change"].value_counts().to_dict() == {"added": len(new - old), "removed": len(old - new)}
