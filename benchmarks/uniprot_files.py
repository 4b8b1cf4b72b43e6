"""Large UniProt files for benchmarks, made of real entries that are given new accessions and sequences."""

import re
from itertools import count

from xopen import xopen

from benchmarks.harness import DATA

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def _serial(number):
    """Five residues that spell a number, so that no two copies of an entry have the same sequence."""
    return "".join(RESIDUES[number // 20**place % 20] for place in range(5))


def write_flat_file(path, size):
    """At least `size` bytes of Synechocystis and E. coli entries: short ones of TrEMBL, long ones of Swiss-Prot."""
    entries = []
    for name in ("synechocystis_UP000001425.dat.gz", "ecoli_iML1515_2017.dat.xz"):
        with xopen(DATA / "uniprot" / name) as file:
            texts = file.read().split("\n//\n")[:-1]
        entries += [
            re.fullmatch(r"(.*?\nAC   )\w+(.*\nSQ   .*?\n     ).{5}(.*)", text, re.S).groups() for text in texts
        ]
    with path.open("w") as file:
        for number in count():
            start, middle, end = entries[number % len(entries)]
            size -= file.write(f"{start}A0B{number:07d}{middle}{_serial(number)}{end}\n//\n")
            if size <= 0:
                return
