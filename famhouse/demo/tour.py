"""`famhouse demo`: simulated genomes and one real enzyme family, through the real loaders and analyses."""

import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from famhouse.building.summary import Built
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.errors import UsageError
from famhouse.store.damage import checksum
from famhouse.store.result import Result
from famhouse.warehouse import Warehouse

ENZYMES = Path(__file__).with_name("enzymes")
NOTICE = (
    "The genomes of this demo are SIMULATED, with planted families, subfamilies, functions and a trait.\n"
    "Only the aminotransferases are real: they come from UniProt (CC BY 4.0)."
)
NEXT = [
    "sql \"select * from protein_summary where gene = 'fam0A'\"",
    "query --help",
    "plot subgroup-tree -o tree.png",
    "dashboard",
]


def build(folder: Path, place: Path | None = None) -> tuple[Warehouse, Built]:
    """Write the demo's files to `folder/files`, and analyse them at `place`, by default `folder/warehouse`."""
    notice, warehouse = folder / "SIMULATED.txt", Warehouse(place or folder / "warehouse")
    if any(folder.glob("*")) and not notice.exists():
        raise UsageError(f"{folder} holds other files: give the demo a folder of its own")
    with tempfile.TemporaryDirectory() as scratch:
        fresh = write_simulation(Design(), Path(scratch))
        for file in Path(scratch).rglob("*.*"):
            kept = folder / "files" / file.relative_to(scratch)
            if kept.exists() and kept.read_bytes() != file.read_bytes():
                raise UsageError(f"{kept} is not as the demo writes it: delete it, or give the demo another folder")
        if place and warehouse.folder.current():
            first = warehouse.sql("select checksums[1] from loads order by load, source limit 1").rows()
            if first != [(checksum(fresh.proteomes[0]),)]:
                raise UsageError(f"{place} holds other data, and the demo's is simulated: name a new folder with -w")
    folder.mkdir(parents=True, exist_ok=True)
    if not notice.exists():
        notice.write_text(NOTICE + "\n")
    files = write_simulation(Design(), folder / "files")

    # As a user would: her genomes first, then data to learn from, and the same command again.
    warehouse.build(folder / "files/proteomes", traits=files.genomes, release="demo")
    warehouse.load("ontology", files.ontology)
    warehouse.load("annotations", files.annotations)
    warehouse.load("hierarchy", files.library, files.classification, name="domains")
    built = warehouse.build(folder / "files/proteomes")

    # And what a build leaves to the user.
    warehouse.run("profiles")
    warehouse.run("discover", clusters=warehouse.run("clusters"), name="discover")
    warehouse.load("alignment", ENZYMES / "alignment.afa.xz", name="aminotransferases", tree=ENZYMES / "tree.nwk")
    warehouse.run("llr", hierarchy=warehouse.run("subgroups", alignment="aminotransferases"))
    return warehouse, built


def tour(folder: Path, place: Path | None = None) -> None:
    """Build the demo, then print what was found and what to try next."""
    warehouse, built = build(folder, place)
    scores = warehouse.evaluate("subgroups", alignment="aminotransferases", labels=ENZYMES / "labels.tsv")
    (motile,) = warehouse.sql("select min(genome) from traits where value = 'yes'").rows()[0]
    shown: list[tuple[str, Result, list[str]]] = [
        ("Orthogroups that every genome has", warehouse.query("core-clusters"), []),
        (
            "Subfamilies, with their signature residues",
            warehouse.query("subfamilies", residues=5),
            ["subfamily", "parent", "genomes", "gene", "signature"],
        ),
        (
            f"Proteins of {motile} that follow the trait `motile`",
            warehouse.query("trait", focus=motile, trait="motile"),
            ["protein", "gene", "score", "q_value"],
        ),
        (
            "Predicted functions in sim02, which has no annotations",
            warehouse.query("go-terms", genome="sim02"),
            ["protein", "term", "name", "score"],
        ),
        ("Subgroups of real aminotransferases, against their known functions", scores, []),
    ]
    print(replace(built, next=[]))
    for title, result, columns in shown:
        rows = result.arrow().slice(0, 5)
        print(f"\n{title}\n\n{Result(warehouse.session(), rows.select(columns or rows.column_names))}")
    print(f"\n{NOTICE}\n\nTry next:\n\n    export FAMHOUSE_WAREHOUSE={shlex.quote(str(warehouse.path))}")
    print("\n".join(f"    famhouse {command}" for command in NEXT))
