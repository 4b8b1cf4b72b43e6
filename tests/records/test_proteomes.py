"""`load proteome`: FASTA, GenBank and folders."""

import gzip
import textwrap
import zipfile

import pytest
from Bio import SeqIO
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats import fasta
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.forms import Forms, form_of, read_proteome
from famhouse.formats.proteomes.headers import parse_header
from tests.records.samples import RESIDUES, counted_files, problems, rows
from tests.support import CASES, DATA, column, expected, value, write

GENBANK = """\
LOCUS       contig1                  90 bp    DNA     linear   BCT 01-JAN-2024
SOURCE      Exemplum fictum
  ORGANISM  Exemplum fictum
FEATURES             Location/Qualifiers
     source          1..90
                     /db_xref="taxon:32644"
     gene            1..30
                     /gene="notThis"
     CDS             join(1..9,
                     13..30)
                     /gene="dmoA"
                     /locus_tag="EX_1"
                     /product="the ""demo"" protein with a name that
                     wraps"
                     /protein_id="WP_000000001.1"
                     /translation="MKWLE
                     DHRTY"
     CDS             31..60
                     /locus_tag="EX_2"
                     /pseudo
     CDS             complement(61..90)
                     /locus_tag="EX_3"
                     /translation="MPLIQEDKFW"
     CDS             1..30
                     /locus_tag="EX_4"
                     /protein_id="WP_000000001.1"
                     /translation="MKWLEDHRTY"
ORIGIN
        1 atgaaatggc
//
"""


def records(path):
    file = InputFile.of(path)
    forms = Forms(genbank=file) if form_of(file) == "genbank" else Forms(proteins=file)
    return [protein._asdict() for protein in read_proteome(forms, None, print)]


def test_the_odd_proteomes_give_their_expected_proteins(warehouse):
    cases = ["stop_star", "dna_like_first", "rare_residues", "shared_ids_a", "shared_ids_b", "windows_bom"]
    cases += ["very_long", "isoforms", "hit_targets", "long_names"]
    warehouse.load("proteome", *(CASES / f"{case}.faa" for case in cases))
    for case in cases:
        right = expected(f"{case}.faa")
        found = dict(rows(warehouse, "select protein, sequence from proteins where genome = $case", case=case))
        assert len(found) == right["records"]
        assert found == right.get("sequences", found)
        assert all(len(found[name]) == length for name, length in right.get("lengths", {}).items())
        flagged = column(warehouse, "select detail from load_problems where source = 'proteome:' || $case", case=case)
        assert flagged == right.get("flagged", [])
    isoforms = column(warehouse, "select accession from proteins where genome = 'isoforms'")
    assert sorted(isoforms) == sorted(expected("isoforms.faa")["accessions"])
    together = "select count(*), count(distinct sequence) from proteins where genome like 'shared%'"
    assert rows(warehouse, together) == [tuple(expected("shared_ids_b.faa")["together"].values())]


@pytest.mark.parametrize(
    ("header", "parsed"),
    [
        (
            "sp|Q8IAY6|SODF_PLAF7 Dismutase [Fe] OS=Plasmodium falciparum (isolate 3D7) OX=36329 GN=SODB PE=1 SV=1",
            ("Q8IAY6", "SODB", "Dismutase [Fe]", 36329, "Plasmodium falciparum (isolate 3D7)", None),
        ),
        (
            "A0A385XJN2 A0A385XJN2_ECOLI Unknown OS=E coli GN=a b",
            ("A0A385XJN2", "a b", "Unknown", None, "E coli", None),
        ),
        ("UniRef90_P0A9X9 CspA n=5 Tax=Bacteria TaxID=2 RepID=X_Y", ("P0A9X9", None, "CspA", 2, "Bacteria", None)),
        (
            "gi|1|ref|NP_414646.1| GMP reductase [Homo sapiens]",
            ("NP_414646.1", None, "GMP reductase", None, "Homo sapiens", None),
        ),
        (
            "WP_011000010.1 MULTISPECIES: x [Bacillus cereus group]",
            ("WP_011000010.1", None, "MULTISPECIES: x", None, None, None),
        ),
        ("WP_1.1 toxin [[Clostridium] scindens]", ("WP_1.1", None, "toxin", None, "[Clostridium] scindens", None)),
        ("g1 reductase [acyl-carrier protein]", (None, None, "reductase [acyl-carrier protein]", None, None, None)),
        ("g1 dismutase [Fe]", (None, None, "dismutase [Fe]", None, None, None)),
        (
            "lcl|x_prot_1 [gene=thrL] [locus_tag=b1] [protein=a [b] c] [protein_id=NP_1.1]",
            ("NP_1.1", "thrL", "a [b] c", None, None, "b1"),
        ),
        (
            "AAM23417 pep chromosome:x gene:TTE0113 gene_symbol:KsgA description:Methylase [Source:x]",
            ("AAM23417", "KsgA", "Methylase", None, None, "TTE0113"),
        ),
        (
            "fig|1.3.peg.1|AX_1| protease   [Listeria ivanovii | 1457190.3]",
            (None, None, "protease", 1457190, "Listeria ivanovii", None),
        ),
        (
            'YAL001C TFC3 SGDID:S000000001, Chr I, Verified ORF, "Subunit"',
            (None, "TFC3", "Subunit", None, None, "S000000001"),
        ),
        (
            "PA0101 NP_248791.1 hypothetical [Pseudomonas aeruginosa]",
            ("NP_248791.1", None, "hypothetical", None, "Pseudomonas aeruginosa", None),
        ),
        ("HVO_0099A [D4GYU5] conserved protein", ("D4GYU5", None, "conserved protein", None, None, None)),
        ("NC_000915.1_100 # 109025 # 110719 # -1 # ID=1_100;partial=00", (None,) * 6),
        ("007", (None,) * 6),
    ],
)
def test_headers(header, parsed):
    name, _, rest = header.partition(" ")
    protein = parse_header(1, name, rest, "M")
    assert (*protein[3:8], protein.locus_tag or protein.aliases) == parsed


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    proteins=st.lists(st.tuples(st.text("ab|_.0é>", min_size=1), st.text(RESIDUES, max_size=90)), min_size=1),
    width=st.integers(1, 80),
    ending=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    chunk=st.integers(1, 200),
)
def test_fasta_round_trip(tmp_path_factory, proteins, width, ending, chunk):
    lines = [line for name, sequence in proteins for line in [f">{name} x", *textwrap.wrap(sequence, width)]]
    path = write(tmp_path_factory.getbasetemp() / "round.faa", ending.join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fasta, "CHUNK", chunk)
        assert [(record["protein"], record["sequence"]) for record in records(path)] == proteins


