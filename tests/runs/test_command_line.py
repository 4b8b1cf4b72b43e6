"""Exit statuses, streams and start-up."""

import subprocess
import sys

import pytest

from famhouse import UsageError
from famhouse.core.resources import Resources, parse_size
from tests.support import write


def test_results_go_to_stdout_and_messages_to_stderr(famhouse, simulated):
    loaded = famhouse("load", "proteome", "-", "--genome", "piped", input=simulated.proteomes[0].read_text())
    assert loaded.stdout == "" and "Loaded proteome:piped" in loaded.stderr
    assert famhouse("sql", "select genome from genomes", "--format", "csv").stdout == "genome\npiped\n"
    assert "load proteome" in famhouse("log").stdout


def test_bad_data_exits_1_and_bad_usage_2(famhouse, tmp_path):
    assert "no warehouse at" in famhouse("status", status=2).stderr
    assert "Did you mean clusters" in famhouse("run", "cluster", status=2).stderr
    page = write(tmp_path / "a.faa", "<!DOCTYPE html><html>404</html>")
    assert "a.faa, line 1: this is a web page" in famhouse("load", "proteome", page, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"duckdb"}), (["sql", "select count(*) from clusters"], set()), (["run", "--help"], {"sqlalchemy"})],
)
def test_heavy_libraries_are_imported_late(clustered, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "famhouse", "-w", clustered.path, *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & ({"numba", "pandas", "pyarrow", "scipy", "sqlalchemy", "altair"} | unwanted)


def test_sizes():
    assert [parse_size(text) for text in ("4GB", "512 MiB", "1.5g", "1000")] == [4 << 30, 512 << 20, 3 << 29, 1000]
    with pytest.raises(UsageError, match="such as 4GB"):
        parse_size("plenty")
    with pytest.raises(UsageError, match="at least 256MB"):
        Resources.of(memory="4")


def test_the_defaults_respect_a_batch_job(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "1")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1000")
    code = "from famhouse.core.resources import Resources as R; print(R.of().threads, R.of().memory)"
    threads, memory = map(int, subprocess.check_output([sys.executable, "-c", code]).split())
    assert threads == 1 and memory <= 1000 << 20
