"""`load genomes` and `load presence`, with tables as other tools have them."""

import logging

import pandas as pd
import pytest

from famhouse.errors import InputError
from famhouse.loaders.identifiers.genomes import match_genomes
from tests.records.samples import problems, rows
from tests.support import DATA, SHARED, column, value, write

TOOLS = SHARED / "formats/tools"
ASSEMBLY = "GCF_000005845.2_ASM584v2_protein"


@pytest.mark.parametrize(
    ("name", "genome"),
    [
        ("SIM01", "sim01"),
        ("sim02.faa", "sim02"),
        ("/data/run 1/sim02.gff.gz", "sim02"),
        ("GCF_000005845.2", ASSEMBLY),
        ("GCA_000005845", ASSEMBLY),
        ("GCF_000005845.2_ASM584v2_genomic", ASSEMBLY),
        ("RS_GCF_000005845.2", ASSEMBLY),
        ("X19647_6.1", "19647_6#1"),
        ("Homo sapiens", "Homo_sapiens.GRCh38.pep.all"),
        ("UP000000625", "UP000000625_83333"),
        ("GCF_000000001.2", "GCF_000000001.2_b"),
        *[(name, None) for name in ("Total", "sim0", "sim", "sim01_2", "GCF_000000001", "TWIN", "GCF_00000584")],
    ],
)
def test_a_name_fits_one_genome_or_none(name, genome):
    genomes = ["sim01", "sim02", ASSEMBLY, "19647_6#1", "Homo_sapiens.GRCh38.pep.all", "UP000000625_83333"]
    genomes += ["GCF_000000001.1_a", "GCF_000000001.2_b", "twin", "Twin"]
    assert match_genomes([name], genomes).get(name) == genome


def test_two_rows_of_one_table_do_not_fit_one_genome():
    assert match_genomes(["a", "A", "B", "b.faa", "C.faa", "c.gff"], "abc") == {"B": "b"}


@pytest.mark.parametrize("step", [1, -1])
def test_rows_reach_their_genomes_in_either_order_and_the_rest_are_named(warehouse, tmp_path, caplog, step):
    loads = [
        ("proteome", *(write(tmp_path / f"sim0{n}.faa", f">p{n}\nMKW\n") for n in (1, 2))),
        ("genomes", write(tmp_path / "t.csv", "Sample,phylum,motile\nSIM01,A,1\nsim02.faa,B,0\nTotal,,1\n")),
    ]
    with caplog.at_level(logging.WARNING):
        for load in loads[::step]:
            warehouse.load(*load)
    assert "Total" in caplog.text
    assert rows(warehouse, "select genome, phylum, value from genomes full join traits using (genome)") == [
        ("sim01", "A", "1"),
        ("sim02", "B", "0"),
    ]
    assert rows(warehouse, "select line, problem, detail from load_problems") == [(4, "row fits no genome", "Total")]
    warehouse.load("genomes", write(tmp_path / "u.csv", "genome,motile\nsim01,0\n"))
    assert column(warehouse, "select value from traits") == ["0", "0"]
    warehouse.remove(genome="sim01")
    assert problems(warehouse) == [("row fits no genome", "Total")]


@pytest.mark.parametrize(
    "text",
    [
        ",tet\na,1\nb,0\n",
        "samples\ttet\na\t1\nb\t0\n",
        "My strains, 2024\n\nStrain;Tet\na;1\nb;0\n",
        '"tet"\n"a"\t1\n"b"\t0\n',
        "tet,Isolate\n1,a\n0,b\n",
        ",Isolate,tet\n0,a,1\n1,b,0\n",
        "Results,\nLab number,tet\na,1\nb,0",
    ],
)
def test_the_first_column_names_the_genomes(warehouse, tmp_path, text):
    warehouse.load("genomes", write(tmp_path / "t.csv", text))
    assert rows(warehouse, "from traits") == [("a", "tet", "1"), ("b", "tet", "0")]


def test_a_table_with_no_header_is_refused(warehouse, tmp_path):
    with pytest.raises(InputError, match="line 1: found no header"):
        warehouse.load("genomes", write(tmp_path / "t.csv", "a,1\nb,0\nc,1\n"))


