"""Every analysis, query, figure and export at 1x and 10x, through the command line and through Python."""

import time

from benchmarks.harness import Figure, famhouse
from famhouse import Warehouse
from famhouse.core.commands import command_class, command_files
from famhouse.core.options import REQUIRED, options_of
from famhouse.demo.files import write_simulation, write_table
from famhouse.demo.simulate import Design, Simulation
from famhouse.formats.fasta import write_fasta

# A value for each option that some report cannot do without.
NEEDED = {
    "genome": "sim02",
    "protein": "sim02_0001",
    "cluster": "C000001",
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
    "query enriched-in-genomes": {"having": "motile=yes"},
    "query enriched-in-proteins": {"proteins": ["sim01_0001", "sim01_0002", "sim01_0003"], "genome": "sim01"},
    "query signature": {"node": "S1", "hierarchy": "subgroups-family"},
    "plot profiles": {"focus": "sim02", "trait": "motile"},
    "plot copies": {"cluster": "C000001"},
    "plot contrast-alignment": {"node": "S1", "hierarchy": "subgroups-family"},
    "plot subgroup-levels": {"run": "automata"},
}
SUFFIXES = {"table": "parquet", "duckdb": "duckdb", "hierarchy": "tsv", "species-tree": "nwk"}


def _commands(folder, scale):
    """(verb, name, options) in an order that works. Ten times the size is ten times the families, and the rows."""
    files = write_simulation(Design(families=100 * scale, split_families=5 * scale, length=250, seed=77), folder)
    family = Simulation(Design(genomes=100 * scale, families=1, split_families=1, modules=0, orphans=0, length=250))
    members = [protein for genome in family.genomes() for protein in genome.proteins]
    with (folder / "family.faa").open("w") as file:
        write_fasta(file, ((protein.name, protein.sequence) for protein in members))
    write_table(folder / "labels.tsv", ["member", "label"], ([p.name, p.gene.symbol] for p in members))
    yield from [
        ("load", "proteome", {"files": files.proteomes}),
        ("load", "genomes", {"files": [files.genomes]}),
        ("load", "ontology", {"files": [files.ontology]}),
        ("load", "annotations", {"files": [files.annotations]}),
        ("load", "hierarchy", {"files": [files.library, files.classification], "name": "domains"}),
        ("load", "alignment", {"files": [folder / "family.faa"], "unaligned": True}),
        ("run", "search", {}),
        ("run", "dereplicate", {}),
        ("run", "clusters", {}),
        ("run", "families", {"hierarchy": "domains"}),
        ("run", "profiles", {}),
        ("run", "go", {}),
        ("run", "discover", {}),
        ("run", "subgroups", {"alignment": "family", "method": "automata", "name": "automata"}),
        ("run", "subgroups", {"alignment": "family"}),
        ("run", "hierarchy", {"alignment": "subgroups-family"}),
        ("run", "llr", {"hierarchy": "subgroups-family"}),
        ("evaluate", "subgroups", {"labels": folder / "labels.tsv"}),
        ("evaluate", "families", {"hierarchy": "domains", "methods": "auto"}),
        ("evaluate", "go", {"folds": 2}),
    ]
    values = NEEDED | {"member": members[0].name}
    for verb in ("query", "plot", "export"):
        for name in command_files(verb):
            # It shows families of one member, and the simulation has none.
            if (verb, name) == ("plot", "new-families"):
                continue
            needed = {key: values[key] for key, each in _options(verb, name).items() if each.default is REQUIRED}
            suffix = {"plot": "svg", "export": SUFFIXES.get(name, "txt")}.get(verb)
            output = {"output": folder / f"{name}.{suffix}"} if suffix else {}
            yield verb, name, needed | FURTHER.get(f"{verb} {name}", {}) | output


def _options(verb, name):
    return options_of(command_class(verb, name))


def _words(verb, name, options):
    declared = _options(verb, name)
    for key, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            if key not in declared or not declared[key].positional:
                yield f"--{key.replace('_', '-')}"
            if each is not True:
                yield each


def _in_python(warehouse, verb, name, options):
    started = time.perf_counter()
    result = getattr(warehouse, verb)(name, **options)
    if verb in ("query", "evaluate"):
        result.arrow()
    return time.perf_counter() - started


def bench_commands(folder):
    for commands in zip(_commands(folder / "1", 1), _commands(folder / "10", 10), strict=True):
        costs, details = [], []
        for scale, (verb, name, options) in zip((1, 10), commands, strict=True):
            cost = famhouse(folder / f"shell{scale}", verb, name, *_words(verb, name, options))
            seconds = _in_python(Warehouse(folder / f"python{scale}"), verb, name, options)
            costs.append(cost)
            details.append(f"{scale}x: {cost.seconds:.2f} s, {cost.memory:.2f} GB, Python {seconds:.2f} s")
        what = f"`{verb} {name}`" + (f" ({options['method']})" if "method" in options else "")
        growth = max(costs[1].seconds / costs[0].seconds, costs[1].memory / costs[0].memory)
        yield Figure(what, growth, "x the cost at 10x", must=10, at_most=True, detail="; ".join(details))
