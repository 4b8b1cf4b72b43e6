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


TRANSLATE = """
import gzip, io
from Bio import SeqIO
for path in sys.argv[1:]:
    features, _, dna = gzip.open(path, "rt").read().partition("##FASTA\\n")
    contigs = SeqIO.to_dict(SeqIO.parse(io.StringIO(dna), "fasta"))
    for cells in (line.split("\\t") for line in features.splitlines() if "\\tCDS\\t" in line):
        tags = dict(pair.split("=", 1) for pair in cells[8].split(";"))
        bases = contigs[cells[0]].seq[int(cells[3]) - 1 : int(cells[4])]
        (bases.reverse_complement() if cells[6] == "-" else bases).translate(11)
"""
COPY = """
import duckdb
duckdb.execute(f"copy (from read_csv('{sys.argv[1]}')) to '{sys.argv[2]}' (format parquet, compression zstd)")
"""


def _fastest(folder, *arguments):
    return min((_load(folder, *arguments) for _ in range(3)), key=lambda cost: cost.seconds)


def bench_gff3(folder):
    """Biopython has no reader of GFF3, so its side splits the lines itself."""
    paths = sorted(DATA.glob("annotated/pneumococcus/*"))
    peer = python(f"import sys\n{TRANSLATE}", *paths, repeat=3)
    yield speed_up(
        "Loading 15 pneumococci from GFF3",
        _fastest(folder, "proteome", *paths),
        peer,
        "Biopython, parsing and translating alone,",
        1,
    )


def bench_plain_table(folder):
    table = cached("annotations_3.4M.tsv", lambda path: large_files.write_table(path, 101 * 10**6))
    ours, peer = _fastest(folder, "annotations", table), python(f"import sys\n{COPY}", table, folder / "copy", repeat=3)
    with table.open() as lines:
        what = f"load annotations, {sum(1 for _ in lines) / 1e6:.1f} M rows, against a bare COPY to zstd Parquet"
    detail = f"{ours.seconds:.2f} s and {ours.memory:.2f} GB; COPY {peer.seconds:.2f} s"
    yield Figure(what, ours.seconds / peer.seconds, "x the time", must=3, at_most=True, detail=detail)


def bench_small(folder):
    paths = [folder / f"g{number}.faa" for number in range(6)]
    for number, path in enumerate(paths):
        path.write_text("".join(f">g{number}_{n}\nMKWLE{'F' * number}{'H' * n}\n" for n in range(20)))
    yield Figure("Loading 20 proteins into a new warehouse", _fastest(folder, "proteome", paths[0]).seconds, "s")
    later = min(famhouse(folder / "warehouse", "load", "proteome", path).seconds for path in paths[1:])
    yield Figure("Loading 20 more", later, "s")


def bench_presence(folder):
    cost = _load(folder, "presence", DATA / "associations/kpn_spe_meropenem/gene_presence_absence.Rtab.gz")
    yield Figure("load presence, 2,630 genomes of Klebsiella", cost.seconds, "s", detail=f"{cost.memory:.2f} GB")
