"""GFF3, the positions of genes, and folders as pipelines leave them."""

import logging
import re
from itertools import pairwise

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from famhouse.errors import InputError
from famhouse.formats.files import InputFile
from famhouse.formats.proteomes import headers
from famhouse.formats.proteomes.forms import Forms, read_proteome
from famhouse.formats.proteomes.headers import parse_header
from tests.records.samples import rows
from tests.records.test_proteomes import GENBANK
from tests.support import DATA, column, write

ANNOTATED = DATA / "annotated"
# MKWLE* on the forward strand, from a GTG, and MPFY* on the reverse.
DNA = "GTGAAATGGCTGGAATAA" + "CC" + str(Seq("ATGCCGTTTTATTAA").reverse_complement())
PROKKA = [
    ("CDS", 1, 18, "+", 0, "ID=S_1;locus_tag=S_1;gene=dmoA;product=demo%2C 5%3B;eC_number=1.1.1.1;db_xref=COG:COG0001"),
    ("CDS", 21, 35, "-", 0, "ID=S_2;locus_tag=S_2;Dbxref=SO:0001217,GO:0003677,KEGG:K00001,COG:KL"),
]


def gff(features, dna=DNA):
    lines = [f"c\tx\t{kind}\t{a}\t{b}\t.\t{strand}\t{phase}\t{tags}\n" for kind, a, b, strand, phase, tags in features]
    return "".join(["##gff-version 3\n", *lines, f"##FASTA\n>c a contig\n{dna}\n" if dna else ""])


def read(code=None, problems=None, **paths):
    forms = Forms(**{form: InputFile.of(path) for form, path in paths.items()})
    return list(read_proteome(forms, code, lambda *problem: [] if problems is None else problems.append(problem[2:])))


def translated(folder, features, dna, **options):
    proteins = read(gff=write(folder / "x.gff", gff(features, dna)), **options)
    return {protein.protein: protein.sequence.removesuffix("*") for protein in proteins}


