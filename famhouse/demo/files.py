"""Writes a simulation as the ordinary files that a user would bring."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from famhouse.demo.simulate import Design, Gene, Genome, Simulation
from famhouse.formats.fasta import write_fasta

ROOTS = {
    "GO:0003674": "molecular_function",
    "GO:0008150": "biological_process",
    "GO:0005575": "cellular_component",
}


@dataclass(frozen=True)
class SimulatedFiles:
    """`annotations` and the domains of `library` and `classification` come from every other genome.

    `truth` has a row per protein: genome, protein, superfamily, family, subfamily, module.
    """

    proteomes: list[Path]
    genomes: Path
    ontology: Path
    annotations: Path
    library: Path
    classification: Path
    truth: Path


def write_simulation(design: Design, folder: Path) -> SimulatedFiles:
    """Simulate genomes into `folder`."""
    simulation = Simulation(design)
    genomes = list(simulation.genomes())
    (folder / "proteomes").mkdir(parents=True, exist_ok=True)
    files = SimulatedFiles(
        [write_proteome(genome, folder / "proteomes" / f"{genome.name}.faa") for genome in genomes],
        genomes=folder / "genomes.tsv",
        ontology=folder / "go.obo",
        annotations=folder / "annotations.tsv",
        library=folder / "domains.faa",
        classification=folder / "domains.tsv",
        truth=folder / "truth.tsv",
    )
    write_table(
        files.genomes,
        ["genome", "species", "phylum", "motile"],
        ([g.name, f"Simulatum {g.name}", g.phylum, "yes" if any(g.modules[:1]) else "no"] for g in genomes),
    )
    write_table(files.truth, ["genome", "protein", "superfamily", "family", "subfamily", "module"], _truth(genomes))
    _write_ontology(simulation.genes, files.ontology)

    studied = [(protein, protein.gene) for genome in genomes[::2] for protein in genome.proteins if protein.gene]
    write_table(
        files.annotations,
        ["protein", "kind", "term", "evidence"],
        ([protein.name, "go", chain[-1][0], "IDA"] for protein, gene in studied for chain in functions(gene)),
    )
    with files.library.open("w") as file:
        write_fasta(file, ((f"d_{protein.name}", protein.sequence[1:]) for protein, _ in studied))
    paths = ([f"d_{protein.name}", f"sf{gene.superfamily}/fam{gene.family}"] for protein, gene in studied)
    write_table(files.classification, ["member", "path"], paths)
    return files


def write_proteome(genome: Genome, path: Path) -> Path:
    """Write a genome's proteins under UniProt's style of header."""
    with path.open("w") as file:
        for protein in genome.proteins:
            gene = protein.gene
            name = f"Simulated family {gene.family} protein" if gene else "Uncharacterized protein"
            header = f"{protein.name} {name} OS=Simulatum {genome.name}" + (f" GN={gene.symbol}" if gene else "")
            write_fasta(file, [(header, protein.sequence)])
    return path


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([header, *rows])


def functions(gene: Gene) -> list[list[tuple[str, str]]]:
    """A gene's GO terms: for each aspect, the (term, name) on the way down from its root."""
    activity, process, place = ROOTS.items()
    pathway = gene.superfamily % 4 + 100 if gene.module is None else gene.module
    return [
        [
            activity,
            (f"GO:91{gene.superfamily:05d}", f"simulated activity of superfamily {gene.superfamily}"),
            (f"GO:92{3 * gene.family + gene.subfamily:05d}", f"simulated activity of {gene.symbol}"),
        ],
        [
            process,
            (f"GO:93{pathway:05d}", f"simulated process {pathway}" if pathway else "simulated motility"),
        ],
        [place, (f"GO:94{gene.family % 3:05d}", f"simulated compartment {gene.family % 3}")],
    ]


def _write_ontology(genes: list[Gene], path: Path) -> None:
    stanzas = {}
    for chain in (chain for gene in genes for chain in functions(gene)):
        for depth, (term, name) in enumerate(chain):
            parent = f"is_a: {chain[depth - 1][0]}\n" if depth else ""
            stanzas[term] = f"[Term]\nid: {term}\nname: {name}\nnamespace: {chain[0][1]}\n{parent}"
    path.write_text("\n".join(["format-version: 1.2\nontology: go\n", *stanzas.values()]))


def _truth(genomes: list[Genome]) -> Iterator[list[object]]:
    for genome in genomes:
        for protein in genome.proteins:
            gene = protein.gene
            planted = [f"sf{gene.superfamily}", f"fam{gene.family}", gene.symbol, gene.module] if gene else [None] * 4
            yield [genome.name, protein.name, *planted]
