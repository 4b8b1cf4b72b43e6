"""`load uniprot`: its four formats, and how entries join proteomes."""

import gzip
import itertools
import json
import re
import textwrap

import pytest
from Bio import SwissProt
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from famhouse import Warehouse
from famhouse.errors import InputError, UsageError
from famhouse.formats import blocks
from famhouse.formats.files import InputFile
from famhouse.formats.uniprot_files import read_entries
from famhouse.lookup import find_protein
from tests.records.samples import FORMATS, RESIDUES, counted_files, flat_entry, go_line, problems, rows
from tests.support import CASES, DATA, column, expected, value, write

UNIPROT = DATA / "uniprot"
XML = (CASES / "unknown_position.xml").read_text()
JSON = {"primaryAccession": "Q0ZZZ1", "sequence": {"value": "MKW"}, "keywords": [{"name": "Zinc"}]}


def entries(path):
    return [row for table in read_entries(InputFile.of(path), 1) for row in table.to_pylist()]


def terms(warehouse, kind):
    return sorted(column(warehouse, "select term from annotations where kind = $kind", kind=kind))


def test_modern_features(warehouse):
    warehouse.load("uniprot", CASES / "modern_features.dat")
    right = expected("modern_features.dat")
    assert rows(warehouse, "select accession, description, taxid, length from proteins") == [
        (right["accession"], right["name"], right["taxon"], right["length"])
    ]
    assert rows(warehouse, "select [term, evidence] from annotations where kind = 'go'") == [tuple(right["go"])]
    assert (terms(warehouse, "interpro"), terms(warehouse, "keyword")) == (right["interpro"], right["keywords"])
    features = rows(warehouse, "select feature, isoform, start, stop from uniprot_features")
    assert (len(features), sum(not row[1] for row in features)) == (right["features"], right["canonical_features"])
    assert features == [
        ("BINDING", None, 12, 12),
        ("DOMAIN", None, 1, 30),
        ("MOD_RES", "Q0ZZZ1-2", 5, 5),
        ("REGION", None, None, 38),
    ]


def test_unknown_position(warehouse):
    warehouse.load("uniprot", CASES / "unknown_position.xml")
    right = expected("unknown_position.xml")
    assert rows(warehouse, "select accession, length from proteins") == [(right["accession"], right["length"])]
    assert (terms(warehouse, "go"), terms(warehouse, "keyword")) == (right["go"], right["keywords"])
    assert value(warehouse, "select [start, stop] from uniprot_features") == right["feature_span"]


def test_secondary_accessions(warehouse, tmp_path):
    warehouse.load("uniprot", CASES / "secondary_accessions.dat")
    right = expected("secondary_accessions.dat")
    assert sorted(column(warehouse, "select accession from proteins")) == right["primary"]
    for secondary, primary in right["lookup"].items():
        holders = "select accession from uniprot_entries where $secondary in secondary_accessions order by 1"
        assert column(warehouse, holders, secondary=secondary) == primary
    warehouse.load("annotations", write(tmp_path / "ec.tsv", "protein\tterm\nQ0ZZY2\t1.1.1.1\nQ0ZZY1\t2.2.2.2\n"))
    assert rows(warehouse, "select protein, term from annotations") == [("Q0ZZZ2", "1.1.1.1")]
    assert problems(warehouse) == [("identifier fits several sequences", "Q0ZZY1")]
    with warehouse.session() as session:
        assert find_protein(session, "DEMB_EXEMP")[1] == "Q0ZZZ3"


@pytest.mark.parametrize(("path", "count", "details"), counted_files("swissprot", "uniprot_xml"))
def test_files_of_other_projects(path, count, details):
    found = entries(path)
    fields = {"residues": "sequence", "go": "go", "interpro": "interpro", "keywords": "keyword", "features": "features"}
    counts = {name: sum(len(entry[field]) for entry in found) for name, field in fields.items()}
    accessions = sum(1 + len(entry["secondary_accessions"]) for entry in found)
    assert len(found) == count
    assert counts | {"first_id": found[0]["accession"], "accessions": accessions} == details


