"""Aligned enzyme families of known function from Swiss-Prot, none related to the benchmarks' seven superfamilies.

The source is Swiss-Prot of 2014 with its GO functions, a BLAST database in Debian's `metastudent-data`. Filling the
cache needs blastdbcmd and DIAMOND, and takes a few minutes.
"""

import csv
import json
import lzma
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, cached
from famhouse.formats.fasta import read_fasta, write_fasta
from famhouse.formats.files import InputFile
from famhouse.methods.alignment import align
from famhouse.methods.residues import encode_rows

DATABASE = "/usr/share/metastudent-data/dataset_201401/MFO/goasp.fasta"
SEVEN = sorted((DATA / "enzymes").glob("*"))
MIN_MEMBERS, MIN_ALONE, MAX_FUNCTIONS = 5, 20, 14


def swiss_prot_families():
    """The codes and the GO terms of each family's rows. Some families have one function, and some several.

    Some of the largest come a second time with more members, so that size alone does not give away the answer.
    """
    large = cached("enzyme_families_large.json", lambda path: _make(path, [200, 400, 600], 250, 3))
    return [(encode_rows(rows), np.array(terms)) for rows, terms in _small_families() + json.loads(large.read_text())]


def prokaryote_families():
    """The codes, GO terms and genomes of the same families in the 32 prokaryotes. A term is that of the best hit."""
    families = json.loads(cached("enzyme_families_in_genomes.json", _find_in_genomes).read_text())
    return [(encode_rows(rows), np.array(terms), genomes) for rows, terms, genomes in families]


def benchmark_family(folder):
    """The aligned rows and the GO terms of one of the seven."""
    with (folder / "labels.tsv").open() as file:
        terms = {row["member"]: row["go_id"] for row in csv.DictReader(file, delimiter="\t")}
    records = list(read_fasta(InputFile.of(folder / "alignment.afa.xz")))
    return [record.sequence for record in records], np.array([terms[record.name] for record in records])


def single_functions(codes, terms):
    """The rows of each function that has enough to be a family alone."""
    return [codes[terms == term] for term in np.unique(terms) if (terms == term).sum() >= MIN_ALONE]


def _small_families():
    return json.loads(cached("enzyme_families.json", lambda path: _make(path, [50, 80, 120], 0, 1)).read_text())


def _find_in_genomes(path):
    genomes_of = defaultdict(set)
    for file in sorted(DATA.glob("genomes/prokaryotes/*")):
        for record in read_fasta(InputFile.of(file)):
            genomes_of[record.sequence.upper().strip("*")].add(file.name.split(".")[0])
    sequences = sorted(sequence for sequence in genomes_of if sequence.isalpha())
    known = [
        (f"{family}_{term}_{number}", row.replace("-", ""))
        for family, (rows, terms) in enumerate(_small_families())
        for number, (row, term) in enumerate(zip(rows, terms, strict=True))
    ]
    found = defaultdict(list)
    for query, subject in _search(enumerate(sequences), known, "-k", 1, "--id", 40, *_covering(80)):
        family, term, _ = subject.split("_")
        found[int(family)].append((sequences[int(query)], term, sorted(genomes_of[sequences[int(query)]])))
    columns = (zip(*members, strict=True) for _, members in sorted(found.items()) if len(members) >= 10)
    path.write_text(json.dumps([(align(members), terms, genomes) for members, terms, genomes in columns]))


def _make(path, sizes, min_rows, step):
    families = [each for each in _families(_enzymes(sizes)) if len(each) >= min_rows][::step]
    columns = (zip(*family, strict=True) for family in families)
    path.write_text(json.dumps([(align(sequences), terms) for sequences, terms in columns]))


def _output_of(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout.splitlines()


def _search(queries, subjects, *options):
    """The names of the query and the subject of each hit."""
    with tempfile.TemporaryDirectory() as folder:
        for name, records in (("queries", queries), ("subjects", subjects)):
            with Path(folder, name).open("w") as file:
                write_fasta(file, records)
        hits = _output_of(
            "diamond", "blastp", "-q", f"{folder}/queries", "-d", f"{folder}/subjects", "--quiet", *options
        )
    return [line.split()[:2] for line in hits]


def _covering(percent):
    return "--query-cover", percent, "--subject-cover", percent


def _enzymes(sizes):
    """Some sequences of each GO term that is a full EC number, from the proteins that have just one such term."""
    with lzma.open(DATA / "go/go-basic_2021-12-15.obo.xz", "rt") as file:
        stanzas = file.read().split("[Term]")
    reactions = {re.search(r"GO:\d+", text)[0] for text in stanzas if re.search(r"xref: EC:(\d+\.){3}\d+", text)}
    found, random = defaultdict(set), np.random.default_rng(0)
    for line in _output_of("blastdbcmd", "-db", DATABASE, "-entry", "all", "-outfmt", "%t %s"):
        title, sequence = line.split()
        if len(terms := reactions.intersection(re.findall(r"GO:\d+", title))) == 1 and 120 < len(sequence) < 1000:
            found[terms.pop()].add(sequence)
    return {
        term: random.permutation(sorted(sequences))[: random.choice(sizes)].tolist()
        for term, sequences in sorted(found.items())
        if len(sequences) >= MIN_MEMBERS
    }


def _families(by_term):
    """Lists of (sequence, term). The largest term that is left takes those whose typical sequences are alike."""
    typical = {term: sorted(sequences, key=len)[len(sequences) // 2] for term, sequences in by_term.items()}
    seven = [pair for each in SEVEN for pair in zip(*benchmark_family(each), strict=True)]
    subjects = [(f"row{number}", row.replace("-", "")) for number, (row, _) in enumerate(seven[::5])]
    left_out = {term for _, term in seven} | {
        term for term, _ in _search(typical.items(), subjects, "--very-sensitive")
    }
    typical = {term: sequence for term, sequence in typical.items() if term not in left_out}

    # An EC number may have unrelated enzymes. Only those like the typical one are kept.
    queries = [(f"{term}_{number}", each) for term in typical for number, each in enumerate(by_term[term])]
    members, related = defaultdict(set), defaultdict(set)
    for query, subject in _search(queries, typical.items(), "--sensitive", "-e", 1e-4, "-k", 100):
        term, number = query.split("_")
        if subject == term:
            members[term].add(by_term[term][int(number)])
    for one, other in _search(typical.items(), typical.items(), "--ultra-sensitive", *_covering(40)):
        related[one].add(other)
        related[other].add(one)

    left = sorted((term for term in typical if len(members[term]) >= MIN_MEMBERS), key=lambda t: -len(members[t]))
    while left:
        near = related[left[0]].union(*(related[term] for term in related[left[0]]), left[:1])
        group = [term for term in left if term in near][:MAX_FUNCTIONS]
        left = [term for term in left if term not in group]
        if len(family := [(each, term) for term in group for each in sorted(members[term])]) >= MIN_ALONE:
            yield family
