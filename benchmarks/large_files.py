"""Files of any size for benchmarks, made of real records that are given new names and sequences."""

import json
import re
from itertools import cycle

from xopen import xopen

from benchmarks.harness import DATA, FORMATS

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def _serial(number):
    """Five residues that spell a number, so that no two copies of an entry have the same sequence."""
    return "".join(RESIDUES[number // 20**place % 20] for place in range(5))


def _text(name):
    with xopen(DATA / name) as file:
        return file.read()


def _repeat(path, size, records, opening="", closing=""):
    """Write records in turn up to `size` bytes, with a new accession for `\\0` and new residues for `\\1`."""
    with path.open("w") as file:
        file.write(opening)
        for number, record in enumerate(cycle(records)):
            size -= file.write(record.replace("\0", f"A0B{number:07d}").replace("\1", _serial(number)))
            if size <= 0:
                break
        file.write(closing)


def _marked(records, name, residues=None):
    """The records with marks for what follows each pattern's group."""
    named = (re.sub(name, "\\g<1>\0", record, count=1) for record in records)
    return [re.sub(residues, "\\g<1>\1", record) if residues else record for record in named]


def write_flat_file(path, size):
    """Synechocystis and E. coli entries: short ones of TrEMBL, and long ones of Swiss-Prot."""
    text = _text("uniprot/synechocystis_UP000001425.dat.gz") + _text("uniprot/ecoli_iML1515_2017.dat.xz")
    entries = [f"{entry}\n//\n" for entry in text.split("\n//\n")[:-1]]
    _repeat(path, size, _marked(entries, r"(\nAC   )\w+", r"(\nSQ   .*\n     ).{5}"))


def write_xml(path, size):
    opening, *entries = re.split("(?=<entry )", _text("uniprot/synechocystis_UP000001425.xml.gz"))
    _repeat(
        path, size, _marked(entries[:-1], r"(<accession>)\w+", r"(<sequence len.*?>\s*).{5}"), opening, "</uniprot>"
    )


def write_json(path, size):
    entries = [f"{json.dumps(entry)}\n" for entry in json.loads(_text("uniprot/uniprot_rest_2026.json.gz"))["results"]]
    _repeat(path, size, _marked(entries, r'("primaryAccession": ")\w+', r'("sequence": \{"value": ").{5}'))


def write_fasta(path, size):
    records = re.split("^(?=>)", _text("genomes/prokaryotes/ecoli.faa.gz"), flags=re.M)[1:]
    _repeat(path, size, _marked(records, r"^(>..\|)\w+", r"^(>.*\n).{5}"))


def write_genbank(path, size):
    record = (FORMATS / "genbank/NC_000932.gb").read_text()
    record = re.sub(r'(/translation=")[A-Z]{5}', "\\g<1>\1", record.replace('/protein_id="', '/protein_id="\0'))
    _repeat(path, size, [record])


def _write_rows(path, size, text, column, opening=""):
    """A table whose proteins, named in `column`, each keep their number of rows."""
    rows = {}
    for cells in (line.split("\t") for line in text.splitlines() if not line.startswith(("!", "protein\t"))):
        rows.setdefault(cells[column], []).append("\t".join([*cells[:column], "\0", *cells[column + 1 :]]) + "\n")
    _repeat(path, size, ["".join(lines) for lines in rows.values()], opening)


def write_gaf(path, size):
    _write_rows(path, size, _text("go/yeast_sgd_2021-11.gaf.gz"), 1, "!gaf-version: 2.2\n")


def write_interproscan(path, size):
    _write_rows(path, size, _text("go/ecoli_K12_interproscan_2019.tsv.xz"), 0)


def write_table(path, size):
    _write_rows(path, size, _text("go/yeast_annotations.tsv.gz"), 0, "protein\tkind\tterm\tevidence\n")