@pytest.mark.shared
@pytest.mark.parametrize("name", ["ecoli_iML1515_2017", "mixed_2025", "two_versions_old", "two_versions_new"])
def test_flat_files_equal_biopython(name):
    with xopen(UNIPROT / f"{name}.dat.xz") as file:
        records = list(SwissProt.parse(file))
    for entry, record in zip(entries(UNIPROT / f"{name}.dat.xz"), records, strict=True):
        assert [entry["accession"], *entry["secondary_accessions"]] == record.accessions
        assert (entry["entry_name"], entry["sequence"]) == (record.entry_name, record.sequence)
        assert (entry["taxid"], entry["lineage"]) == (
            int(record.taxonomy_id[0]),
            "; ".join(record.organism_classification),
        )
        go = [("GO:" + each[1][-7:], each[-1].partition(":")[0]) for each in record.cross_references if each[0] == "GO"]
        assert list(zip(entry["go"], entry["go_evidence"], strict=True)) == go
        assert entry["interpro"] == [each[1] for each in record.cross_references if each[0] == "InterPro"]
        assert entry["ec"] == re.findall(r"EC=([\dn.-]+)", record.description)
        assert f"Full={entry['description']}" in record.description
        assert [feature.split()[0] for feature in entry["features"]] == [feature.type for feature in record.features]
        # Biopython cuts a keyword in two where its evidence tag wraps.
        words = [word.partition(" {")[0] for word in record.keywords]
        assert entry["keyword"] == [word for word in words if not re.search("[:}]", word)]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("flat", "xml", "shared"),
    [
        (UNIPROT / "synechocystis_UP000001425.dat.gz", UNIPROT / "synechocystis_UP000001425.xml.gz", 3502),
        (FORMATS / "swissprot/Q13639.txt", FORMATS / "uniprot_xml/Q13639.xml", 1),
    ],
)
def test_flat_file_and_xml_give_the_same_rows(tmp_path, flat, xml, shared):
    one, other = Warehouse(tmp_path / "flat"), Warehouse(tmp_path / "xml")
    one.load("uniprot", flat, genome="g")
    other.load("uniprot", xml, genome="g")
    both = column(other, "select protein from proteins")
    assert len(both) == shared
    for view in ("proteins", "annotations", "uniprot_entries", "uniprot_features"):
        query = f"from {view} where protein in (select unnest($both))"
        assert rows(one, query, both=both) == rows(other, query, both=both) != []


@pytest.mark.shared
def test_json_old_xml_and_exports(warehouse):
    warehouse.load("uniprot", UNIPROT / "uniprot_rest_2026.json.gz", reference="json")
    warehouse.load("uniprot", UNIPROT / "uniprot_2019.xml.xz", reference="xml")
    assert rows(warehouse, "select reference, count(*) from reference_proteins group by 1") == [
        ("json", 52),
        ("xml", 200),
    ]
    assert value(warehouse, "select bool_and(evidence similar to '[A-Z]{2,3}') from annotations where kind = 'go'")
    assert value(warehouse, "select max(strlen(feature)) from uniprot_features") == len("TRANSMEM")
    with gzip.open(UNIPROT / "uniprot_rest_2026.json.gz") as file:
        references = [each for entry in json.load(file)["results"] for each in entry["uniProtKBCrossReferences"]]
    go = value(warehouse, "select count(*) from annotations where genome = 'json' and kind = 'go'")
    assert go == sum(each["database"] == "GO" for each in references)

    warehouse.load("uniprot", UNIPROT / "uniprot_export_rest.tsv.xz", genome="yeast")
    assert rows(warehouse, "select genome, proteins from genomes") == [("yeast", 300)]
    assert column(warehouse, "select term from annotations where protein = 'P39714'") == ["1.1.1.4"]
    legacy = warehouse.load("uniprot", UNIPROT / "uniprot_export_legacy.tsv.xz")
    assert legacy.problems == {"entry has no sequence and no loaded protein": 300}


