"""After any history with no `update`, an answer is one that was computed, the fresh one, null, or a message.

Every named query, export and view of results is found and tried, so a new one is held to this too.
"""

import random
import shutil
from functools import cache

import pytest

from famhouse import FamhouseError, Warehouse
from famhouse.core.commands import command_class, command_files
from famhouse.core.options import REQUIRED, options_of
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.schema.views import public_views
from tests.support import SEEDS, column, with_positions, write

RUNS = {
    "clusters": {},
    "orthogroups": {},
    "families": {"hierarchy": "domains"},
    "profiles": {},
    "go": {"using": "none"},
    "annotate": {},
    "discover": {"clusters": "clusters", "min_members": 8, "min_subfamily": 2, "shuffles": 3},
    "subgroups": {"cluster": "C000001", "clusters": "clusters", "method": "automata"},
}
# The value of each option that a report needs. `genome` and `genomes` are tried wherever they are taken.
VALUES = {"cluster": "OG000001", "trait": "motile", "term": "simulated motility", "text": "fam1"}
FURTHER = {
    "enriched-in-genomes": {"having": "motile=yes", "of": "cluster", "fdr": 1},
    "enriched-in-proteins": {"proteins": ["fam0A", "fam1A"], "genome": "sim1", "of": "family", "fdr": 1},
    "fasta": {"cluster": "C000001", "run": "clusters"},
    "species-tree": {"bootstrap": 3},
    "gene-tree": {"bootstrap": 3},
    # Each run is old or new by itself.
    "table": {"what": "from clusters where run = 'orthogroups'"},
    "copies": {"cluster": "OG000001"},
    "missing-clusters": {"share": 0.5},
    "trait": {"focus": "sim1", "trait": "motile"},
    "trait-candidates": {"p_value": 1},
    "representatives": {"n": 3},
    "hmms": {"hierarchy": "domains"},
}
# These join the present genomes or proteins to results, so it is each cell that must be right. By their keys.
BY_CELL = {"annotations": 2, "genome_summary": 1, "protein_summary": 2, "term-counts": 1}
# The record itself, and a file of the views, which are tried one by one.
NOT_ANSWERS = {"runs", "group_history", "duckdb"}


def plain(value):
    return (
        round(value, 5) if isinstance(value, float) else tuple(map(plain, value)) if isinstance(value, list) else value
    )


def ask(warehouse, verb, name, options, folder):
    """The rows or the lines of an answer, in no order; None for a message."""
    try:
        if verb == "export":
            warehouse.export(name, folder / "export.tsv", **options)
            lines = sorted((folder / "export.tsv").read_bytes().splitlines())
            return [tuple(cell or None for cell in line.split(b"\t")) for line in lines]
        result = warehouse.query(name, **options) if verb == "query" else warehouse.sql(f"from {name}")
        return sorted((tuple(map(plain, row)) for row in result.rows()), key=repr)
    except FamhouseError:
        return None


def questions(warehouse, genomes):
    """(verb, name, options) of every answer, with each of some genomes where it takes one."""
    with_run = column(warehouse, "select table_name from information_schema.columns where column_name = 'run'")
    for name in sorted(({*with_run, "genome_summary", "protein_summary"} & {*public_views()}) - NOT_ANSWERS):
        yield "sql", name, {}
    scored = warehouse.sql("select hierarchy, min(member) from member_llrs group by 1 order by 1 desc").rows()[0]
    values = (
        VALUES | dict.fromkeys(["hierarchy", "first", "second"], scored[0]) | {"protein": "fam1A", "member": scored[1]}
    )
    for verb in ("query", "export"):
        for name in sorted(command_files(verb).keys() - NOT_ANSWERS):
            options = options_of(command_class(verb, name))
            needed = [key for key, option in options.items() if option.default is REQUIRED or key == "hierarchy"]
            given = {key: values[key] for key in needed if key in values} | FURTHER.get(name, {})
            named = [key for key in ("genome", "genomes") if key in options and options[key].type is str]
            if not named or "having" in given or "genome" in given or not {"genome", "protein"} & {*needed}:
                yield verb, name, given
            if named and "having" not in given:
                yield from ((verb, name, given | {named[0]: genome}) for genome in genomes)