@pytest.mark.parametrize(("path", "count", "details"), counted_files("fasta"))
def test_fasta_of_other_projects(path, count, details):
    found = records(path)
    assert (len(found), sum(len(record["sequence"]) for record in found)) == (count, details["residues"])
    assert found[0]["protein"] == details["first_id"]


@pytest.mark.parametrize(("path", "count", "details"), counted_files("genbank"))
def test_genbank_equals_biopython(path, count, details):
    features = [feature.qualifiers for record in SeqIO.parse(path, "genbank") for feature in record.features]
    right = [
        tuple(tags.get(name, [None])[0] for name in ("protein_id", "gene", "product", "translation"))
        for tags in features
        if "translation" in tags
    ]
    assert len(right) == details["translations"]
    assert [(r["protein"], r["gene"], r["description"], r["sequence"]) for r in records(path)] == right


@pytest.mark.shared
def test_the_shared_proteomes_equal_biopython(warehouse):
    warehouse.load("proteome", DATA / "genomes/prokaryotes")
    warehouse.load("genomes", DATA / "genomes/prokaryotes.tsv")
    assert rows(warehouse, "select count(*), sum(proteins), count(distinct phylum) from genomes") == [(32, 120_950, 9)]
    for genome in ("aerococcus", "caldanaerobacter", "ecoli", "haloferax", "helicobacter", "listeria", "shewanella"):
        with xopen(DATA / f"genomes/prokaryotes/{genome}.faa.gz") as file:
            right = {each.id: str(each.seq).rstrip("*").replace("*", "X") for each in SeqIO.parse(file, "fasta")}
        assert dict(rows(warehouse, "select protein, sequence from proteins where genome = $g", g=genome)) == right
    bare = "select genome from proteins group by genome having count(accession) < 0.9 * count(*) order by 1"
    assert column(warehouse, bare) == ["helicobacter", "listeria"]


def test_genbank_gives_each_translation_once(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "demo.gbk", GENBANK))
    assert rows(warehouse, "select protein, accession, gene, description, sequence from proteins") == [
        ("EX_3", None, None, None, "MPLIQEDKFW"),
        ("WP_000000001.1", "WP_000000001.1", "dmoA", 'the "demo" protein with a name that wraps', "MKWLEDHRTY"),
    ]
    assert rows(warehouse, "select genome, taxid, species from genomes") == [("demo", 32644, "Exemplum fictum")]
    warehouse.load("annotations", write(tmp_path / "ec.tsv", "protein\tterm\nEX_1\t1.1.1.1\n"))
    assert column(warehouse, "select protein from annotations") == ["WP_000000001.1"]


