"""Loads that read the warehouse at the same moment end as they would have in the order of their commits."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from famhouse import FamhouseError, Warehouse
from famhouse.core.commands import command_files
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.demo.tour import ENZYMES
from famhouse.loaders import commit
from famhouse.methods.hmms import build_hmm
from famhouse.schema.declare import declared
from tests.support import SEEDS, write


def loads_of_every_kind(folder):
    """(kind, files, options), among which several meet in one genome, one source or one name."""
    files = write_simulation(Design(genomes=3, families=4, split_families=1, modules=1), folder)
    texts = [file.read_text().split(">")[1:] for file in files.proteomes]
    (one, two), sequence = (text[0].split()[0] for text in texts[:2]), "".join(texts[0][0].splitlines()[1:])
    with (folder / "one.hmm").open("wb") as file:
        build_hmm("one", [sequence]).write(file)
    taxa = [
        write(folder / "nodes.dmp", "1\t|\t1\t|\tno rank\t|\n"),
        write(folder / "names.dmp", "1\t|\troot\t|\t\t|\tscientific name\t|\n"),
    ]
    entry = write(folder / "u.tsv", f"Entry\tEntry Name\tSequence\nP00001\tA_SIM\t{sequence}\n")
    return [
        *(("proteome", [file], {}) for file in files.proteomes[:2]),
        ("proteome", [files.proteomes[2]], {"genome": "sim1", "release": "2"}),
        ("genomes", [files.genomes], {}),
        ("genomes", [write(folder / "a.tsv", "genome\tsize\nsim1\t3\n")], {}),
        ("genomes", [write(folder / "b.tsv", "genome\tcolour\tsize\nsim1\tred\t4\n")], {}),
        ("ontology", [files.ontology], {}),
        ("annotations", [files.annotations], {}),
        ("uniprot", [entry], {"genome": "sim1"}),
        ("taxonomy", taxa, {}),
        ("hits", [write(folder / "h.tsv", f"{one}\t{two}\t1e-9\t90\n")], {"columns": "qseqid sseqid evalue bitscore"}),
        ("clusters", [write(folder / "c.tsv", f"cluster\tprotein\nc1\t{one}\nc1\t{two}\n")], {}),
        ("hierarchy", [files.library, files.classification], {"name": "domains"}),
        ("alignment", [write(folder / "a.afa", f">{one}\n{sequence}\n>b\n{sequence[::-1]}\n")], {"name": "domains"}),
        ("presence", [write(folder / "p.Rtab", "Gene\tsim1\tsim2\ngyrA\t1\t0\n")], {"name": "genes"}),
        ("species-tree", [write(folder / "t.nwk", "(sim1,sim2,sim3);")], {}),
        ("labels", [ENZYMES / "labels.tsv"], {}),
        ("hmms", [folder / "one.hmm"], {"name": "one"}),
    ]


def tables(warehouse):
    without = {"loads": " exclude (loaded_at)"}
    return {
        name: warehouse.sql(f"select *{without.get(name, '')} from store.{name} order by all").rows()
        for name in declared()
    }


def attempt(warehouse, kind, files, options):
    try:
        return warehouse.load(kind, *files, **options).sources
    except FamhouseError as error:
        return str(error)


@pytest.mark.parametrize("seed", SEEDS)
def test_loads_at_once_equal_the_order_of_their_commits(tmp_path, monkeypatch, seed):
    loads = loads_of_every_kind(tmp_path)
    assert {kind for kind, *_ in loads} == set(command_files("load"))
    random.Random(seed).shuffle(loads)
    serial, at_once = Warehouse(tmp_path / "serial"), Warehouse(tmp_path / "at_once")
    wanted = [attempt(serial, *load) for load in loads]
    assert sum(isinstance(outcome, list) for outcome in wanted) >= len(loads) - 2

    # Every load reads the empty warehouse, and they then commit in turn.
    all_read, turns = threading.Barrier(len(loads), timeout=120), [threading.Event() for _ in range(len(loads) + 1)]
    waiting, read_files = threading.local(), commit.read_files

    def read_then_wait(load):
        checksums = read_files(load)
        if turn := vars(waiting).pop("turn", None):
            all_read.wait()
            assert turn.wait(120)
        return checksums

    def load_in_turn(place):
        waiting.turn = turns[place]
        try:
            return attempt(at_once, *loads[place])
        finally:
            turns[place + 1].set()

    monkeypatch.setattr(commit, "read_files", read_then_wait)
    turns[0].set()
    with ThreadPoolExecutor(len(loads)) as pool:
        assert list(pool.map(load_in_turn, range(len(loads)))) == wanted
    assert tables(at_once) == tables(serial)
