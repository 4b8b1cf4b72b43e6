"""The built-in search beside DIAMOND: speed in three shapes, sensitivity, false hits, and a thousand strains.

famhouse is timed as `run search`, from a loaded warehouse to published hits. DIAMOND is timed as one bare call on the
same distinct sequences, with the settings that `--engine diamond` gives it.
"""

import random

import duckdb
import numpy as np
import pandas as pd

from benchmarks.harness import DATA, THREADS, Figure, copy_of, famhouse, prokaryotes, speed_up, timed
from benchmarks.new_genomes import swiss_prot
from famhouse import Warehouse
from famhouse.formats.fasta import write_fasta
from famhouse.methods.search import builtin
from famhouse.methods.search.engines import MAX_EVALUE, SEARCH_SPACE, SEARCHED_SEQUENCES
from famhouse.methods.search.programs import FIELDS

EUKARYOTES = ("plasmodium", "saccharomyces", "trypanosoma", "giardia_intestinalis")
FOUND = """
    select count(*) as pairs, avg((ours.query is not null)::int)
    from (select distinct least(query, subject) as query, greatest(query, subject) as subject from theirs
        where evalue < $evalue and query <> subject)
    left join ours using (query, subject)
"""


def diamond(folder, queries, subjects, mode="--sensitive"):
    """The cost of searching (number, sequence) pairs, and the hits."""
    for name, records in (("queries", queries), ("subjects", subjects)):
        with (folder / f"{name}.fa").open("w") as file:
            write_fasta(file, records)
    cost = timed(
        *f"diamond blastp -q queries.fa -d subjects.fa -o hits.tsv {mode} --max-target-seqs 0 --quiet".split(),
        *("--evalue", MAX_EVALUE, "--dbsize", SEARCH_SPACE, "--index-chunks", 1, "--threads", THREADS),
        *f"--ignore-warnings --outfmt 6 {FIELDS}".split(),
        cwd=folder,
    )
    names = {"names": ["query", "subject", "evalue"], "usecols": [0, 1, 3]}
    return cost, pd.read_csv(folder / "hits.tsv", sep="\t", **names)


def sequences(path, view="proteins", where="true"):
    return Warehouse(path).sql(f"select distinct digest, sequence from {view} where {where} order by digest").rows()


def share_found(what, path, theirs, must):
    ours = Warehouse(path).sql("select query, subject from store.searched_hits where query < subject").arrow()
    with duckdb.connect() as connection:
        connection.register("ours", ours)
        connection.register("theirs", theirs)
        (pairs, strong), (every, any_) = (connection.execute(FOUND, {"evalue": e}).fetchone() for e in (1e-10, 1))
    detail = f"of {pairs:,}; {any_:.1%} of all its {every:,}; famhouse has {len(ours):,}"
    return Figure(f"{what}: DIAMOND's pairs at E < 1e-10 that are found", 100 * strong, "%", must, detail=detail)


def compared(what, ours, peer, must, goal):
    yield speed_up(what, ours, peer, "DIAMOND", must, goal)
    detail = f"{ours.cpu:.0f} s; DIAMOND {peer.cpu:.0f} s"
    yield Figure(f"{what}, in CPU time", peer.cpu / ours.cpu, "x as fast", must, goal, detail=detail)
    yield Figure(f"{what}: memory", ours.memory, "GB", 4, at_most=True, detail=f"DIAMOND {peer.memory:.1f} GB")


def compiled(folder):
    """Have the kernels compiled, as they are after the first search of an installation."""
    famhouse(folder / "first", "load", "proteome", DATA / "genomes/prokaryotes/helicobacter.faa.gz")
    famhouse(folder / "first", "run", "search")


def all_against_all(folder, what, files, must_find):
    compiled(folder)
    path = folder / "warehouse"
    famhouse(path, "load", "proteome", *files)
    ours, (peer, theirs) = famhouse(path, "run", "search"), diamond(folder, sequences(path), sequences(path))
    yield from compared(what, ours, peer, 2, 4)
    yield share_found(what, path, theirs, must_find)


def bench_prokaryotes(folder):
    yield from all_against_all(folder, "32 prokaryotes", sorted(DATA.glob("genomes/prokaryotes/*")), 99)


def bench_eukaryotes(folder):
    files = [DATA / f"genomes/eukaryotes/{name}.faa.gz" for name in EUKARYOTES]
    yield from all_against_all(folder, "Four eukaryotes with Plasmodium", files, 95)


