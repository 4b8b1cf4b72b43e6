"""A file that is written over keeps what it was: a link, a pipe, a device, or private."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from famhouse import UsageError
from famhouse.demo.tour import build
from tests.support import write

FASTA = ">p [genome=g]\nMKWL\n"


@pytest.fixture
def loaded(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "g.faa", ">p\nMKWL\n"))
    return warehouse


def test_links_are_followed_and_permissions_kept(loaded, tmp_path):
    private, twin, link = write(tmp_path / "private.faa", "old"), tmp_path / "twin.faa", tmp_path / "link.faa"
    private.chmod(0o600)
    link.symlink_to(private)
    loaded.export("fasta", link)
    assert link.is_symlink() and private.read_text() == FASTA and stat.S_IMODE(private.stat().st_mode) == 0o600
    twin.hardlink_to(write(private, "old"))
    loaded.export("fasta", private)
    assert twin.read_text() == FASTA


def test_a_pipe_is_written_to(loaded, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_text)
        loaded.export("fasta", pipe)
        assert read.result() == FASTA and pipe.is_fifo()


def test_a_device_is_written_to(loaded):
    ours, terminal = os.openpty()
    loaded.export("fasta", device := Path(os.ttyname(terminal)))
    assert device.is_char_device() and os.read(ours, 3) == b">p "
    os.close(ours), os.close(terminal)


def test_a_dash_is_standard_output(loaded, famhouse, tmp_path):
    assert famhouse("export", "fasta", "-o", "-").stdout == FASTA
    assert (
        famhouse("export", "table", "select protein, length from proteins", "-o", "-").stdout
        == "protein\tlength\np\t4\n"
    )
    assert not (tmp_path / "-").exists()


def test_the_demo_overwrites_no_edit_and_no_warehouse(loaded, famhouse, tmp_path):
    assert "holds other data" in famhouse("-w", loaded.path, "demo", status=2).stderr
    write(tmp_path / "demo/SIMULATED.txt", "")
    edited = write(tmp_path / "demo/files/genomes.tsv", "genome\tmine\n")
    with pytest.raises(UsageError, match="genomes.tsv is not as the demo writes it"):
        build(tmp_path / "demo")
    assert edited.read_text() == "genome\tmine\n"