def test_an_export_without_sequences_annotates_what_is_loaded(warehouse, tmp_path):
    table = (
        "Entry,Protein names,Gene ontology (GO),Keywords,Gene names  (primary ),Organism ID,InterPro\n"
        "Q0ZZZ1,Kinase (EC 2.7.1.-) (K1),binding [GO:9000002]; x [GO:9000003],Zinc;Iron,dmo,32644,IPR999001;\n"
        "Q0ZZZ9,Other,,,,32644,\n"
    )
    warehouse.load("uniprot", write(tmp_path / "export.csv", table))
    warehouse.load("proteome", CASES / "isoforms.faa")
    found = column(warehouse, "select term from annotations where protein = 'sp|Q0ZZZ1|DEMO_EXEMP' order by 1")
    assert found == ["2.7.1.-", "GO:9000002", "GO:9000003", "IPR999001", "Iron", "Zinc"]
    assert rows(warehouse, "select gene, description, taxid from uniprot_entries") == [("dmo", "Kinase", 32644)]
    assert problems(warehouse) == [("entry has no sequence and no loaded protein", "Q0ZZZ9")]


WORDS = st.lists(st.from_regex(r"[A-Z][a-z/-]{1,8}[a-z]( [a-z]{2,8})?", fullmatch=True), max_size=8)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    given_entries=st.lists(
        st.tuples(st.text(RESIDUES, min_size=1, max_size=130), WORDS, st.lists(st.integers(1, 99), max_size=3)),
        min_size=1,
        max_size=5,
    ),
    width=st.integers(20, 75),
    ending=st.sampled_from(["\n", "\r\n", "\r", "  \n"]),
    block=st.integers(1, 2000),
)
def test_flat_file_xml_and_json_round_trip(tmp_path_factory, given_entries, width, ending, block):
    flat, xml, results = [], [], []
    for number, (sequence, keywords, go) in enumerate(given_entries):
        tagged = "; ".join(f"{word} {{ECO:0000256|A:B, ECO:0000256|C:D}}" for word in keywords) + "."
        wrapped = textwrap.wrap(tagged, width, break_long_words=False, break_on_hyphens=False)
        lines = [*map(go_line, go), *(f"KW   {line}" for line in wrapped if keywords)]
        flat.append(flat_entry(f"P{number:05d}", sequence, lines=lines))
        xml.append(f"<entry><accession>P{number:05d}</accession>\n<sequence>{sequence}</sequence>")
        xml += [f"<keyword>{word}</keyword>" for word in keywords]
        xml += [*(f'<dbReference type="GO" id="GO:{term:07d}"/>' for term in go), "</entry>"]
        results.append(
            {
                "primaryAccession": f"P{number:05d}",
                "sequence": {"value": sequence},
                "keywords": [{"name": word} for word in keywords],
                "uniProtKBCrossReferences": [{"database": "GO", "id": f"GO:{term:07d}"} for term in go],
            }
        )
    for text in ("".join(flat), f"<uniprot>{''.join(xml)}</uniprot>", json.dumps({"results": results}, indent=1)):
        path = write(tmp_path_factory.getbasetemp() / "round", "\ufeff" + text.replace("\n", ending))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blocks, "BLOCK", block)
            found = entries(path)
        assert [(e["sequence"], e["keyword"], [int(term[3:]) for term in e["go"]]) for e in found] == given_entries
        assert text.split("\n")[found[-1]["line"] - 1].strip().startswith(("ID  ", "{")) or "<entry>" in text


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(JSON),
        json.dumps([JSON]),
        json.dumps({"results": []}) + "\n" + json.dumps({"results": [JSON]}),
        json.dumps({"results": [{"from": "x", "to": JSON}], "failedIds": ["y"]}),
    ],
)
def test_every_wrapping_of_json(tmp_path, text):
    assert [entry["keyword"] for entry in entries(write(tmp_path / "a.json", text))] == [["Zinc"]]


