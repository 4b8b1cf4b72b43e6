"""`load annotations`, and how names and terms resolve."""

import csv
import gzip
import io

import pytest
from Bio.UniProt import GOA
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from famhouse import Warehouse
from famhouse.errors import InputError
from famhouse.formats.annotations.plain import plain_header
from famhouse.formats.files import InputFile
from famhouse.formats.tables import read_rows
from tests.records.samples import counted_files, gaf_row, problems, rows
from tests.support import CASES, DATA, column, expected, value, write

THREE = ">Q0ZZZ1\nMKWLE\n>Q0ZZZ2\nMKWLD\n>Q0ZZZ3\nMKWLF\n"
EGGNOG = """\
## emapper-2.1.12
## command: emapper.py -i x.faa
#query\tseed_ortholog\tevalue\tCOG_category\tDescription\tGOs\tEC\tKEGG_ko\tKEGG_Module\tPFAMs
Q0ZZZ1\t511145.b0002\t0.0\tEG\t"Stray quote\tGO:9000002,GO:9000003\t1.1.1.3\tko:K12524,ko:K00003\tM00016\tACT_7
Q0ZZZ2\t511145.b0003\t1e-50\t-\t-\t-\t-\t-\t-\t-
## 2 queries scanned
"""
SCAN = "Q0ZZZ1\t{}\t5\tPfam\tPF00001\tDemo\t{}\t1.8E-24\tT\t25-03-2019\t"
SCAN += "IPR999001\tDemo\tGO:9000002(InterPro)|GO:9000003\t-\n"


@pytest.fixture
def three(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "demo.faa", THREE))
    return warehouse


def pairs(warehouse, view="annotations"):
    return [list(row) for row in rows(warehouse, f"select protein, term from {view}")]


@pytest.mark.parametrize("step", [1, -1])
def test_stale_terms_resolve_in_any_order_of_loading(warehouse, tmp_path, step):
    loads = [
        ("proteome", write(tmp_path / "demo.faa", THREE)),
        ("ontology", CASES / "obsolete_chain.obo"),
        ("annotations", CASES / "stale_terms.gaf"),
    ]
    for kind, path in loads[::step]:
        warehouse.load(kind, path)
    assert pairs(warehouse) == expected("stale_terms.gaf")["positive"]
    obsolete, unknown = expected("stale_terms.gaf")["unresolved"]
    assert rows(warehouse, "select line, problem, detail from load_problems") == [
        (4, "obsolete GO term, left out", obsolete),
        (5, "unknown GO term, left out", unknown),
    ]
    warehouse.remove(source="ontology:obsolete_chain")
    assert (len(pairs(warehouse)), problems(warehouse)) == (4, [])


def test_not_rows_are_never_positive(three):
    three.load("annotations", CASES / "not_qualifier_22.gaf")
    three.load("ontology", CASES / "obsolete_chain.obo")
    right = expected("not_qualifier_22.gaf")
    assert (pairs(three), pairs(three, "negated_annotations")) == (right["positive"], [["Q0ZZZ2", "GO:9000002"]])
    under = (
        "select count(distinct protein) from annotations join term_ancestors using (term) where ancestor = 'GO:9000001'"
    )
    assert value(three, under) == right["proteins_under_root"]


def test_an_object_resolves_by_identifier_then_column_17_then_a_unique_symbol(warehouse, tmp_path):
    genes = {"P00001": "one", "P00002": "two", "P00003": "three", "P00004": "twin", "P00005": "twin"}
    fasta = "".join(
        f">sp|{id}|X_{id} x OS=E f OX=32644 GN={gene}\nMKW{'L' * int(id[1:])}\n" for id, gene in genes.items()
    )
    stranger = ">AAM00001 pep chromosome:x gene_symbol:alien\nMKWEE\n"
    warehouse.load("proteome", write(tmp_path / "a.faa", fasta), write(tmp_path / "b.faa", stranger))
    gaf = [
        gaf_row("P00001", 1, symbol="three", form="UniProtKB:P00002"),
        gaf_row("S2", 2, symbol="three", form="UniProtKB:P00002"),
        gaf_row("S3", 3, symbol="three"),
        gaf_row("S4", 4, symbol="twin"),
        gaf_row("S5", 5, symbol="three", taxon=9606),
        gaf_row("S6", 6, symbol="alien"),
        gaf_row("S7", 7, form="UniProtKB:P00004"),
        gaf_row("S7", 8, form="UniProtKB:P00005"),
    ]
    warehouse.load("annotations", write(tmp_path / "a.gaf", "".join(gaf)))
    found = rows(warehouse, "select protein[9], term[-1] from annotations")
    assert found == [("1", "1"), ("2", "2"), ("3", "3"), ("4", "7"), ("5", "8")]
    assert rows(warehouse, "select line, detail from load_problems") == [(4, "S4"), (5, "S5"), (6, "S6")]