def test_a_dash_is_not_measured_unless_it_stands_against_a_plus(warehouse, tmp_path):
    warehouse.load("genomes", write(tmp_path / "t.csv", "genome,tet,gram\na,yes,+\nb,-,-\nc,.,Unknown\nd,no,-\n"))
    assert column(warehouse, "select genome || value from traits order by trait, genome") == [
        "a+",
        "b-",
        "d-",
        "ayes",
        "dno",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Gene\ta\tb\tc\nx\t1\t0\t0\ny\t2\t1\t0\n",
        "Orthogroup\ta\tb\tc\tTotal\nx\t1\t0\t0\t1\ny\t2\t1\t0\t3\n",
        'Gene,Non-unique Gene name,Annotation,a,b,c\nx,,"a,\nb",a_1,,\ny,,,a_2;a_3,0_refound_1,\n',
        "Gene,a,b,c\nx,1,0,0\ny,2e0,1,0\nTotal,3,1,0\n",
        "sample;x;y\na;TRUE;2.0\nb;FALSE;1\nc;0;0\n",
    ],
)
def test_a_matrix_needs_no_proteomes(warehouse, tmp_path, text):
    warehouse.load("presence", write(tmp_path / "m.txt", text), name="pan")
    assert rows(warehouse, "from presence") == [("pan", "x", "a", 1), ("pan", "y", "a", 2), ("pan", "y", "b", 1)]
    assert rows(warehouse, "select genome, proteins from genomes") == [("a", 0), ("b", 0), ("c", 0)]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("clusters", "Gene\ta\tb\nx\t1\t0\ny\t1\t1\n", "load it with `load presence`"),
        ("clusters", "Gene,Non-unique Gene name,Annotation,a,b\nx,,,1,0\n", "load it with `load presence`"),
        ("presence", "Gene\ta\tb\nx\t1\t0\ny\tNA\t1\n", "line 3: 'NA' does not say whether"),
        ("presence", "Gene\ta\tb\nx\t1\t0\ny\t\t1\n", "line 3: a blank among 0s"),
        ("presence", "a\tb\tc\n1\t1\t0\n0\t0\t1\n", "the first column should name the genes"),
        ("presence", "Gene\ta\tb\nx\t1\t0\nz\t1\t0\ny\t1", "line 4: this row ends early"),
    ],
)
def test_a_bad_matrix_is_refused(warehouse, tmp_path, kind, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load(kind, write(tmp_path / "m.txt", text))


@pytest.mark.shared
def test_scoarys_example_finds_its_gene(warehouse):
    warehouse.load("genomes", TOOLS / "scoary/Tetracycline_resistance.csv")
    warehouse.load("presence", DATA / "associations/scoary_simulated/Gene_presence_absence.csv.xz", name="pan")
    assert warehouse.query("trait", clusters="pan", trait="Tetracycline_resistance").rows()[0][0] == "TetRCG"


@pytest.mark.shared
@pytest.mark.parametrize(
    "file", ["pyseer/presence_absence_smaller.Rtab", "roary/expected_gene_presence_and_absence.Rtab"]
)
def test_a_real_matrix_is_what_pandas_reads(warehouse, file):
    warehouse.load("presence", TOOLS / file)
    cells = pd.read_csv(TOOLS / file, sep="\t", index_col=0).stack()
    assert rows(warehouse, "select replace(gene, '#2', ''), genome from presence") == sorted(cells[cells > 0].index)
    assert problems(warehouse) == [("name used twice, numbered", "COG_1#2")] * file.startswith("pyseer")


@pytest.mark.shared
def test_pyseers_and_ppanggolins_tables(warehouse):
    warehouse.load("genomes", TOOLS / "pyseer/subset.pheno", TOOLS / "ppanggolin/metadata_genomes.tsv")
    assert value(warehouse, "select count(*) from traits where trait in ('continuous', 'binary')") == 100
    described = "select taxid, species from genomes where genome = 'GCF_000092665.1_ASM9266v1_genomic'"
    assert rows(warehouse, described) == [(707184, "Chlamydia trachomatis E/150")]