def bench_reference(folder):
    compiled(folder)
    path = folder / "warehouse"
    famhouse(path, "load", "proteome", DATA / "genomes/prokaryotes/ecoli.faa.gz")
    with (folder / "swiss_prot.faa").open("w") as file:
        write_fasta(file, swiss_prot()[["accession", "sequence"]].to_numpy())
    famhouse(path, "load", "proteome", folder / "swiss_prot.faa", "--reference", "swissprot")
    ours = famhouse(path, "run", "search", "--focus", "ecoli", "--references", "swissprot")
    reference = sequences(path, "reference_proteins")
    peer, theirs = diamond(folder, sequences(path), reference)
    what = f"E. coli against {len(reference):,} sequences of Swiss-Prot"
    yield from compared(what, ours, peer, 1, 2)
    yield share_found(what, path, theirs, 99)


def bench_few(folder):
    path, few = prokaryotes(folder), folder / "few.faa"
    subjects = sequences(path)
    queries = [(number, sequence[1:]) for number, (_, sequence) in enumerate(subjects[:3])]
    with few.open("w") as file:
        write_fasta(file, queries)
    famhouse(path, "load", "proteome", few)
    ours = min((famhouse(copy_of(path, folder), "run", "search") for _ in range(3)), key=lambda cost: cost.seconds)
    yield speed_up(
        "Three new proteins against the 32 prokaryotes", ours, diamond(folder, queries, subjects)[0], "DIAMOND"
    )


def bench_scop(folder):
    """A pair counts once, if it is found in either direction."""
    compiled(folder)
    path = folder / "warehouse"
    famhouse(path, "load", "proteome", DATA / "scop/astral40_2.06.fa.gz", "--reference", "scop")
    domains = Warehouse(path).sql("select sequence, split_part(description, ' ', 1) from reference_proteins").rows()
    classes = pd.Series([sccs for _, sccs in domains]).str.split(".")
    superfamily, fold = (classes.str[:depth].str.join(".").to_numpy() for depth in (3, 2))
    records = list(enumerate(sequence for sequence, _ in domains))

    def counted(hits):
        one, other = np.unique(np.sort(hits.query("query != subject")[["query", "subject"]]), axis=0).T
        return (superfamily[one] == superfamily[other]).sum(), (fold[one] != fold[other]).sum()

    peer, theirs = diamond(folder, records, records)
    usual, ultra = counted(theirs), counted(diamond(folder, records, records, "--ultra-sensitive")[1])
    famhouse(folder / "plain", "load", "proteome", folder / "queries.fa")
    for engine, must, goal, most in [("builtin", usual[0], ultra[0], 20), ("sensitive", ultra[0], None, 20)]:
        path = copy_of(folder / "plain", folder)
        ours = famhouse(path, "run", "search", "--engine", engine)
        true, false = counted(Warehouse(path).sql("select query::int as query, subject::int as subject from hits").df())
        what, peers = f"SCOPe 2.06, `--engine {engine}`", "DIAMOND {:,}; `--ultra-sensitive` {:,}"
        yield Figure(
            f"{what}: pairs within a superfamily", true, "", must, goal, False, peers.format(usual[0], ultra[0])
        )
        yield Figure(f"{what}: pairs across folds", false, "", most, None, True, peers.format(usual[1], ultra[1]))
        yield speed_up(what, ours, peer, "DIAMOND", goal=2 if goal else None)


def bench_false_hits(folder):
    chance = random.Random(0)
    famhouse(folder / "plasmodium", "load", "proteome", DATA / "genomes/eukaryotes/plasmodium.faa.gz")
    plasmodium = [sequence for _, sequence in sequences(folder / "plasmodium")]
    mixed = [sequence for _, sequence in sequences(prokaryotes(folder))[::6]]
    for what, queries, subjects in [
        ("A sixth of the prokaryotes' proteins, shuffled", mixed, ["".join(chance.sample(s, len(s))) for s in mixed]),
        ("Plasmodium, shuffled", plasmodium, ["".join(chance.sample(s, len(s))) for s in plasmodium]),
        ("Plasmodium, reversed", plasmodium, [sequence[::-1] for sequence in plasmodium]),
    ]:
        theirs = len(diamond(folder, enumerate(queries), enumerate(subjects))[1])
        ours = sum(map(len, builtin.search(queries, subjects, threads=THREADS)))
        expected = len(queries) * len(subjects) * MAX_EVALUE / SEARCHED_SEQUENCES
        detail = f"DIAMOND {theirs}; exact E-values would give {expected:.0f}"
        yield Figure(f"{what}: false hits", ours, "", 2 * theirs, at_most=True, detail=detail)
