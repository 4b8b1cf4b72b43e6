"""The loaders of hits, alignments, trees, hierarchies and HMMs, beside bare readers of the same files."""

import re
import subprocess
from functools import partial
from random import Random
from tempfile import mkdtemp

from benchmarks.harness import DATA, FORMATS, THREADS, Figure, cached, copy_of, famhouse, python, timed
from famhouse.formats.fasta import read_fasta, write_fasta
from famhouse.formats.files import InputFile

PROTEOMES = sorted(DATA.glob("genomes/prokaryotes/*"))
COPY = """
import duckdb, sys
rows = f"from read_csv('{sys.argv[1]}', header = false, delim = '\\t')"
duckdb.execute(f"copy ({rows}) to '{sys.argv[2]}' (compression zstd)")
"""


def all_against_all(path):
    proteins, database = path.with_name("all.faa"), path.with_name("all.dmnd")
    with proteins.open("w") as file:
        for proteome in PROTEOMES:
            write_fasta(file, ((record.name, record.sequence) for record in read_fasta(InputFile.of(proteome))))
    timed("diamond", "makedb", "--in", proteins, "-d", database)
    timed(
        "diamond",
        "blastp",
        "--sensitive",
        "-e",
        "1e-3",
        "-k",
        1000,
        "-p",
        THREADS,
        "-q",
        proteins,
        "-d",
        database,
        "-o",
        path,
    )


def with_proteomes(folder):
    famhouse(folder / "proteomes", "load", "proteome", *PROTEOMES)
    return folder / "proteomes"


def bench_hits(folder):
    hits, warehouse = cached("all.tsv", all_against_all), with_proteomes(folder)
    ours = min(
        (famhouse(copy_of(warehouse, folder), "load", "hits", hits) for _ in range(2)), key=lambda cost: cost.seconds
    )
    bare = python(COPY, hits, folder / "bare.parquet", repeat=2)
    detail = f"{ours.seconds:.2f} s ({ours.cpu:.1f} s of CPU); COPY {bare.seconds:.2f} s ({bare.cpu:.1f} s)"
    yield Figure(
        "load hits, 6.6 M rows, against a bare COPY to zstd Parquet",
        ours.seconds / bare.seconds,
        "x the time",
        2,
        1.3,
        True,
        detail,
    )
    with (folder / "thrice.tsv").open("wb") as file:
        subprocess.run(["cat", hits, hits, hits], stdout=file, check=True)
    thrice = famhouse(copy_of(warehouse, folder), "load", "hits", folder / "thrice.tsv")
    detail = f"{thrice.memory:.2f} GB against {ours.memory:.2f} GB"
    yield Figure(
        "load hits, peak memory for a file three times as long",
        thrice.memory / ours.memory,
        "x",
        1.25,
        None,
        True,
        detail,
    )


def aligned(count):
    """Named rows of 240 columns."""
    random = Random(0)
    pieces = ["".join(random.choices("ACDEFGHIKLMNPQRSTVWY---", k=60)) for _ in range(1000)]
    return [(f"s{number:08d}", "".join(random.choices(pieces, k=4))) for number in range(count)]


def fasta(count):
    return "".join(f">{name}\n{row}\n" for name, row in aligned(count))


def a3m(count):
    return "".join(f">{name}\n{row[:99]}{'gs' * (int(name[-1]) % 4)}{row[99:]}\n" for name, row in aligned(count))


def blocks(opening, closing, count):
    rows = aligned(count)
    parts = ("".join(f"{name}  {row[at : at + 60]}\n" for name, row in rows) for at in range(0, 240, 60))
    return opening + "\n".join(parts) + closing


def phylip(count):
    return f"{count} 240\n" + "".join(f"{name} {row}\n" for name, row in aligned(count))


def newick(count):
    clades = [f"s{number:08d}:0.12345" for number in range(count)]
    while len(clades) > 1:
        clades = [f"({','.join(clades[at : at + 2])})0.95:0.0123" for at in range(0, len(clades), 2)]
    return clades[0] + ";\n"


def sccs(number):
    return f"a.{number % 97}.{number % 5}.{number % 11}"


def astral(count):
    return "".join(
        f">{name} {sccs(n)} (A:) Protein\n{row.replace('-', '')}\n" for n, (name, row) in enumerate(aligned(count))
    )


def cla(count):
    return "".join(f"d{n}\t1abc\tA:\t{sccs(n)}\t{n}\tcl=1,cf=2,sf=3,fa=4,dm=5,sp=6,px={n}\n" for n in range(count))


