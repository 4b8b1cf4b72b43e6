"""Commands as typed classes, and options that are checked rather than converted."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from famhouse import UsageError, analyses, loaders, queries
from famhouse.analyses import Clusters, Profiles
from famhouse.core.options import options_of
from famhouse.core.sql import Sql
from tests.support import ROOT, column, write


@pytest.mark.parametrize("package", [loaders, analyses, queries])
def test_every_command_is_a_public_class(package):
    assert len(dir(package)) > 10
    assert [getattr(package, name).__name__ for name in dir(package)] == dir(package)


def test_a_command_and_its_name_are_the_same_call(clustered):
    run = clustered.run(Clusters(inflation=3))
    snapshot = clustered.folder.current()
    assert clustered.run("clusters", inflation=3) == run == "clusters-inflation=3"
    assert clustered.folder.current() == snapshot
    assert clustered.query(queries.CoreClusters(share=0.9)).rows() == clustered.query("core-clusters", share=0.9).rows()
    with pytest.raises(UsageError, match="famhouse.queries"):
        clustered.query(Clusters())
    with pytest.raises(UsageError, match="give seed to Clusters"):
        clustered.run(Clusters(), seed=1)


@pytest.mark.parametrize(
    "options",
    [
        {"representatives": "false"},
        {"representatives": 1},
        {"seed": 2.9},
        {"seed": True},
        {"inflation": "3"},
        {"inflation": float("nan")},
        {"inflation": 0.5},
        {"genomes": [1]},
        {"hits": ["a"]},
    ],
)
def test_a_value_of_another_type_is_refused(options):
    with pytest.raises(UsageError, match=f"--{next(iter(options))}"):
        Clusters(**options)


def test_values_from_a_data_frame_are_taken():
    step = Clusters(inflation=np.int64(3), representatives=np.True_, genomes=pd.Series(["a", "b"]))
    assert step == Clusters(inflation=3.0, representatives=True, genomes=["a", "b"])
    assert type(step.inflation) is float


def test_typed_names_are_split_at_commas_that_are_no_part_of_one():
    split = options_of(Profiles)["focus"].from_text
    assert split("a, b,,c ") == ("a", "b", "c")
    assert split("x, E. coli, K-12,E. coli, K-120", ["E. coli, K-12"]) == ("x", "E. coli, K-12", "E. coli", "K-120")


def test_a_genome_with_a_comma_can_be_named(clustered, famhouse, tmp_path):
    clustered.load(loaders.LoadProteome(files=[write(tmp_path / "k.faa", ">k1\nMKVLEEQW\n")], genome="E. coli, K-12"))
    clustered.export(queries.ExportFasta(genome="E. coli, K-12"), tmp_path / "one.faa")
    famhouse("export", "fasta", "--genome", "E. coli, K-12,sim01", "-o", "two.faa")
    one, two = ((tmp_path / name).read_text().count(">") for name in ("one.faa", "two.faa"))
    assert (one, two - one) == (1, len(column(clustered, "select protein from proteins where genome = 'sim01'")))


def test_a_run_named_with_commas_can_be_read_by_another_and_updated(clustered, simulated, tmp_path):
    clustered.load("ontology", simulated.ontology)
    clustered.load("annotations", simulated.annotations)
    assert clustered.run(Profiles(focus=["sim01", "sim02"])) == "profiles-sim01,sim02"
    clustered.run("go")
    fewer = write(tmp_path / "sim03.faa", simulated.proteomes[2].read_text().rpartition(">")[0])
    clustered.load("proteome", fewer, release="2")
    assert "go" in clustered.update()
    assert clustered.update() == {}


def test_sql_joins_a_data_frame(clustered):
    mine = pd.DataFrame({"genome": ["sim01", "none"], "note": ["<b>", "x"]})
    result = clustered.sql("select genome, note from genomes join mine using (genome) where $n", mine=mine, n=True)
    assert result.rows() == [("sim01", "<b>")]
    assert "<td>&lt;b&gt;</td>" in result._repr_html_()
    assert "The first 20 rows" in clustered.sql("from proteins")._repr_html_()
    with pytest.raises(UsageError, match="another name"):
        clustered.sql("from genomes", genomes=mine)


def test_a_query_carries_the_tables_that_it_uses(clustered):
    inner = Sql("select a + $n as b from given", n=1).using(given={"a": [1, 2]})
    with clustered.session() as session:
        assert session.column(Sql("select b * $n from sums order by 1", n=10).using(sums=inner)) == [20, 30]


def test_mypy_checks_the_options(tmp_path):
    program = """
from famhouse import Warehouse
from famhouse.analyses import Clusters
from famhouse.queries import CoreClusters
Warehouse().run(Clusters(inflation=3, genomes=["a"]))
Clusters(inflation="high")
CoreClusters(share="all")
Warehouse().run(CoreClusters())
"""
    command = [sys.executable, "-m", "mypy", write(tmp_path / "program.py", program)]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in found.splitlines() if "error:" in line] == ["6", "7", "8"]


def test_methods_know_no_warehouse():
    program = """
import pkgutil, sys, famhouse.methods
for module in pkgutil.walk_packages(famhouse.methods.__path__, "famhouse.methods."):
    __import__(module.name)
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "famhouse.methods.mcl" in loaded
    assert not {"duckdb", "famhouse.store", "famhouse.schema"} & set(loaded)
