"""`famhouse build`, from a fresh environment that has only the wheel, and nothing else on PATH."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import DATA, Figure, timed
from famhouse import Warehouse

ROOT = Path(__file__).parent.parent
BUILD = """
import json, sys
from famhouse import Warehouse
built = Warehouse(sys.argv[1]).build(sys.argv[2], traits=sys.argv[3])
assert not built.failed, built
print(json.dumps(built.seconds))
"""


def installed(folder):
    """The start of a command in a new environment. Its kernels are not yet compiled."""
    python = folder / "venv/bin/python"
    for words in (
        ["build", "--wheel", "--out-dir", folder, ROOT],
        ["venv", "--python", sys.executable, folder / "venv"],
    ):
        subprocess.run(["uv", *words, "--quiet"], check=True)
    locked = ["--constraints", ROOT / "requirements.lock", "--compile-bytecode", "--quiet"]
    subprocess.run(["uv", "pip", "install", "--python", python, *locked, *folder.glob("*.whl")], check=True)
    return ["env", "-i", f"HOME={folder}", f"PATH={python.parent}"]


def figures(folder, what, genomes, traits):
    bare = installed(folder)

    def build(name):
        return timed(*bare, "famhouse", "-w", folder / name, "build", genomes, "--traits", traits, cwd=folder)

    first = build("first")
    whole = timed(*bare, "python", "-c", BUILD, folder / "second", genomes, traits, cwd=folder)
    stages = json.loads(whole.output)
    searching = "select sum(seconds) from runs where analysis in ('search', 'dereplicate') and target = ''"
    ((searched,),) = Warehouse(folder / "second").sql(searching).rows()
    parts = {"start-up": whole.seconds - sum(stages.values()), "loading": stages.pop("Genomes"), "search": searched}
    parts |= {name.lower(): seconds - searched * (name == "Orthogroups") for name, seconds in stages.items()}
    shares = ", ".join(f"{name} {seconds / whole.seconds:.0%}" for name, seconds in parts.items())
    yield Figure(f"`build` of {what}", whole.seconds, "s", detail=f"{shares}; {whole.memory:.2f} GB")
    yield Figure("The same as the first command after installing, which compiles", first.seconds, "s")
    yield Figure("The same again, with nothing to do", build("second").seconds, "s")


def bench_pneumococci(folder):
    genomes = DATA / "annotated/pneumococcus"
    yield from figures(folder, "15 pneumococci, with their traits", genomes, genomes.with_suffix(".tsv"))


def bench_prokaryotes(folder):
    genomes = DATA / "genomes/prokaryotes"
    yield from figures(folder, "32 prokaryotes, with their traits", genomes, genomes.with_suffix(".tsv"))