def test_a_name_in_two_genomes_is_not_guessed(warehouse, tmp_path):
    warehouse.load("proteome", CASES / "shared_ids_a.faa", CASES / "shared_ids_b.faa")
    table = write(tmp_path / "ko.tsv", "protein\tterm\nWP_999000111.1\tK00001\ng1.t1\tK00002\n")
    warehouse.load("annotations", table)
    assert column(warehouse, "select term from annotations") == ["K00001", "K00001"]
    assert problems(warehouse) == [("identifier fits several sequences", "g1.t1")]
    warehouse.load("annotations", table, genome="shared_ids_b", release="2")
    assert column(warehouse, "select genome from annotations") == ["shared_ids_b"] * 2


@pytest.mark.parametrize(("path", "count", "details"), counted_files("gaf"))
def test_gaf_equals_biopython(warehouse, tmp_path, path, count, details):
    with path.open() as file:
        right = [(row["DB_Object_ID"], row["GO_ID"], row["Evidence"]) for row in GOA.gafiterator(file)]
    names = {name for name, _, _ in right}
    assert (len(right), len(names)) == (count, details["proteins"])
    warehouse.load("annotations", path)
    warehouse.load("proteome", write(tmp_path / "a.faa", "".join(f">{name}\nMKW\n" for name in names)))
    assert rows(warehouse, "select protein, term, evidence from annotations") == sorted(set(right))


@pytest.mark.shared
def test_the_shared_interproscan_output(warehouse):
    path = DATA / "go/ecoli_K12_interproscan_2019.tsv.xz"
    warehouse.load("proteome", DATA / "go/ecoli_K12.faa.xz")
    warehouse.load("annotations", path)
    with xopen(path) as file:
        cells = [line.rstrip("\n").split("\t") for line in file]
    matches = {(row[0], row[3], row[4], int(row[6]), int(row[7]), float(row[8])) for row in cells}
    assert set(rows(warehouse, "select protein, source, signature, start, stop, evalue from domain_matches")) == matches
    right = {(row[0], row[11], None) for row in cells if len(row) > 11}
    right |= {(row[0], term, "IEA") for row in cells if len(row) > 11 for term in row[13].split("|") if term}
    assert set(rows(warehouse, "select protein, term, evidence from annotations")) == right
    assert problems(warehouse) == []


@pytest.mark.shared
def test_the_shared_plain_table(warehouse):
    warehouse.load("annotations", DATA / "go/yeast_annotations.tsv.gz")
    warehouse.load("proteome", DATA / "genomes/eukaryotes/saccharomyces.faa.gz")
    with gzip.open(DATA / "go/yeast_annotations.tsv.gz", "rt") as file:
        right = {(*row[:3], row[3] or None) for row in list(csv.reader(file, delimiter="\t"))[1:]}
    found = "select accession, kind, term, evidence from annotations join proteins using (genome, protein)"
    assert set(rows(warehouse, found)) == right


def test_interproscan_of_today(three, tmp_path):
    profile = "Q0ZZZ2\t" + "0" * 32 + "\t5\tProSiteProfiles\tPS1\t-\t1\t5\t12.5\tT\t25-03-2025\t-\t-\t-\t-\n"
    three.load("annotations", write(tmp_path / "scan.tsv", SCAN.format("-", "2\t4") + profile))
    assert rows(three, "select protein, source, signature, start, stop, evalue from domain_matches") == [
        ("Q0ZZZ1", "Pfam", "PF00001", 2, 4, 1.8e-24),
        ("Q0ZZZ2", "ProSiteProfiles", "PS1", 1, 5, None),
    ]
    assert rows(three, "select term, evidence from annotations") == [
        ("GO:9000002", "IEA"),
        ("GO:9000003", "IEA"),
        ("IPR999001", None),
    ]
    assert problems(three) == [("sequence differs from the one that InterProScan read", "Q0ZZZ2")]


def test_eggnog_mapper(three, tmp_path):
    three.load("annotations", write(tmp_path / "x.emapper.annotations", EGGNOG))
    assert rows(three, "select kind, list(term order by term), max(evidence) from annotations group by 1") == [
        ("cog_category", ["E", "G"], None),
        ("ec", ["1.1.1.3"], None),
        ("go", ["GO:9000002", "GO:9000003"], "IEA"),
        ("kegg_module", ["M00016"], None),
        ("ko", ["K00003", "K12524"], None),
        ("pfam", ["ACT_7"], None),
    ]
    assert problems(three) == []


