"""`famhouse demo`."""

from pathlib import Path

from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.warehouse import Warehouse


def tour(folder: Path, seed: int) -> None:
    """Simulate genomes, send them through the real loaders and analyses, and print what was found."""
    files = write_simulation(Design(seed=seed), folder / "files")
    warehouse = Warehouse(folder / "warehouse")
    warehouse.load("proteome", *files.proteomes)
    warehouse.load("genomes", files.genomes)
    warehouse.summary(warehouse.run("clusters")).print()
