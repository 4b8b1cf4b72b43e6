"""Signals, memory and the cache of kernels, as on a node of a cluster."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from famhouse import UsageError, Warehouse
from famhouse.analyses.runner.shards import Executor
from famhouse.cli.main import _message
from famhouse.core import jit
from tests.support import value, write

# Stands for DIAMOND. It has a child, as MMseqs2 has, and both hold a pipe open for as long as they live.
SLOW_PROGRAM = '#!/bin/sh\n[ "$1" = version ] && exit\nexec >"{}"\nsleep 100 &\necho started\nwait\n'


@pytest.mark.parametrize("signals", [[signal.SIGINT, signal.SIGINT], [signal.SIGTERM], [signal.SIGKILL]])
def test_a_signal_ends_the_search_program_too(warehouse, simulated, tmp_path, signals):
    warehouse.load("proteome", simulated.proteomes[0])
    os.mkfifo(alive := tmp_path / "alive")
    write(tmp_path / "bin/diamond", SLOW_PROGRAM.format(alive)).chmod(0o755)
    command = [sys.executable, "-m", "famhouse", "-q", "-w", warehouse.path, "run", "search", "--engine", "diamond"]
    environment = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with (
        subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True, **heeding) as run,
        alive.open() as pipe,
    ):
        assert pipe.readline() == "started\n"
        started = time.monotonic()
        for number in signals:
            run.send_signal(number)
        assert pipe.read() == ""
        said = run.communicate()[1]
    assert time.monotonic() - started < 50
    if signals != [signal.SIGKILL]:
        assert run.returncode == 128 + signals[0] and said.startswith("famhouse: stopped.") and said.count("\n") == 1


def test_a_signal_does_not_wait_for_a_call_that_cannot_be_interrupted():
    program = (
        "import hashlib, os, threading; from famhouse.core import stop; stop.GRACE_SECONDS = 0.1\n"
        "with stop.on_signals():\n"
        "    threading.Timer(0.3, os.kill, [os.getpid(), 15]).start(); hashlib.pbkdf2_hmac('sha1', b'', b'', 2**31 - 1)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == 143


def test_a_long_table_is_printed_as_it_comes(warehouse, simulated):
    warehouse.load("proteome", simulated.proteomes[0])
    command = [sys.executable, "-m", "famhouse", "-w", warehouse.path, "sql", "from range(1000000000000)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as sql:
        assert sql.stdout.readline().split() == [b"range"]
        sql.stdout.close()
        assert sql.stderr.read() == b""


def test_running_out_of_memory_says_so(warehouse, simulated, famhouse):
    assert _message(MemoryError()).startswith("out of memory: give the command more --memory")
    warehouse.load("proteome", simulated.proteomes[0])
    said = famhouse("sql", "select len(list(range)) from range(1000000000)", "--memory", "256MB", status=1).stderr
    assert said.startswith("famhouse: out of memory") and "--memory" in said


@pytest.mark.program("mmseqs")
def test_mmseqs_runs_in_a_gigabyte_and_says_that_it_needs_one(warehouse, simulated):
    warehouse.load("proteome", simulated.proteomes[0])
    with pytest.raises(UsageError, match="MMseqs2 needs 1GB"):
        Warehouse(warehouse.path, memory="512MB").run("search", engine="mmseqs")
    Warehouse(warehouse.path, memory="1GB").run("search", engine="mmseqs")
    assert value(warehouse, "select count(*) from hits") >= value(warehouse, "select count(*) from proteins")


@pytest.mark.parametrize(("limit", "share"), [("2GiB", 1 << 30), (0, 2 << 30)])
def test_a_shard_on_a_cluster_has_one_threads_share_of_memory(limit, share):
    options = {
        "n_workers": 2,
        "threads_per_worker": 2,
        "processes": False,
        "protocol": "tcp",
        "dashboard_address": None,
    }
    with LocalCluster(memory_limit=limit, host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        assert Executor(1, client).memory_of_a_thread(8 << 30) == share


def test_a_shards_file_is_not_looked_for_before_it_is_written(warehouse, simulated, monkeypatch):
    def stat(path, *arguments, real=os.stat, **options):
        assert "/shards/" not in str(path) or os.access(path, os.F_OK)
        return real(path, *arguments, **options)

    warehouse.load("proteome", simulated.proteomes[0])
    monkeypatch.setattr(os, "stat", stat)
    warehouse.run("search")


@pytest.fixture
def folder_for(tmp_path, monkeypatch):
    """Where the kernels of a stand-in package are cached."""
    monkeypatch.setattr(jit, "PACKAGE", tmp_path / "famhouse")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    write(tmp_path / "famhouse/methods/inner.py", "WIDTH = 1\n")
    write(tmp_path / "famhouse/methods/middle.py", "from famhouse.methods import (\n    inner,\n)\n")
    outer = write(tmp_path / "famhouse/methods/outer.py", "from famhouse.methods.middle import step\n")
    return lambda: jit._cache_folder.__wrapped__(outer)


def test_each_kind_of_cpu_and_each_edit_of_a_called_kernel_has_its_own_cache(folder_for, tmp_path, monkeypatch):
    first = folder_for()
    write(tmp_path / "famhouse/methods/unrelated.py", "")
    assert folder_for() == first
    write(tmp_path / "famhouse/methods/inner.py", "WIDTH = 2\n")
    second = folder_for()
    monkeypatch.setattr(type(jit.cpu_target.target_context.codegen()), "magic_tuple", lambda _: ("another", "cpu", ""))
    assert len({first, second, folder_for()}) == 3


def test_kernels_need_no_writable_install_or_home(folder_for, tmp_path, monkeypatch):
    blocked = write(tmp_path / "famhouse/__pycache__", "a file, in which not even root can make a folder")
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    monkeypatch.setattr(jit.tempfile, "tempdir", str(tmp_path))
    private = folder_for().parent
    assert private.parent == tmp_path and not private.stat().st_mode & 0o077
    private.chmod(0o777)
    assert folder_for() is None
    monkeypatch.setattr(jit, "_cache_folder", lambda _: None)
    assert jit.kernel(lambda x: x + 1)(1) == 2 and not Path("None").exists()
