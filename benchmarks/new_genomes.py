"""The test of annotating a new genome: bare proteomes, and Swiss-Prot of 2014 less all that is close to them.

The reference is Debian's metastudent-data. Its EC numbers are those GO terms that ec2go maps to one full number.
"""

import re
import subprocess
from pathlib import Path

import pandas as pd
import pyarrow as pa
from xopen import xopen

from benchmarks.harness import DATA, THREADS, cached
from famhouse.methods.search import builtin

SWISS_PROT = Path("/usr/share/metastudent-data/dataset_201401")
TESTED = {"ecoli": "prokaryotes", "saccharomyces": "eukaryotes"}
FITTED = {"bsubtilis": "prokaryotes"}


def amino_acid_of(ligase):
    """The stem that "Lysine--tRNA ligase" and "lysyl-tRNA synthetase" share, or None if no amino acid is named."""
    if not (found := re.search(r"(\w+)-+trna", ligase.lower())):
        return None
    # Glutamate's and glutamine's ligases differ only in their endings.
    return "glutamin" if found[1].startswith("glutamin") else re.sub(r"(inyl|yl|ine|ate)$", "", found[1])


def swiss_prot():
    """Each entry's accession, sequence and GO terms."""

    def make(path):
        sequences, terms = {}, {}
        for aspect in ("MFO", "BPO", "CCO"):
            listing = ["blastdbcmd", "-db", SWISS_PROT / aspect / "goasp.fasta", "-entry", "all", "-outfmt", "%t %s"]
            for line in subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines():
                accession, listed, sequences[accession] = re.split("[| ]", line)
                terms.setdefault(accession, set()).update(listed.split(","))
        rows = [(accession, sequence, sorted(terms[accession])) for accession, sequence in sequences.items()]
        pd.DataFrame(rows, columns=["accession", "sequence", "go"]).to_parquet(path)

    return pd.read_parquet(cached("swiss_prot.parquet", make))


def ec_numbers(entries):
    """(accession, term) of some entries."""
    with xopen(DATA / "references/ec2go_2016.xz") as file:
        mapped = pd.DataFrame(
            re.findall(r"(?m)^EC:(\d+\.\d+\.\d+\.\d+) .* (GO:\d+)$", file.read()), columns=["term", "go"]
        )
    found = entries[["accession", "go"]].explode("go").merge(mapped.drop_duplicates("go", keep=False))
    return found[["accession", "term"]].drop_duplicates()


def proteome(name):
    """The accession and sequence of each of a genome's proteins that UniProt has."""
    with xopen(DATA / "genomes" / (TESTED | FITTED)[name] / f"{name}.faa.gz") as file:
        records = re.findall(r"(?m)^>(?:sp|tr)\|(\w+)\|.*\n([^>]*)", file.read())
    return pd.DataFrame([(name, text.replace("\n", "")) for name, text in records], columns=["accession", "sequence"])


def hits_of(name):
    """A genome's hits in all of Swiss-Prot, by their rows in `proteome` and `swiss_prot`."""

    def make(path):
        queries, subjects = proteome(name).sequence.tolist(), swiss_prot().sequence.tolist()
        pa.Table.from_batches(builtin.search(queries, subjects, threads=THREADS)).to_pandas().to_parquet(path)

    return pd.read_parquet(cached(f"swiss_prot_hits_{name}.parquet", make))


def too_close(name, entries, identity=60):
    """Which entries are a genome's own, or so identical to one of its proteins over half of their length."""
    hits = hits_of(name)
    covered = (hits.subject_stop - hits.subject_start + 1) / entries.sequence.str.len().to_numpy()[hits.subject]
    close = hits.subject[(hits.identity >= identity) & (covered >= 0.5)]
    return entries.index.isin(close) | entries.accession.isin(proteome(name).accession).to_numpy()
