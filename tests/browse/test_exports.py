"""FASTA, the self-contained database, and pages."""

import gzip
import json
import shutil
import subprocess

import altair as alt
import pytest
from Bio import SeqIO

from famhouse import DataError, UsageError, Warehouse
from famhouse.queries.images import save
from famhouse.schema.views import public_views
from tests.support import column, value, write


def exported(warehouse, folder, **options):
    warehouse.export("fasta", folder / "out.faa", **options)
    return [record.id for record in SeqIO.parse(folder / "out.faa", "fasta")]


def test_fasta_of_a_genome_a_cluster_and_a_query(small, tmp_path):
    assert exported(small, tmp_path, genome=["b", "c"]) == ["b1", "b2", "b3", "c1", "c2"]
    assert exported(small, tmp_path, cluster="flag") == ["a2", "a3", "b2"]
    assert exported(small, tmp_path, cluster="flag", genome="b") == ["b2"]
    assert exported(small, tmp_path, query="from protein_summary, range(2) where gene = 'recA'; -- both") == [
        "a1",
        "b1",
    ]


def test_fasta_of_a_family(analysed, tmp_path):
    members = "select protein from protein_summary where 'sf1' in superfamilies order by genome, protein"
    assert exported(analysed, tmp_path, family="sf1") == column(analysed, members) != []


def test_fasta_loads_again_as_it_was(small, warehouse, tmp_path):
    small.export("fasta", tmp_path / "a.faa.gz", genome="a")
    assert gzip.decompress((tmp_path / "a.faa.gz").read_bytes()).startswith(b">a1 [gene=recA] [protein=DNA rec")
    warehouse.load("proteome", tmp_path / "a.faa.gz")
    proteins = "select protein, gene, description, sequence from proteins where genome = 'a' order by 1"
    assert warehouse.sql(proteins).rows() == small.sql(proteins).rows()


def test_fasta_names_stay_distinct(warehouse, tmp_path):
    warehouse.load("proteome", *(write(tmp_path / f"{name}.faa", f">p1\nMKLEEW{name}\n") for name in "AC"))
    assert exported(warehouse, tmp_path) == ["A|p1", "C|p1"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cluster": "nope"}, UsageError, "no cluster 'nope'"),
        ({"query": "select 1 as protein"}, UsageError, "columns genome and protein"),
        ({"query": "from nowhere"}, UsageError, "nowhere does not exist"),
        ({"query": "from proteins", "cluster": "flag"}, UsageError, "only one of"),
        ({"cluster": "flag", "genome": "c"}, DataError, "nothing to write"),
    ],
)
def test_fasta_refusals(small, tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        exported(small, tmp_path, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.program("duckdb")
def test_the_database_stands_alone_in_duckdbs_own_program(analysed, tmp_path):
    warehouse = Warehouse(shutil.copytree(analysed.path, tmp_path / "warehouse", symlinks=True))
    warehouse.export("duckdb", tmp_path / "all.duckdb")
    shutil.rmtree(warehouse.path)

    def ask(query):
        command = ["duckdb", "-readonly", "-json", tmp_path / "all.duckdb", query]
        return [tuple(row.values()) for row in json.loads(subprocess.check_output(command))]

    assert dict(ask("select table_name, comment > '' from duckdb_tables()")) == {
        name: True for name in public_views() if name != "hits"
    }
    assert ask(
        "select comment from duckdb_columns() where table_name = 'protein_summary' and column_name = 'cluster'"
    ) == [("Its cluster.",)]
    assert ask("select count(families) from protein_summary") == [
        (value(analysed, "select count(families) from protein_summary"),)
    ]


@pytest.mark.program("duckdb")
@pytest.mark.parametrize("view", ["protein_summary", "genome_summary", "family_summary"])
def test_duckdbs_own_program_reads_the_summaries_in_place(analysed, view):
    query = f"select count(columns(*)) from {view}"
    (row,) = json.loads(
        subprocess.check_output(["duckdb", "-readonly", "-json", analysed.path / "warehouse.duckdb", query])
    )
    assert [tuple(row.values())] == analysed.sql(query).rows()


def test_a_page_keeps_users_text_out_of_its_script(tmp_path):
    text = "</script><!--<b>"
    save(alt.Chart(alt.Data(values=[{"name": text}]), title=text).mark_bar().encode(x="name:N"), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert text not in page
    assert json.JSONDecoder().raw_decode(page.rpartition("const spec = ")[2])[0]["title"] == text