def test_a_gff3_gives_proteins_positions_and_annotations(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "s.gff", gff(PROKKA)))
    assert rows(warehouse, "select protein, gene, description, sequence from proteins") == [
        ("S_1", "dmoA", "demo, 5;", "MKWLE"),
        ("S_2", None, None, "MPFY"),
    ]
    assert rows(warehouse, "select genome, protein, locus_tag, contig, start, stop, strand from genes") == [
        ("s", "S_1", "S_1", "c", 1, 18, "+"),
        ("s", "S_2", "S_2", "c", 21, 35, "-"),
    ]
    assert column(warehouse, "select concat_ws(' ', protein, kind, term, evidence) from annotations order by 1") == [
        *["S_1 cog COG0001", "S_1 ec 1.1.1.1", "S_2 cog_category K", "S_2 cog_category L"],
        *["S_2 go GO:0003677 IEA", "S_2 ko K00001"],
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    coding=st.text("ACGTNRacgt", min_size=30, max_size=60),
    cuts=st.sets(st.integers(3, 29), max_size=3),
    phase=st.integers(0, 2),
    is_reverse=st.booleans(),
    table=st.sampled_from([1, 2, 4, 6, 11, 12, 25]),
    order=st.randoms(use_true_random=False),
)
def test_exons_on_either_strand_translate_as_biopython_does(
    tmp_path_factory, coding, cuts, phase, is_reverse, table, order
):
    bounds = [0, *sorted(cuts), len(coding)]
    dna, lines = "TT", []
    for number, (first, last) in enumerate(pairwise(bounds)):
        lines.append([len(dna) + 1, len(dna) + last - first, (phase - first) % 3, f"ID=cds{number}"])
        dna += coding[first:last] + "GTAAG"
    if is_reverse:
        dna = str(Seq(dna).reverse_complement())
        lines = [[len(dna) + 1 - stop, len(dna) + 1 - start, *rest] for start, stop, *rest in lines]
    order.shuffle(lines)
    tags = f";Parent=t1;partial=11;transl_table={table}"
    features = [("CDS", a, b, "+-"[is_reverse], its_phase, own + tags) for a, b, its_phase, own in lines]
    right = str(Seq(coding[phase:][: (len(coding) - phase) // 3 * 3]).translate(table)).removesuffix("*")
    assert translated(tmp_path_factory.getbasetemp(), features, dna) == {"t1": right}


@pytest.mark.parametrize(
    ("start", "tags", "first"),
    [
        (1, "partial=01", "M"),
        (1, "partial=10", "V"),
        (1, "start_range=.,1", "V"),
        ("<1", "", "V"),
        (1, "transl_table=1", "V"),
    ],
)
def test_only_a_start_codon_that_starts_the_gene_is_methionine(tmp_path, start, tags, first):
    assert translated(tmp_path, [("CDS", start, 18, "+", 0, f"ID=a;{tags}")], DNA) == {"a": f"{first}KWLE"}


@pytest.mark.parametrize("spans", [[(30, 47)], [(30, 12)], [(1, 12), (30, 35)]])
def test_a_gene_runs_through_the_origin(tmp_path, spans):
    features = [
        ("region", 1, 35, "+", ".", "ID=c;Is_circular=true"),
        *(("CDS", *span, "+", 0, "ID=a") for span in spans),
    ]
    (protein,) = read(gff=write(tmp_path / "x.gff", gff(features, DNA[6:] + DNA[:6])))
    assert (protein.sequence, protein.start, protein.stop, protein.circumference) == ("MKWLE*", 30, 47, 35)


def test_the_genetic_code_is_given_or_inferred_and_said(tmp_path):
    features, dna, problems = [("CDS", n, n + 11, "+", 0, f"ID=g{n}") for n in (1, 13, 25)], "ATGTGAAAATAA" * 3, []
    assert set(translated(tmp_path, features, dna, problems=problems).values()) == {"MWK"}
    assert [detail for problem, detail in problems if "genetic code inferred" in problem] == ["4"]
    assert set(translated(tmp_path, features, dna, code=25).values()) == {"MGK"}
    selenoprotein = [("CDS", 1, 12, "+", 0, "ID=a;transl_table=11;transl_except=(pos:4..6%2Caa:Sec)")]
    assert translated(tmp_path, selenoprotein, dna) == {"a": "MUK"}


def test_isoforms_are_one_gene_and_pseudogenes_are_left_out(warehouse, tmp_path):
    features = [
        ("gene", 1, 18, "+", ".", "ID=gene:G1;Name=demo;gene_id=G1;description=a kinase [Source:HGNC]"),
        *[("mRNA", 1, 18, "+", ".", f"ID=transcript:T{n};Parent=gene:G1") for n in (1, 2)],
        ("CDS", 1, 6, "+", 0, "Parent=transcript:T1,transcript:T2"),
        ("CDS", 10, 18, "+", 0, "Parent=transcript:T1"),
        ("CDS", 13, 18, "+", 0, "Parent=transcript:T2"),
        ("CDS", 21, 35, "-", 0, "ID=dead;pseudo=true"),
    ]
    warehouse.load("proteome", write(tmp_path / "s.gff3", gff(features, "A" + DNA[1:])))
    found = (
        "select protein, gene, description, sequence, gene_id from proteins join gene_copies using (genome, protein)"
    )
    assert rows(warehouse, found) == [("T1", "demo", "a kinase", "MKLE", "G1"), ("T2", "demo", "a kinase", "MKE", "G1")]
    assert rows(warehouse, "select problem, detail from load_problems") == [("pseudogene, left out", "dead")]


def test_gtf_is_read_too(tmp_path):
    features = [("CDS", a, b, "+", 0, 'transcript_id "g1.t1"; gene_id "g1";') for a, b in [(1, 6), (10, 15)]]
    assert translated(tmp_path, features, "A" + DNA[1:]) == {"g1.t1": "MKLE"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (gff(PROKKA, ""), "genes but no sequences: give the genome's DNA or protein FASTA"),
        (gff([]), "no genes: find them with a gene caller such as Prodigal"),
        (f">c\n{DNA}\n", "no genes: find them with a gene caller such as Prodigal"),
        (gff(PROKKA, DNA[:30]), "line 3: this gene ends at 35, but c has 30 bases"),
        (gff(PROKKA).replace(">c", ">d"), "line 2: the DNA has no contig 'c'"),
        (gff(PROKKA)[:30], "line 2: a row of GFF3 has 9 columns"),
        (gff(PROKKA).replace("\t+\t", "\t.\t"), "line 2: a CDS needs a strand"),
    ],
)
def test_a_bad_genome_is_refused(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("proteome", write(tmp_path / "bad.gff", text))


def test_a_gff3_finds_its_sequences(warehouse, tmp_path):
    bare, proteins = gff(PROKKA, ""), ">S_1\nMKWLE\n>S_2 a ligase\nMPFY\n"
    write(tmp_path / "a/Sp.ASM1.dna.toplevel.fa", f">c\n{DNA}\n")
    write(tmp_path / "b/b_protein.faa", proteins)
    warehouse.load("proteome", write(tmp_path / "a/Sp.ASM1.46.gff3", bare), write(tmp_path / "b/b_genomic.gff", bare))
    warehouse.load(
        "proteome", write(tmp_path / "genes.gff", bare), write(tmp_path / "c.fna", f">c\n{DNA}\n"), genome="c"
    )
    found = "select genome, group_concat(sequence || start order by start) from proteins natural join genes"
    assert rows(warehouse, f"{found} group by 1") == [
        (name, "MKWLE1,MPFY21") for name in ("Sp.ASM1.46", "b_protein", "c")
    ]


def test_a_pipelines_folders_are_loaded_and_what_is_left_out_is_named(warehouse, tmp_path, caplog):
    top = tmp_path / "results"
    for folder in (top / "s1/prokka", tmp_path / "elsewhere/prokka"):
        write(folder / "out.faa", ">S_1\nMKWLE\n>S_2\nMPFY\n")
        write(folder / "out.gff", gff(PROKKA))
        write(folder / "out.gbk", GENBANK)
        write(folder / "out.fsa", f">c\n{DNA}\n")
        write(folder / "out.log", "done")
    (top / "s2").symlink_to(tmp_path / "elsewhere")
    (top / "s1/loop").symlink_to(top)
    (top / "gone.faa").symlink_to(tmp_path / "nothing")
    write(top / "GCA_1.1/genomic.gbff", GENBANK[: GENBANK.index("     gene")] + "ORIGIN\n        1 atg\n//\n")
    write(top / "yeast.fsa", ">y\nMKWLE\n")
    write(top / "pept.gpff", "LOCUS       P1    5 aa    linear\nVERSION     NP_1.1\nORIGIN\n        1 mkwle\n//\n")
    write(top / "notes.txt", "hello")
    with caplog.at_level(logging.INFO, "famhouse"):
        warehouse.load("proteome", top)
    assert rows(warehouse, "select genome, proteins from genomes") == [("pept", 1), ("s1", 2), ("s2", 2), ("yeast", 1)]
    assert column(warehouse, "select count(*) from genes") == [4]
    assert (
        all(name in caplog.text for name in ("gone.faa", "genomic.gbff", "notes.txt")) and "out.log" not in caplog.text
    )
    assert column(warehouse, "select count(*) from load_problems where problem = 'file left out'") == [2]


def test_genbank_keeps_every_locus_and_its_references(warehouse, tmp_path):
    tags = [
        '/EC_number="1.1.1.1"',
        '/GO_function="GO:0003677 - DNA binding\n[Evidence IDA]"',
        '/db_xref="UniProtKB:P00001"',
    ]
    lines = "\n".join(['/gene="dmoA"', *tags]).replace("\n", "\n" + " " * 21)
    warehouse.load("proteome", write(tmp_path / "demo.gbk", GENBANK.replace('/gene="dmoA"', lines)))
    assert rows(warehouse, "select protein, locus_tag, start, stop, strand from genes") == [
        ("EX_3", "EX_3", 61, 90, "-"),
        ("WP_000000001.1", "EX_1", 1, 30, "+"),
        ("WP_000000001.1", "EX_4", 1, 30, "+"),
    ]
    warehouse.load("annotations", write(tmp_path / "a.tsv", "protein\tterm\nEX_4\tK00001\nP00001\tK00002\n"))
    terms = "select concat_ws(' ', term, evidence) from annotations where protein like 'WP%' order by 1"
    assert column(warehouse, terms) == ["1.1.1.1", "GO:0003677 IDA", "K00001", "K00002", "P00001"]


@pytest.mark.parametrize(
    ("header", "gene_id", "description"),
    [
        ("maker-s1-snap-gene-0.1-mRNA-2 protein AED:0.10 eAED:0.10 QI:0|0|1", "maker-s1-snap-gene-0.1", None),
        ('X_1-RA protein Name:"Similar to eno: Enolase (Mus musculus OX=10090)" AED:0.1 eAED:0.1', "X_1", "Enolase"),
        ("FUN_000001-T2 FUN_000001", "FUN_000001", None),
        ("FUN_000001-T1 a kinase", "FUN_000001", "a kinase"),
        (
            "TRINITY_DN7_c0_g1_i2.p1 GENE.x~~y ORF type:complete len:99 (+),score=9 x:1-300(+)",
            "TRINITY_DN7_c0_g1",
            None,
        ),
        ("Pt.1G1.2.p pacid=3 transcript=Pt.1G1.2 locus=Pt.1G1 ID=Pt.1G1.2.v3 annot-version=v3.1", "Pt.1G1", None),
        (
            "P1-p1 | transcript=P1.1 | gene=P1 | organism=P_f | gene_product=a kinase, putative | x=1",
            "P1",
            "a kinase, putative",
        ),
        ("g12.t2", "g12", None),
        ("NP_000537.3 TP53 [organism=Homo sapiens] [GeneID=7157] [isoform=a]", "7157", None),
        ("g1 protein of type:I", None, "protein of type:I"),
    ],
)
def test_bookkeeping_names_the_gene_and_is_no_description(header, gene_id, description):
    protein = parse_header(1, *header.partition(" ")[::2], "M")
    assert (protein.gene_id, protein.description) == (gene_id, description)


def test_a_locus_tag_is_no_gene_name_but_still_finds_its_protein(warehouse, tmp_path):
    symbols, tags = (
        ["eno", "TP53", "ZNF804A", "cyp125", "PE_PGRS33"],
        ["PH1630", "Rv2735c", "AB40_10166", "YAL001C", "At1g01010"],
    )
    text = "".join(f">sp|P0000{n}|X x OS=A b GN={name}\nMKW{'E' * n}\n" for n, name in enumerate(symbols + tags))
    warehouse.load("proteome", write(tmp_path / "a.faa", text))
    assert column(warehouse, "select gene from proteins order by protein") == symbols + [None] * 5
    assert warehouse.query("search", text="PH1630").rows()[0][1] == "sp|P00005|X"


def test_uniprots_isoforms_are_one_gene_but_a_bacteriums_namesakes_are_not(warehouse, tmp_path):
    def proteome(name, entries):
        text = "".join(f">sp|{id}|X x OS=A b GN={gene}\nMKW{'E' * n}\n" for n, (id, gene) in enumerate(entries))
        return write(tmp_path / f"{name}.faa", text)

    animal = proteome("animal", [("P00001", "TP53"), ("P00001-2", "TP53"), ("P00002", "TP53"), ("P00003", "ENO1")])
    others = [(f"Q0001{n}", f"abc{letter}") for n, letter in enumerate("ABCDEFGHIJ")]
    warehouse.load("proteome", animal, proteome("bacterium", [("Q00001", "groL"), ("Q00002", "groL"), *others]))
    counted = "select genome, count(distinct gene_id) from gene_copies group by 1"
    assert rows(warehouse, counted) == [("animal", 2), ("bacterium", 12)]


def test_a_doubled_proteome_is_pointed_out(warehouse, tmp_path):
    loaded = warehouse.load("proteome", write(tmp_path / "a.faa", ">a\nMKW\n>b\nMKW\n>c\nMKE\n>d\nMKE\n>e\nMKF\n"))
    assert loaded.problems == {"proteome holds most sequences twice": 1}


def _proteins(**paths):
    return {each.protein: each.sequence.rstrip("*") for each in read(**{k: ANNOTATED / v for k, v in paths.items()})}


@pytest.mark.shared
@pytest.mark.parametrize("genome", ["Mycoplasma_genitalium_g37.ASM2732v1", "Bacillus_subtilis_best7003.ASM52304v1"])
def test_ensembls_gff3_gives_ensembls_proteins(genome):
    ours = _proteins(gff=f"gff3/ensembl/{genome}.46.gff3.gz", dna=f"gff3/ensembl/{genome}.dna.toplevel.fa.gz")
    theirs = _proteins(proteins=f"gff3/ensembl/{genome}.pep.all.fa.gz")
    assert ours == theirs


@pytest.mark.shared
def test_prokkas_and_baktas_gff3_give_their_genbank_proteins():
    assert _proteins(gff="gff3/bakta/assembly.gff3.xz") == _proteins(genbank="gff3/bakta/assembly.gbff.xz")
    # These come from two runs, which drew different prefixes for their locus tags.
    ours, theirs = _proteins(gff="gff3/prokka/chlamydia.gff.gz"), _proteins(genbank="gff3/prokka/chlamydia.gbk.gz")
    assert {name.replace("NILJEPDF", "QSDFRQ"): sequence for name, sequence in ours.items()} == theirs


@pytest.mark.shared
def test_ncbis_and_prodigals_gff3_give_the_proteins_of_e_coli(tmp_path):
    genbank = "genbank/ecoli_K12_NC_000913.gbk.gz"
    with xopen(ANNOTATED / genbank) as file:
        dna = write(tmp_path / "ecoli.fna", SeqIO.read(file, "genbank").format("fasta"))
    called = _proteins(gff="prodigal/escherichia_coli.gff.xz", dna=dna)
    assert called == _proteins(proteins="prodigal/escherichia_coli.faa.xz")
    # The GenBank file is of 2016 and the GFF3 later, so they agree on the versions of proteins that both list.
    ours, theirs = _proteins(gff="gff3/ncbi/ecoli_K12.gff.gz", dna=dna), _proteins(genbank=genbank)
    with xopen(ANNOTATED / "gff3/ncbi/ecoli_K12.gff.gz") as file:
        listed = set(re.findall(r";protein_id=([\w.]+)", file.read()))
    assert ours.keys() == listed and len(listed & theirs.keys()) == 4116
    assert all(ours[name] == theirs[name] for name in listed & theirs.keys())


def test_the_same_files_may_be_read_again_by_a_famhouse_that_reads_more(warehouse, tmp_path, monkeypatch):
    path = write(tmp_path / "a.faa", ">c_1 # 1 # 18 # 1 # ID=1_1\nMKWLE\n")
    with monkeypatch.context() as patch:
        patch.setattr(headers, "_fields", lambda *header: {})
        warehouse.load("proteome", path)
    warehouse.load("proteome", path)
    assert rows(warehouse, "select contig, start, stop, strand from genes") == [("c", 1, 18, "+")]
