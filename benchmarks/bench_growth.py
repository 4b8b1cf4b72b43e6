"""Commands at two sizes, ten times apart, through the command line and through Python.

Growth is the ratio of the times in Python, which has no start-up to hide it. Reports are too quick to show any on the
75,000 proteins of `commands`, so `reports` measures them again on 4 M.
"""

import time
from itertools import islice
from statistics import median

from benchmarks.bench_build import built_strains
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
# A quicker command shows mostly the fixed cost of opening a warehouse and binding its views.
QUICK = 0.5
OF_STRAINS = [
    f"{verb} {name}"
    for verb, names in {
        "query": "accessory-clusters alignment cluster-matrix completeness conserved-unknowns copies core-clusters "
        "enriched-in-genomes missing-clusters orthologues paralogues relatives search similar-genomes trait "
        "unique-clusters",
        "plot": "cluster-sizes copies gene-tree genome-content pangenome presence",
        "export": "alignment annotations fasta gene-tree presence species-tree table",
    }.items()
    for name in names.split()
]
FIRST_PROTEIN = "select min(protein) from proteins where genome = 'sim02s0'"
FURTHER_OF_STRAINS = FURTHER | {
    "query trait": {"trait": "motile"},
    "query orthologues": {"genome": "sim02s0"},
    "query enriched-in-genomes": {"having": "motile=yes", "of": "cluster"},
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
    names = [f"{verb} {name}" for verb in ("query", "plot", "export") for name in command_files(verb)]
    # It shows families of one member, and the simulation has none.
    names.remove("plot new-families")
    yield from _reports(folder, names, NEEDED | {"member": members[0].name, "protein": header[1:].split()[0]}, FURTHER)
    yield from [
        ("load", "proteome", {"files": [folder / "later.faa"], "genome": "sim02", "release": "later"}),
        ("diff", "#1", {}),
        ("gc", None, {"grace_hours": 0}),
    ]


def _reports(folder, names, values, further):
    for verb, name in map(str.split, names):
        needed = {key: values[key] for key, each in _options(verb, name).items() if each.default is REQUIRED}
        suffix = {"plot": "svg", "export": SUFFIXES.get(name, "txt")}.get(verb)
        output = {"output": folder / f"{name}.{suffix}"} if suffix else {}
        yield verb, name, needed | further.get(f"{verb} {name}", {}) | output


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


def _compared(commands, in_python, in_shell):
    """Commands for three warehouses. The first lets Python make its imports and load its kernels, and is not timed."""
    gaps, quick = {}, []
    for each in zip(*commands, strict=True):
        shell, python = [], []
        for path, other, (verb, name, options) in zip(in_python, [None, *in_shell], each, strict=True):
            arguments = [name] * (name is not None)
            python.append(_in_python(Warehouse(path), verb, arguments, options))
            if other:
                shell.append(famhouse(other, verb, *arguments, *_words(verb, name, options)))
        command = f"{verb} {name}" if verb in HOMES else verb
        what = f"`{command}`" + (f" ({options['method']})" if "method" in options else "")
        gaps[what] = shell[1].seconds - python[2]
        if python[2] < QUICK:
            quick.append(shell[1].seconds)
            continue
        detail = "; ".join(
            f"{size}: {cost.seconds:.2f} s, {cost.memory:.2f} GB, Python {seconds:.2f} s"
            for size, cost, seconds in zip(("small", "large"), shell, python[1:], strict=True)
        )
        yield Figure(what, python[2] / python[1], "x the time", QUADRATIC.get(command, LINEAR), None, True, detail)
    detail = f"on the command line, a median of {median(quick or [0]):.1f} s and at most {max(quick, default=0):.1f} s"
    yield Figure(f"Commands that take Python under {QUICK} s at the larger size", len(quick), detail=detail)
    worst = sorted(gaps, key=gaps.get, reverse=True)
    detail = ", ".join(f"{what} {gaps[what]:.1f} s" for what in worst[:5])
    yield Figure("The most that the command line adds to Python's time", gaps[worst[0]], "s", detail=detail)


def bench_commands(folder):
    """Every command, on 7,500 and on 75,000 proteins."""
    sizes = FAMILIES[0] // 10, *FAMILIES
    yield from _compared(
        [_commands(folder / str(size), size) for size in sizes],
        [folder / f"python{size}" for size in sizes],
        [folder / f"shell{size}" for size in FAMILIES],
    )


def bench_reports(folder):
    """The reports across genomes that `build` allows, on 100 and on 1,000 strains."""
    small, large = (built_strains(folder, count) for count in (100, 1000))
    values = NEEDED | {"genome": "sim02s0", "protein": Warehouse(small).sql(FIRST_PROTEIN).rows()[0][0]}
    commands = list(_reports(folder, OF_STRAINS, values, FURTHER_OF_STRAINS))
    yield from _compared([commands] * 3, [small, small, large], [small, large])
