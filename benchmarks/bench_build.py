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
