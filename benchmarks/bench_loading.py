"""The loaders of proteins and annotations: each whole load, beside a reader that only parses the file."""

import shutil

from benchmarks import large_files
from benchmarks.harness import DATA, Figure, cached, famhouse, python, speed_up

SEQIO = "from Bio import SeqIO\nfor record in SeqIO.parse(sys.argv[1], '{}'): pass"
GOA = "from Bio.UniProt import GOA\nfor row in GOA.gafiterator(open(sys.argv[1])): pass"
SWISSPROT = "from Bio import SwissProt\nfor record in SwissProt.parse(sys.argv[1]): pass"
PROTEOME, UNIPROT = ["proteome", "--reference", "r"], ["uniprot", "--reference", "r"]
# Each format's writer, larger size in MB, command, and Biopython's reader if it has one.
LOADERS = {
    "FASTA": (large_files.write_fasta, 100, PROTEOME, SEQIO.format("fasta")),
    "GenBank": (large_files.write_genbank, 100, PROTEOME, SEQIO.format("genbank")),
    "UniProt XML": (large_files.write_xml, 100, UNIPROT, SEQIO.format("uniprot-xml")),
    "UniProt JSON": (large_files.write_json, 100, UNIPROT, None),
    "GAF": (large_files.write_gaf, 200, ["annotations"], GOA),
    "InterProScan": (large_files.write_interproscan, 100, ["annotations"], None),
    "a plain table of annotations": (large_files.write_table, 30, ["annotations"], None),
}


def _load(folder, *arguments):
    shutil.rmtree(folder / "warehouse", ignore_errors=True)
    return famhouse(folder / "warehouse", "load", *arguments)


def _peer(code, path):
    return python(f"import sys\n{code}", path)


def bench_flat_file(folder):
    path = cached("uniprot_1GB.dat", lambda path: large_files.write_flat_file(path, 10**9))
    ours = min((_load(folder, *UNIPROT, path) for _ in range(2)), key=lambda cost: cost.seconds)
    yield speed_up("Loading a 1 GB UniProt flat file", ours, _peer(SWISSPROT, path), "Bio.SwissProt.parse", 2, 5)
    yield Figure("Its peak memory", ours.memory, "GB", must=1.5, at_most=True)


def bench_formats(folder):
    for name, (write, megabytes, command, peer) in LOADERS.items():
        for size in (megabytes // 10, megabytes):
            write(folder / "file", size * 10**6)
            ours, what = _load(folder, *command, folder / "file"), f"Loading {size} MB of {name}"
            if peer:
                yield speed_up(what, ours, _peer(peer, folder / "file"), "Biopython, parsing alone,")
            else:
                yield Figure(what, ours.seconds, "s", detail=f"{ours.memory:.2f} GB")


def bench_real_files(folder):
    for what, *arguments in [
        ("32 prokaryotes", "proteome", DATA / "genomes/prokaryotes"),
        ("go-basic.obo, with its closure", "ontology", DATA / "go/go-basic_2021-12-15.obo.xz"),
    ]:
        cost = _load(folder, *arguments)
        yield Figure(f"Loading {what}", cost.seconds, "s", detail=f"{cost.memory:.2f} GB")
