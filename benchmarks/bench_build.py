"""`famhouse build`: in an environment that has only the wheel, on 1,000 strains, and beside the first release."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.collection import write_strains
from benchmarks.harness import DATA, Figure, cached, copy_of, famhouse, timed
from famhouse import Warehouse
from tests.store.formats.make import digest

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "df0f1ad"
SPECIES = 20
VIEWS = """
import json, sys
from famhouse import Warehouse
from famhouse.schema.views import public_views
from tests.store.formats.make import digest
warehouse = Warehouse(sys.argv[1])
columns = {view: warehouse.sql(f"from {view} limit 0").arrow().column_names for view in public_views()}
print(json.dumps({view: [its, digest(warehouse, view, its)] for view, its in columns.items()}))
"""
BUILD = """
import json, sys
from famhouse import Warehouse
built = Warehouse(sys.argv[1]).build(sys.argv[2], traits=sys.argv[3])
assert not built.failed, built
print(json.dumps(built.seconds))
"""


def installed(folder, source=ROOT):
    """The start of a command in a new environment, with nothing else on PATH. Its kernels are not yet compiled."""
    python = folder / "venv/bin/python"
    for words in (
        ["build", "--wheel", "--out-dir", folder, source],
        ["venv", "--python", sys.executable, folder / "venv"],
    ):
        subprocess.run(["uv", *words, "--quiet"], check=True)
    locked = ["--constraints", source / "requirements.lock", "--compile-bytecode", "--quiet"]
    subprocess.run(["uv", "pip", "install", "--python", python, *locked, *folder.glob("*.whl")], check=True)
    return ["env", "-i", f"HOME={folder}", f"PATH={python.parent}"]


def shares(bare, folder, what, genomes):
    """A build through Python, which gives the time of each stage."""
    path, traits = folder / genomes.name, genomes.with_suffix(".tsv")
    whole = timed(*bare, "python", "-c", BUILD, path, genomes, traits, cwd=folder)
    stages = json.loads(whole.output)
    searching = "select sum(seconds) from runs where analysis in ('search', 'dereplicate') and target = ''"
    ((searched,),) = Warehouse(path).sql(searching).rows()
    parts = {"start-up": whole.seconds - sum(stages.values()), "loading": stages.pop("Genomes"), "search": searched}
    parts |= {name.lower(): seconds - searched * (name == "Orthogroups") for name, seconds in stages.items()}
    detail = ", ".join(f"{name} {seconds / whole.seconds:.0%}" for name, seconds in parts.items())
    yield Figure(f"`build` of {what}, with their traits", whole.seconds, "s", detail=f"{detail}; {whole.memory:.2f} GB")
    again = timed(*bare, "famhouse", "-w", path, "build", genomes, cwd=folder)
    yield Figure(f"`build` of {what} again, with nothing to do", again.seconds, "s")


def bench_fresh(folder):
    """The prokaryotes come second, so their time includes compiling only the kernels that strains do not need."""
    bare, pneumococci = installed(folder), DATA / "annotated/pneumococcus"
    words = ["-w", folder / "first", "build", pneumococci, "--traits", pneumococci.with_suffix(".tsv")]
    first = timed(*bare, "famhouse", *words, cwd=folder)
    yield Figure("`build` of 15 pneumococci as the first command after installing, which compiles", first.seconds, "s")
    yield from shares(bare, folder, "15 pneumococci", pneumococci)
    yield from shares(bare, folder, "32 prokaryotes", DATA / "genomes/prokaryotes")


def _build_strains(path, count):
    files = cached(f"strains_{count}", lambda path: write_strains(path, SPECIES, count // SPECIES))
    return famhouse(path, "build", files / "proteomes", "--traits", files / "genomes.tsv")


def built_strains(folder, count):
    """A private warehouse that `build` made of so many simulated strains, each with 4,000 proteins."""
    return copy_of(cached(f"built_strains_{count}", lambda path: _build_strains(path, count)), folder)


def bench_strains(folder):
    """With 4 M proteins, and no limit given."""
    cost = _build_strains(folder / "warehouse", 1000)
    cached("built_strains_1000", (folder / "warehouse").rename)
    yield Figure("`build` of 1,000 simulated strains", cost.memory, "GB", 8, None, True, f"{cost.seconds:.0f} s")


def bench_first_release(folder):
    """Each version runs its demo first, which compiles its kernels. The first release searched with DIAMOND."""
    (old := folder / "old").mkdir()
    timed("git", "-C", ROOT, "archive", "--output", folder / "old.tar", FIRST_RELEASE)
    timed("tar", "-xf", folder / "old.tar", "-C", old)
    (new := folder / "new").mkdir()
    installed(old, source=old)
    versions = {old: [old / "venv/bin/python"], new: [sys.executable]}
    for home, python in versions.items():
        timed(*python, "-m", "famhouse", "demo", cwd=home)
    yield from _taken_over(old, versions[old])

    steps = {
        "search": ["run", "search"],
        "clusters": ["run", "clusters"],
        "SCOP families": ["run", "families", "--hierarchy", "scop"],
        "profiles": ["run", "profiles", "--focus", "ecoli"],
    }
    seconds = {home: {} for home in versions}
    for home, python in versions.items():
        for words in [
            ["proteome", *sorted(DATA.glob("genomes/prokaryotes/*"))],
            ["genomes", DATA / "genomes/prokaryotes.tsv"],
            ["hierarchy", DATA / "scop/astral95.fa.gz", "--name", "scop"],
        ]:
            timed(*python, "-m", "famhouse", "load", *words, cwd=home)
    for step, words in steps.items():
        for home, python in versions.items():
            seconds[home][step] = timed(*python, "-m", "famhouse", *words, cwd=home).seconds
    detail = ", ".join(f"{step} {seconds[new][step]:.0f} s against {seconds[old][step]:.0f}" for step in steps)
    what = "Search, clusters, SCOP families and E. coli's profiles of 32 prokaryotes, as a share of 0.1.0's time"
    yield Figure(what, sum(seconds[new].values()) / sum(seconds[old].values()), "", 0.5, 0.25, True, detail)


def _taken_over(home, python):
    """The first release's demo, as this one reads and updates it."""
    warehouse = Warehouse(home / "famhouse-demo/warehouse")
    held = json.loads(timed(*python, "-c", VIEWS, warehouse.path, cwd=home).output)
    changed = [view for view, (columns, rows) in held.items() if digest(warehouse, view, columns) != rows]
    what = "Views of 0.1.0's demo that read otherwise now"
    yield Figure(what, len(changed), must=0, at_most=True, detail=" ".join([f"of {len(held)}", *changed]))
    redone = warehouse.update()
    faults = len(warehouse.check().rows()) + len(warehouse.update(dry_run=True))
    yield Figure(
        "Its faults and stale runs after `update`", faults, must=0, at_most=True, detail=f"{len(redone)} redone"
    )