def outfmt7(count):
    fields = "query id, subject id, % identity, alignment length, mismatches, gap opens, "
    fields += "q. start, q. end, s. start, s. end, evalue, bit score"
    rows = "".join(f"QUERY\ts{n}\t62.5\t40\t15\t0\t1\t40\t2\t41\t3e-12\t55.5\n" for n in range(50))
    query = f"# BLASTP 2.15.0+\n# Query: QUERY\n# Database: db\n# Fields: {fields}\n# 50 hits found\n{rows}"
    return "".join(query.replace("QUERY", f"q{n}") for n in range(count // 50)) + "# BLAST processed 1 queries\n"


def blast_xml(count):
    """Copies of a real search, which has ten hits."""
    text = (FORMATS / "blast_xml/xml_21500_blastp_001.xml").read_text()
    return re.sub(r"(?s)<Iteration>.*</Iteration>", lambda search: search[0] * (count // 10), text)


def hmms(count):
    model = (FORMATS / "hmmer3_hmm/PF02826.hmm").read_text()
    return "".join(model.replace("NAME  ", f"NAME  m{number}_") for number in range(count))


def beside(folder, what, kind, make, count, reader, rows=None):
    """How much longer a whole load takes than a bare read, at a size and at ten times that size."""
    costs = []
    for size in (count, 10 * count):
        (path := folder / "input").write_text(make(size))
        arguments = [path]
        if rows:
            (folder / "rows").write_text(rows(size))
            arguments = [folder / "rows", "--tree", path]
        code = f"import sys\npath = sys.argv[1]\n{reader}"
        costs.append((famhouse(f"{mkdtemp(dir=folder)}/warehouse", "load", kind, *arguments), python(code, path)))
    (small, small_peer), (ours, peer) = costs
    name = "pyhmmer" if kind == "hmms" else "Biopython"
    detail = f"{small.seconds:.2f} s, then {ours.seconds:.2f} s and {ours.memory:.2f} GB; "
    detail += f"{name} {small_peer.seconds:.2f} s, then {peer.seconds:.2f} s"
    return Figure(
        f"load {kind}, {what.format(f'{count:,} then {10 * count:,}')}",
        peer.seconds / ours.seconds,
        "x as fast",
        detail=detail,
    )


def bench_alignments(folder):
    read = "from Bio import AlignIO; AlignIO.read(path, {!r})".format
    for what, make, reader in [
        ("FASTA", fasta, read("fasta")),
        ("A3M", a3m, "from Bio import SeqIO; list(SeqIO.parse(path, 'fasta'))"),
        ("Clustal", partial(blocks, "CLUSTAL W\n\n", ""), read("clustal")),
        ("Stockholm", partial(blocks, "# STOCKHOLM 1.0\n", "//\n"), read("stockholm")),
        ("PHYLIP", phylip, read("phylip-relaxed")),
    ]:
        yield beside(folder, what + " of {} rows", "alignment", make, 10_000, reader)
    reader = (
        read("fasta").replace("path", "path.replace('input', 'rows')")
        + "; from Bio import Phylo; Phylo.read(path, 'newick')"
    )
    yield beside(folder, "FASTA and Newick of {} tips", "alignment", newick, 10_000, reader, rows=fasta)


def bench_others(folder):
    for what, kind, make, count, reader in [
        (
            "ASTRAL of {} domains",
            "hierarchy",
            astral,
            10_000,
            "from Bio import SeqIO; list(SeqIO.parse(path, 'fasta'))",
        ),
        ("dir.cla of {} domains", "hierarchy", cla, 30_000, "from Bio.SCOP import Cla; list(Cla.parse(open(path)))"),
        (
            "outfmt 7 of {} rows",
            "hits",
            outfmt7,
            10_000,
            "from Bio import SearchIO\nfor _ in SearchIO.parse(path, 'blast-tab', comments=True): pass",
        ),
        ("XML of {} hits", "hits", blast_xml, 2_000, "from Bio import Blast\nfor _ in Blast.parse(path): pass"),
        ("{} models", "hmms", hmms, 100, "from pyhmmer.plan7 import HMMFile; list(HMMFile(path))"),
    ]:
        yield beside(folder, what, kind, make, count, reader)


def bench_members(folder):
    """What placing members in proteins costs, as the proteins that are members grow tenfold."""
    warehouse = with_proteomes(folder)
    proteins = [record.sequence.rstrip("*") for path in PROTEOMES for record in read_fasta(InputFile.of(path))]
    costs = []
    for step in (10, 1):
        with (folder / "pieces.faa").open("w") as file:
            write_fasta(file, ((f"m{n}", whole[5:150]) for n, whole in enumerate(proteins[::step])))
        costs.append(famhouse(copy_of(warehouse, folder), "load", "alignment", folder / "pieces.faa", "--unaligned"))
    detail = f"{costs[0].seconds:.2f} s, then {costs[1].seconds:.2f} s and {costs[1].memory:.2f} GB"
    yield Figure(
        "load alignment, ten times the pieces of 121,000 proteins",
        costs[1].seconds / costs[0].seconds,
        "x the time",
        10,
        None,
        True,
        detail,
    )