ONE = flat_entry("P00001", "MKWLE")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE + ONE[:-8], "line 9: this entry has no closing `//`: the file is cut short"),
        (ONE[:-3] + ONE, "line 1: this entry has no closing"),
        (ONE + "Error encountered when streaming data.\n", "line 9: this line is outside any entry"),
        (ONE + ONE.replace("MKWLE", "MKW"), "line 9: the sequence is not as long"),
        (ONE.replace("AC   P00001;\n", ""), "line 1: this entry has no accession"),
        (ONE.replace("5 AA.", "5 BP."), "nucleotide record of EMBL"),
        (ONE + ONE, "line 9: P00001 is the name of two proteins"),
        (ONE + flat_entry("P00002", "MKE", organism=("Homo sapiens", 9606)), "2 species.*--reference NAME"),
        (XML[:-80], "line 11: the XML is cut short"),
        (XML.replace("</uniprot>", ""), "the XML is cut short"),
        (XML.replace("</keyword>", "</key>"), "line 9: this is not well-formed XML"),
        ('<uniprot xmlns="http://uniprot.org/uniprot">\n</uniprot>', "holds no proteins"),
        (json.dumps({"results": [JSON, JSON]})[:-20], "the JSON is cut short"),
        (json.dumps({"results": [JSON]})[:-2], "the JSON is cut short"),
        ('{"url": "x", "messages": ["Invalid request"]}', "not an entry of UniProtKB"),
        (json.dumps(JSON | {"secondaryAccessions": 5}), "not as UniProt writes it"),
        ("Entry\tLength\tSequence\nP00001\t9\tMKW", "line 2: the sequence has 3 residues, not 9"),
        ("Entry\tSequence\nP00001\tMKW\nTotal\t\n", "line 3: `Total` is not a UniProt accession"),
        (">a\nMKW\n", "this is FASTA: load it with `load proteome`"),
        ("<html><body>502</body></html>", "web page"),
        ("format-version: 1.2\n", "this is not UniProt's flat file"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("uniprot", write(tmp_path / "bad", text))
    assert not list(warehouse.path.glob("data/*/*"))


@pytest.fixture
def proteome(tmp_path):
    """FASTA and records that share three proteins, and have one more each."""
    sequences = {"P00001": "MKWLE", "P00002": "MKWLD", "P00003": "MKWLF", "P00004": "MKWLH", "P00005": "MKWLI"}
    fasta = "".join(f">sp|{id}|{id}_EXEMP\n{sequence}\n" for id, sequence in list(sequences.items())[:4])
    flat = "".join(
        flat_entry(id, sequence, lines=[go_line(int(id[1:]))]) for id, sequence in list(sequences.items())[1:]
    )
    return write(tmp_path / "demo.faa", fasta), write(tmp_path / "UP1.dat", flat)


def contents(warehouse):
    return [rows(warehouse, f"from {view}") for view in ("proteins", "annotations", "uniprot_entries")] + [
        rows(warehouse, "select genome, proteins, taxid from genomes")
    ]


def test_fasta_and_records_give_each_protein_once_whatever_the_history(tmp_path, proteome):
    loads = list(zip(["proteome", "uniprot"], proteome, strict=True))
    together = []
    for number, (first, second) in enumerate(itertools.permutations(loads)):
        warehouse = Warehouse(tmp_path / str(number))
        warehouse.load(*first)
        alone = contents(warehouse)
        added = warehouse.load(*second).sources[0]
        together.append(contents(warehouse))
        assert warehouse.load("uniprot", proteome[1]).sources == []
        warehouse.remove(source=added)
        assert contents(warehouse) == alone
    assert together[0] == together[1]
    proteins, annotations, _, genomes = together[0]
    assert sorted(row[2] for row in proteins) == [f"P0000{number}" for number in range(1, 6)]
    assert (len(annotations), genomes) == (4, [("demo", 5, 32644)])


def test_replacing_either_side_equals_a_fresh_build(tmp_path, proteome):
    fasta = write(tmp_path / "new/demo.faa", proteome[0].read_text().replace("P00002", "P00005").replace("LF", "LW"))
    flat = write(tmp_path / "new/UP1.dat", proteome[1].read_text().replace("P00004", "P00006"))
    updated, fresh = Warehouse(tmp_path / "updated"), Warehouse(tmp_path / "fresh")
    for warehouse, files, release in [
        (updated, proteome, None),
        (updated, (fasta, flat), "2"),
        (fresh, (fasta, flat), "2"),
    ]:
        warehouse.load("proteome", files[0], release=release)
        warehouse.load("uniprot", files[1], release=release)
    assert contents(updated) == contents(fresh)
    assert value(updated, "select count(*) from proteins") == 6
    updated.remove(genome="demo")
    assert contents(updated) == [[], [], [], []]


def test_records_join_another_databases_proteome_by_reference_locus_or_sequence(warehouse, tmp_path):
    fasta = ">NP_000001.1\nMKWLA\n>b0002\nMKWLC\n>g3\nMKWLF\n>sp|Q00004|OLD\nMKWLG\n>sp|Q00005|TWIN\nMKWLI\n"
    flat = [
        flat_entry("P00001", "MKWLE", lines=["DR   RefSeq; NP_000001.1; NC_1.1."]),
        flat_entry("P00002", "MKWLD", lines=["GN   OrderedLocusNames=b0002 {ECO:0000313}, JW0001;"]),
        flat_entry("P00003", "MKWLF"),
        flat_entry("P00004", "MKWLH", lines=["AC   Q00004;"]),
        flat_entry("P00005", "MKWLI"),
    ]
    warehouse.load("uniprot", write(tmp_path / "a.dat", "".join(flat)), genome="g")
    warehouse.load("proteome", write(tmp_path / "a.faa", fasta), genome="g")
    joined = column(warehouse, "select protein from uniprot_entries order by accession")
    assert joined == ["NP_000001.1", "b0002", "g3", "sp|Q00004|OLD", "P00005"]
    assert value(warehouse, "select proteins from genomes") == 6


def test_a_reference_is_whole_and_annotates_genomes_too(warehouse, proteome):
    warehouse.load("proteome", proteome[0])
    warehouse.load("uniprot", proteome[1], reference="known")
    assert rows(warehouse, "select genome, proteins from genomes") == [("demo", 4)]
    assert rows(warehouse, "select genome, count(*) from annotations group by 1") == [("demo", 3), ("known", 4)]
    with pytest.raises(UsageError, match="both a genome and a reference"):
        warehouse.load("uniprot", proteome[1], reference="demo")


def test_two_sources_of_one_entry_give_one_protein(warehouse, proteome):
    for source in ("a", "b"):
        warehouse.load("uniprot", proteome[1], genome="g", source=source)
    assert rows(warehouse, "select source, count(*) from annotations group by 1") == [
        ("uniprot:a", 4),
        ("uniprot:b", 4),
    ]
    assert value(warehouse, "select count(*) from proteins") == 4
    warehouse.remove(source="uniprot:a")
    assert value(warehouse, "select count(*) from proteins") == 4


def test_split_records_join_their_proteomes(warehouse, tmp_path, proteome):
    human = flat_entry("P00009", "MKE", organism=("Homo sapiens (Human)", 9606))
    warehouse.load("uniprot", write(tmp_path / "mixed.dat", proteome[1].read_text() + human), split=True)
    warehouse.load("proteome", proteome[0])
    assert rows(warehouse, "select genome, proteins from genomes") == [("Homo_sapiens", 1), ("demo", 5)]