def test_a_spreadsheets_table_is_the_same_content_as_the_clean_one(tmp_path):
    clean = "protein\tkind\tterm\tevidence\n007\tgo\tGO:0000001\tIDA\n007\tgo\tGO:0000002\tIDA\n7\tkeyword\tA, b\t\n"
    saved = "\ufeffMy genes;;;\r\n;;;\r\nProtein ID;Kind;Term;Evidence\r\n"
    saved += '007;GO;"go:0000001; GO_0000002";ida\r\n;;;\r\n7 ;Keyword;A, b;NA'
    warehouse = Warehouse(tmp_path / "w")
    warehouse.load("proteome", write(tmp_path / "a.faa", ">007\nMKW\n>7\nMKE\n"))
    warehouse.load("annotations", write(tmp_path / "a.tsv", clean))
    assert warehouse.load("annotations", write(tmp_path / "a.csv", saved)).unchanged == ["annotations:a"]
    assert pairs(warehouse) == [["007", "GO:0000001"], ["007", "GO:0000002"], ["7", "A, b"]]


@pytest.mark.parametrize("delimiter", "\t,;")
def test_gaf_and_interproscan_as_a_spreadsheet_saves_them(warehouse, tmp_path, delimiter):
    texts = {"gaf": (CASES / "not_qualifier_22.gaf").read_text(), "scan": SCAN.format("-", "2\t4")}
    for name, text in texts.items():
        saved = io.StringIO()
        table = [["Results of 2024", "", ""], [], *(line.split("\t") for line in text.splitlines()), [""] * 15]
        csv.writer(saved, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
        write(tmp_path / f"clean/{name}", text)
        write(tmp_path / f"saved/{name}", saved.getvalue().replace("Demo", "Demo, or; so"))
    warehouse.load("annotations", *(tmp_path / "clean").iterdir())
    assert len(warehouse.load("annotations", *(tmp_path / "saved").iterdir()).unchanged) == 2


CELL = st.text("ab0 ,;\"'é|", min_size=1).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(table=st.lists(st.tuples(CELL, CELL), min_size=1), delimiter=st.sampled_from("\t,;"))
def test_plain_table_round_trip(tmp_path_factory, table, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("Protein", "Term", "Kind"), *((*row, "note") for row in table)])
    file = InputFile.of(write(tmp_path_factory.getbasetemp() / "round.csv", text.getvalue()))
    assert [tuple(cells[:2]) for _, cells in read_rows(file, plain_header(file))] == table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!gaf-version: 2.2\n" + gaf_row("P1", 1) + gaf_row("P1", 2)[:40], "line 3: a row of GAF has 15 or 17 columns"),
        ("!gaf-version: 2.2\n", "line 1: the file holds no annotations"),
        (gaf_row("P1", 1) + gaf_row("", 1), "line 2: this row names no protein"),
        (SCAN.format("-", "2\t4") + SCAN.format("-", "4\t2"), "line 2: columns 7 and 8 are not the start and stop"),
        (SCAN.format("-", "2\t4") + SCAN[:20], "line 2: InterProScan writes 11 columns or more"),
        ("protein\tkind\tterm\na\tgo\t3674\n", "line 2: `3674` is not a GO term"),
        ("protein\tgo\na\t-\n", "line 1: the file holds no annotations"),
        ("protein\tterm\na\tK00001\n\tK00001\n", "line 3: this row names no protein"),
        ("protein\tterm\na\tZinc\n", "line 2: .*add a column `kind`"),
        (">a\nMKW\n", "line 1: this is not GAF, InterProScan"),
        ("<html>", "web page"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("annotations", write(tmp_path / "bad", text))
    assert not list(warehouse.path.glob("data/*/*"))


def test_rows_that_repeat_in_a_file_or_across_a_sources_files_are_one(three, tmp_path):
    first = write(tmp_path / "a.tsv", "protein\tterm\nQ0ZZZ1\tK00001\nQ0ZZZ1 \tko:K00001\n")
    second = write(tmp_path / "b.csv", "protein,ko\nQ0ZZZ1,K00001\nQ0ZZZ2,K00001\n")
    assert three.load("annotations", first, source="one").rows == {"annotations": 1}
    assert three.load("annotations", first, second, source="both").rows == {"annotations": 2}
