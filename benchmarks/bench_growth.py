"""Every command on 7,500 and on 75,000 proteins, through the command line and through Python.

Growth is the ratio of the times in Python, which has no start-up to hide it.
"""

import time
from itertools import islice

from benchmarks.harness import Figure, famhouse
from famhouse import Warehouse
from famhouse.core.commands import HOMES, command_class, command_files
from famhouse.core.options import REQUIRED, options_of
from famhouse.demo.files import write_simulation, write_table
from famhouse.demo.simulate import Design, Simulation
from famhouse.formats.fasta import write_fasta
from tests.support import with_positions

FAMILIES, LIBRARY_DOMAINS = (600, 6000), 600
# The most that a command may grow by at ten times the data. Those that search all against all may grow by the square.
LINEAR, QUADRATIC = 15, {"build": 100, "run profiles": 100}
# A value for each option that some report cannot do without.
NEEDED = {
    "genome": "sim02",
    "cluster": "OG000001",
    "trait": "motile",
    "term": "GO:9400000",
    "text": "family 1",
    "hierarchy": "subgroups-family",
    "first": "subgroups-family",
    "second": "hierarchy-subgroups-family",
    "what": "protein_summary",
}
FURTHER = {
    "query trait": {"focus": "sim02", "trait": "motile"},
    "query orthologues": {"genome": "sim02"},
    "query copies": {"cluster": "OG000001"},
    "query enriched-in-genomes": {"having": "motile=yes"},
    "query enriched-in-proteins": {"proteins": ["fam0A", "fam1A", "fam2A", "fam3A", "fam4A"], "genome": "sim01"},
    "query signature": {"node": "S1", "hierarchy": "subgroups-family"},
    "plot profiles": {"focus": "sim02", "trait": "motile"},
    "plot copies": {"cluster": "OG000001"},
    "plot contrast-alignment": {"node": "S1", "hierarchy": "subgroups-family"},
    "plot subgroup-levels": {"run": "automata"},
    "export hmms": {"hierarchy": "domains"},
}
SUFFIXES = {"table": "parquet", "duckdb": "duckdb", "hierarchy": "tsv", "annotations": "tsv", "presence": "tsv"}


def _commands(folder, families):
    """(verb, argument, options) in an order that works. The library stays the same, and a family has as many rows."""
    files = write_simulation(Design(families=families, split_families=families // 20, length=250, seed=77), folder)
    list(with_positions(*files.proteomes))
    for file, separator in [(files.library, ">"), (files.classification, "\n")]:
        file.write_text(separator.join(file.read_text().split(separator)[: 1 + LIBRARY_DOMAINS]))
    design = Design(genomes=families // 3, families=1, split_families=1, modules=0, orphans=0, length=250)
    members = [protein for genome in Simulation(design).genomes() for protein in genome.proteins]
    with (folder / "family.faa").open("w") as file:
        write_fasta(file, ((protein.name, protein.sequence) for protein in members))
    write_table(folder / "labels.tsv", ["member", "label"], ([p.name, p.gene.symbol] for p in members))
    with files.proteomes[1].open() as file:
        header, sequence = islice(file, 2)
    (folder / "one.faa").write_text(f">unknown\n{sequence[1:]}")
    (folder / "later.faa").write_text(files.proteomes[1].read_text().replace(sequence, sequence[1:]))
    yield from [
        ("build", folder / "proteomes", {"traits": files.genomes}),
        ("load", "ontology", {"files": [files.ontology]}),
        ("load", "annotations", {"files": [files.annotations]}),
        ("load", "hierarchy", {"files": [files.library, files.classification], "name": "domains"}),
        ("load", "alignment", {"files": [folder / "family.faa"], "unaligned": True}),
        ("run", "clusters", {}),
        ("run", "orthogroups", {"name": "again"}),
        ("run", "species-tree", {}),
        ("run", "annotate", {}),
        ("run", "families", {"hierarchy": "domains"}),
        ("run", "profiles", {"focus": ["sim02"]}),
        ("run", "go", {}),
        ("run", "discover", {}),
        ("run", "subgroups", {"alignment": "family", "method": "automata", "name": "automata"}),
        ("run", "subgroups", {"alignment": "family"}),
        ("run", "hierarchy", {"alignment": "subgroups-family"}),
        ("run", "llr", {"hierarchy": "subgroups-family"}),
        ("evaluate", "subgroups", {"labels": folder / "labels.tsv"}),
        ("evaluate", "families", {"hierarchy": "domains", "methods": ["auto"]}),
        ("evaluate", "go", {"folds": 2}),
        ("identify", folder / "one.faa", {}),
    ]
    values = NEEDED | {"member": members[0].name, "protein": header[1:].split()[0]}
    for verb in ("query", "plot", "export"):
        for name in command_files(verb):
            # It shows families of one member, and the simulation has none.
            if (verb, name) == ("plot", "new-families"):
                continue
            needed = {key: values[key] for key, each in _options(verb, name).items() if each.default is REQUIRED}
            suffix = {"plot": "svg", "export": SUFFIXES.get(name, "txt")}.get(verb)
            output = {"output": folder / f"{name}.{suffix}"} if suffix else {}
            yield verb, name, needed | FURTHER.get(f"{verb} {name}", {}) | output
    yield from [
        ("load", "proteome", {"files": [folder / "later.faa"], "genome": "sim02", "release": "later"}),
        ("diff", "#1", {}),
        ("gc", None, {"grace_hours": 0}),
    ]


def _options(verb, name):
    return options_of(command_class(verb, name)) if verb in HOMES else {}


def _words(verb, name, options):
    declared = _options(verb, name)
    for key, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            if key not in declared or not declared[key].positional:
                yield f"--{key.replace('_', '-')}"
            if each is not True:
                yield each


def _in_python(warehouse, verb, arguments, options):
    started = time.perf_counter()
    result = getattr(warehouse, verb)(*arguments, **options)
    if verb in ("query", "evaluate", "diff"):
        result.arrow()
    return time.perf_counter() - started


def bench_commands(folder):
    """A tiny warehouse goes first, so that Python has made its imports and loaded its kernels."""
    sizes, gaps = (FAMILIES[0] // 10, *FAMILIES), {}
    for commands in zip(*(_commands(folder / str(size), size) for size in sizes), strict=True):
        shell, python = [], []
        for size, (verb, name, options) in zip(sizes, commands, strict=True):
            arguments = [name] * (name is not None)
            python.append(_in_python(Warehouse(folder / f"python{size}"), verb, arguments, options))
            if size in FAMILIES:
                shell.append(famhouse(folder / f"shell{size}", verb, *arguments, *_words(verb, name, options)))
        command = f"{verb} {name}" if verb in HOMES else verb
        what = f"`{command}`" + (f" ({options['method']})" if "method" in options else "")
        detail = "; ".join(
            f"{size}: {cost.seconds:.2f} s, {cost.memory:.2f} GB, Python {seconds:.2f} s"
            for size, cost, seconds in zip(("small", "large"), shell, python[1:], strict=True)
        )
        gaps[what] = shell[1].seconds - python[2]
        yield Figure(what, python[2] / python[1], "x the time", QUADRATIC.get(command, LINEAR), None, True, detail)
    worst = sorted(gaps, key=gaps.get, reverse=True)
    detail = ", ".join(f"{what} {gaps[what]:.1f} s" for what in worst[:5])
    yield Figure("The most that the command line adds to Python's time", gaps[worst[0]], "s", detail=detail)