def test_a_folder_gives_one_genome_for_each_assembly(warehouse, tmp_path):
    data = tmp_path / "download/ncbi_dataset/data"
    write(data / "GCF_1.1/protein.faa", ">a\nMKWLE\n")
    write(data / "GCF_1.1/genomic.gbff", GENBANK)
    write(data / "GCF_1.1/cds_from_genomic.fna", ">a\nATGAAA\n")
    write(data / "GCF_2.1/genomic.gbff", GENBANK)
    write(data / "._junk.faa", "junk")
    write(data / "other.v2.faa", ">a\nMKWLE\n")
    warehouse.load("proteome", tmp_path / "download")
    assert rows(warehouse, "select genome, proteins from genomes") == [("GCF_1.1", 1), ("GCF_2.1", 2), ("other.v2", 1)]
    with pytest.raises(InputError, match=r"no file in this folder ends in \.faa"):
        warehouse.load("proteome", write(tmp_path / "empty/notes.txt", "x").parent)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("<!DOCTYPE html>\n<html>404", "line 1: this is a web page"),
        ("\nprotein\tterm\n", "line 2: this is not FASTA"),
        ("ID   X_Y  Reviewed;\n", "use `load uniprot`"),
        (">a\nATGAAACCCGGGTTTAAACCCGGGTAA\n", "line 1: these are nucleotide sequences"),
        (">a\nMKW\n>b\nMK1W\n", "line 3: the sequence of b holds `1`"),
        (">a\n>b\n", "line 1: the file holds no sequences"),
        ((CASES / "duplicate_within.faa").read_text(), "line 5: locus7 is the name of two .* at line 1"),
        (GENBANK + GENBANK[:500], "line 31: this record has no closing `//`"),
        (GENBANK.replace("/translation", "/note").replace("1 atgaaatggc", ""), "no CDS has a /translation"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        warehouse.load("proteome", CASES / "stop_star.faa", write(tmp_path / "bad.faa", text))
    assert str(refusal.value).startswith(str(tmp_path / "bad.faa"))
    assert not list(warehouse.path.glob("data/*/*"))


def test_a_cut_download_and_an_archive_are_refused(warehouse, tmp_path):
    (tmp_path / "cut.faa.gz").write_bytes(gzip.compress((CASES / "very_long.faa").read_bytes())[:-20])
    with pytest.raises(InputError, match="cut short or damaged"):
        warehouse.load("proteome", tmp_path / "cut.faa.gz")
    with zipfile.ZipFile(tmp_path / "ncbi_dataset.zip", "w") as archive:
        archive.writestr("protein.faa", ">a\nMKW\n")
    with pytest.raises(InputError, match="unpack it"):
        warehouse.load("proteome", tmp_path / "ncbi_dataset.zip")


def test_many_organisms_are_a_reference_or_are_split(warehouse, tmp_path):
    organisms = ["Homo sapiens OX=9606", "Mus musculus OX=10090", "Mus musculus OX=10091"]
    mixed = write(tmp_path / "m.faa", "".join(f">sp|P0000{i}|X x OS={o}\nMKWLE\n" for i, o in enumerate(organisms)))
    for options in ({}, {"genome": "g"}):
        with pytest.raises(InputError, match=r"line 1: these are proteins of 2 species.*--reference NAME.*--split"):
            warehouse.load("proteome", mixed, **options)
    warehouse.load("proteome", mixed, split=True)
    warehouse.load("proteome", mixed, reference="all")
    assert rows(warehouse, "select genome, taxid from genomes") == [
        ("Homo_sapiens", 9606),
        ("Mus_musculus_10090", 10090),
        ("Mus_musculus_10091", 10091),
    ]
    assert value(warehouse, "select count(*) from reference_proteins") == 3
    with pytest.raises(InputError, match="line 1: end_stop names no organism"):
        warehouse.load("proteome", CASES / "stop_star.faa", split=True)


def test_strains_and_borrowed_headers_are_one_genome(warehouse, tmp_path):
    strains = ">sp|P00001|X x OS=Escherichia coli OX=562\nMKW\n>sp|P00002|Y y OS=Escherichia coli (K12) OX=83333\nMKE\n"
    borrowed = ">bin1_1 kinase [Homo sapiens]\nMKW\n>bin1_2 ligase [Mus musculus]\nMKE\n"
    warehouse.load("proteome", write(tmp_path / "a.faa", strains), write(tmp_path / "b.faa", borrowed))
    assert rows(warehouse, "select genome, proteins, species from genomes") == [
        ("a", 2, "Escherichia coli"),
        ("b", 2, None),
    ]


def test_a_genome_has_one_proteome_and_is_no_reference(warehouse, tmp_path):
    first, second = write(tmp_path / "a.faa", ">a\nMKW\n"), write(tmp_path / "b.faa", ">b\nMKE\n")
    with pytest.raises(UsageError, match="only one of --genome, --reference and --split"):
        warehouse.load("proteome", first, genome="g", reference="r")
    warehouse.load("proteome", first, genome="g", source="ncbi")
    with pytest.raises(UsageError, match=r"g already has its proteins from the source ncbi.*--source ncbi --release"):
        warehouse.load("proteome", second, genome="g")
    with pytest.raises(UsageError, match="g would be both a genome and a reference"):
        warehouse.load("proteome", second, reference="g")
    with pytest.raises(DataError, match="add --release LABEL"):
        warehouse.load("proteome", second, source="ncbi")
    warehouse.load("proteome", second, source="ncbi", release="2")
    assert rows(warehouse, "select genome, protein from proteins") == [("g", "b")]
    assert problems(warehouse) == []