def is_cellwise_among(rows, others, keys):
    known = {(row[:keys], i, cell) for other in others for row in other or () for i, cell in enumerate(row)}
    return all(cell is None or (row[:keys], i, cell) in known for row in rows for i, cell in enumerate(row))


def by_run(warehouse, name, rows):
    """A view's rows by run, since each run is old or new by itself."""
    place = warehouse.sql(f"from {name} limit 0").arrow().column_names.index("run")
    return {run: [row for row in rows if row[place] == run] for run in {row[place] for row in rows}}


class History:
    """Random changes to a warehouse. After each it keeps a copy, which `update` turns into the fresh answer."""

    def __init__(self, folder, seed):
        self.folder, self.chance, self.copies = folder, random.Random(seed), []
        design = Design(genomes=7, families=8, split_families=2, modules=1, divergence=0.15, length=110, seed=3)
        self.files = write_simulation(design, folder / "files")
        self.warehouse = warehouse = Warehouse(folder / "warehouse")
        warehouse.load("proteome", *with_positions(*self.files.proteomes[:6]))
        for kind in ("genomes", "ontology", "annotations"):
            warehouse.load(kind, getattr(self.files, kind))
        warehouse.load("hierarchy", self.files.library, self.files.classification, name="domains")
        for analysis, options in RUNS.items():
            warehouse.run(analysis, **options)
        self.keep()

    def keep(self):
        self.copies.append(
            Warehouse(shutil.copytree(self.warehouse.path, self.folder / f"{len(self.copies)}", symlinks=True))
        )

    def release(self, genome):
        """Some proteins change by a residue, one is dropped, and all have new descriptions."""
        (file,) = (file for file in self.files.proteomes if file.stem == genome)
        records = [record.rstrip("\n") for record in file.read_text().split(">")[1:-1]]
        for place in self.chance.sample(range(len(records)), 4):
            records[place] += "W"
        write(file, "".join(f">{record.replace('family', 'family group')}\n" for record in records))
        self.warehouse.load("proteome", *with_positions(file), release=f"r{len(self.copies)}")

    def change(self, what):
        genomes = column(self.warehouse, "select genome from genomes where proteins > 0 order by 1")
        if what == "release":
            self.release(self.chance.choice(genomes[:2]))
        elif what == "load":
            self.warehouse.load("proteome", *with_positions(self.files.proteomes[6]))
        elif what == "remove":
            self.warehouse.remove(genome=self.chance.choice(genomes[2:-1]))
        elif what == "gc":
            self.warehouse.gc(grace_hours=0)
        else:
            analysis = self.chance.choice(list(RUNS)[:4])
            self.warehouse.run(analysis, **RUNS[analysis])
        if what not in ("gc", "run"):
            self.keep()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_is_old_fresh_null_or_a_message(tmp_path, seed, caplog):
    history = History(tmp_path, seed)
    warehouse, asked = history.warehouse, list(questions(history.warehouse, ["sim1", "sim7"]))
    changes = ["release", "load", "remove", "run", *history.chance.choices(["release", "run", "gc"], k=seed % 4)]
    history.chance.shuffle(changes)
    for what in [*changes, "release", "gc"]:
        history.change(what)

    updated = cache(lambda copy: history.copies[copy].update())

    def computed(question):
        """The answers at the times when nothing was stale, or would have been after an update."""
        for copy in (0, *range(len(history.copies) - 1, 0, -1)):
            updated(copy)
            yield ask(history.copies[copy], *question, tmp_path)

    answered = set()
    for question in asked:
        verb, name, _ = question
        caplog.clear()
        if (answer := ask(warehouse, *question, tmp_path)) is None:
            continue
        answered.add(name)
        if "stale" not in caplog.text:
            updated(len(history.copies) - 1)
            assert answer == ask(history.copies[-1], *question, tmp_path), f"{question} does not say that it is stale"
        elif name in BY_CELL:
            assert is_cellwise_among(answer, computed(question), BY_CELL[name]), question
        elif verb == "sql":
            for run, rows in by_run(warehouse, name, answer).items():
                assert any(rows == by_run(warehouse, name, other).get(run) for other in computed(question)), (name, run)
        else:
            assert answer in computed(question), question
    # A report that only ever gives a message has not been tried: add what it needs to RUNS, VALUES or FURTHER.
    assert {name for _, name, _ in asked} - answered == set()
