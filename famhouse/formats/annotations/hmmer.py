"""What HMMER and KofamScan write.

domtblout   of hmmsearch or hmmscan: a row per domain, in 22 columns and a description
KofamScan   `detail` or `detail-tsv`: gene, KO, threshold, score, E-value. A row that reaches its threshold has a `*`
"""

import re
from collections.abc import Iterator

from famhouse.formats.annotations.terms import Annotation
from famhouse.formats.files import InputFile, matching_lines

_DOMAIN = re.compile(
    r"(\S+) +(\S+) +(\d+) +(\S+) +(\S+) +(\d+)(?: +\S+){3} +\d+ +\d+ +\S+ +(\d[\d.]*(?:e[-+]?\d+)?)(?: +\S+){2}"
    r" +\d+ +(\d+) +(\d{1,9}) +(\d{1,9}) +\d+ +\d+ +[\d.]+(?: .*)?".replace(" +", "[ \t]+").replace(
        "(?: .*)", r"(?:\s.*)"
    )
)
_KO = re.compile(r"(\*?)\s*(\S+)\s+(K\d{5})\s+(?:\S+\s+)?-?\d+\.\d+\s+\d[\d.e+-]*(?:\s.*)?")
DOMTBLOUT = re.compile(rf"^#.*this domain.*hmm coord|^{_DOMAIN.pattern}$", re.M)
KOFAMSCAN = re.compile(r"^#\s*gene name\s+KO\s+thrshld|^\*\s+\S+\s+K\d{5}\s+\d+\.\d+\s+\d", re.M)


def read_domtblout(file: InputFile) -> Iterator[tuple[int, str, str, str, int, int, float]]:
    """Each domain's line, protein, library, signature, aligned start and stop, and independent E-value."""
    is_scan = _is_hmmscan(file)
    for line, row in matching_lines(file, _DOMAIN, "HMMER's domtblout"):
        protein, model, accession = row.group(4, 1, 2) if is_scan else row.group(1, 4, 5)
        library = next(
            (name for start, name in [("PF", "Pfam"), ("TIGR", "TIGRFAM")] if accession.startswith(start)), "HMMER"
        )
        signature = model if accession == "-" else re.sub(r"\.\d+$", "", accession)
        yield line, protein, library, signature, int(row[9]), int(row[10]), float(row[7])


def _is_hmmscan(file: InputFile) -> bool:
    """Whether the models are the targets. From 3.1 the file says so; else the rows' coordinates or accessions do."""
    votes = 0
    with file.text() as text:
        for line in text:
            if program := re.match(r"# Program: +(\w+)", line):
                return program[1] == "hmmscan"
            if not votes and (row := _DOMAIN.match(line)):
                target, query, model_stop, stop = map(int, row.group(3, 6, 8, 10))
                fits_scan, fits_search = model_stop <= target and stop <= query, model_stop <= query and stop <= target
                votes = fits_scan - fits_search or (row[2] != "-") - (row[5] != "-")
    if not votes and next(matching_lines(file, _DOMAIN, "HMMER's domtblout"), None):
        raise file.error(None, "nothing says whether hmmscan or hmmsearch wrote this: keep the comments at its end")
    return votes > 0


def read_kofamscan(file: InputFile) -> Iterator[Annotation]:
    for line, row in matching_lines(file, _KO, "KofamScan's output"):
        if row[1]:
            yield line, row[2], "ko", row[3], None
