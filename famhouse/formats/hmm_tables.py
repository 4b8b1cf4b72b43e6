"""The tables that go with a library of HMMs.

ko_list      KOfam's: knum, threshold, score_type (`full` or `domain`) and definition
Thresholds   model and threshold, and perhaps domain_threshold or score_type; NCBIfam's hmm_PGAP.tsv too
Clans        Pfam-A.clans.tsv, which has no header, or Pfam-A.hmm.dat
"""

import re
from dataclasses import dataclass, field

from famhouse.formats.files import InputFile, matching_lines
from famhouse.formats.tables import MISSING, find_header, read_table

_SYNONYMS = {
    **dict.fromkeys(["knum", "ncbi_accession", "hmm", "name", "accession", "profile", "ko"], "model"),
    **dict.fromkeys(["sequence_cutoff", "sequence_threshold", "cutoff", "bitscore", "score", "ga"], "threshold"),
    "domain_cutoff": "domain_threshold",
    "definition": "description",
}
_CLAN = re.compile(r"(PF\d{5})(?:\.\d+)?(?:[\t,;](CL\d{4})?.*)?")
_PFAM_DATA = re.compile(r"#=GF AC\s+(PF\d{5})(?:(?!\n//).)*?(?:\n#=GF CL\s+(\S+)|\n//)", re.S)
# A bit score that nothing reaches. HMMER takes -99999 for no threshold.
UNREACHABLE = 1e6


@dataclass
class HmmTables:
    """What some tables say, by a model's name or its accession less the version.

    `cutoffs` are the bit scores that the whole sequence and a domain must reach. `clans` is empty text for a family
    of no clan.
    """

    cutoffs: dict[str, tuple[float, float]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    clans: dict[str, str] = field(default_factory=dict)
    is_kofam: bool = False

    def add(self, file: InputFile) -> bool:
        """Read a file, if it is such a table."""
        head = file.head()
        if "#=GF AC" in head and "#=GF ML" in head:
            with file.text() as text:
                self.clans |= dict(_PFAM_DATA.findall(text.read()))
        elif re.match(r"\s*PF\d{5}[\t,;](CL\d{4}|\\N)?[\t,;]", head):
            self.clans |= {row[1]: row[2] or "" for _, row in matching_lines(file, _CLAN, "Pfam's clans")}
        elif find_header(file, ["model", "threshold"], _SYNONYMS):
            self.is_kofam |= bool(re.search(r"\bknum\b", head, re.I))
            for line, row in read_table(file, ["model", "threshold"], _SYNONYMS, by_program=self.is_kofam):
                self._add_row(file, line, {name: cell.strip('"') for name, cell in row.items()})
        else:
            return False
        return True

    def _add_row(self, file: InputFile, line: int, row: dict[str, str]) -> None:
        def bits(cell: str) -> float | None:
            if cell.lower() in MISSING | {"-"}:
                return None
            if not re.fullmatch(r"-?\d+([.,]\d*)?([eE][-+]?0?\d)?", cell):
                raise file.error(line, f"the threshold {cell!r} is not a bit score")
            return float(cell.replace(",", "."))

        model, whole, domain = key_of(row["model"]), bits(row["threshold"]), bits(row.get("domain_threshold", ""))
        if model in self.cutoffs:
            raise file.error(line, f"{row['model']} is listed twice")
        if whole is not None:
            is_domain = row.get("score_type", "").lower() == "domain"
            self.cutoffs[model] = (0, whole) if is_domain else (whole, domain or 0)
        if row.get("description"):
            self.descriptions[model] = row["description"]


def key_of(name: str) -> str:
    """An accession less its version, or a model's name less the `.hmm` of its file."""
    return re.sub(r"\.hmm$|(?<=\d{5})\.\d+$", "", name)
