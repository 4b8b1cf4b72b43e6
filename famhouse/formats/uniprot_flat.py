"""UniProt's flat file, in the styles before and after 2008 (names) and 2019 (features).

An entry runs from an `ID` line to `//`, and each line starts with a two-letter code. Three quarters of a file are
lines that famhouse does not keep, so no Python runs for a line or an entry: NumPy finds a block's lines by their
codes, and Arrow takes their fields apart a column at a time.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from famhouse.formats.blocks import Block
from famhouse.formats.columns import Items, captured, nonempty, strings
from famhouse.formats.files import InputFile
from famhouse.formats.uniprot import EC_NUMBER, NAMING_DATABASES, SCHEMA

OPENING = b"ID   "
# An evidence tag can wrap across lines, so it is taken out only after they are joined.
_EVIDENCE = r" ?\{ECO:[^}]*\}"


class _Lines:
    """The lines of a block. A selection of them is an array of their indices, in order."""

    def __init__(self, block: Block) -> None:
        self.data, self.bytes = block.data, np.frombuffer(block.data, np.uint8)
        self.ends = block.line_ends
        self.starts = np.concatenate([[0], self.ends[:-1] + 1])
        self.codes = self.byte(0).astype(np.uint16) << 8 | self.byte(1)
        self.openings = self.coded(b"ID")
        self.entries = np.cumsum(self.codes == int.from_bytes(b"ID"), dtype=np.int32) - 1

    def byte(self, column: int, lines: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.asarray(self.bytes.take(self.starts[lines] + column, mode="clip"))

    def coded(self, code: bytes) -> np.ndarray:
        return np.flatnonzero(self.codes == int.from_bytes(code))

    def having(self, lines: np.ndarray, column: int, text: bytes) -> np.ndarray:
        """Those of `lines` with `text` at `column`."""
        for at, byte in enumerate(text, column):
            lines = lines[self.byte(at, lines) == byte]
        return lines

    def items(self, lines: np.ndarray, column: int = 5, width: int | None = None) -> Items:
        """Each line's text from `column` on, with its entry."""
        starts, ends = self.starts[lines] + column, self.ends[lines]
        spans = np.column_stack([np.minimum(starts, ends), np.minimum(starts + width, ends) if width else ends])
        pieces = strings(self.data, np.append(spans, len(self.data)))
        texts = pc.take(pieces, np.arange(0, len(pieces), 2), boundscheck=False)
        return Items(texts, self.entries[lines], len(self.openings))

    def text(self, code: bytes, glue: str = " ") -> pa.Array:
        """Each entry's lines of one code, joined."""
        return pc.binary_join(self.items(self.coded(code)).trimmed().lists(), glue)


def parse_block(file: InputFile, block: Block) -> pa.Table:
    """The entries of a block."""
    lines = _Lines(block)
    _check_structure(file, block, lines)
    numbers, opening = lines.openings + block.line, lines.items(lines.openings).values
    accessions = lines.items(lines.coded(b"AC")).split(";").trimmed()
    sequences = lines.items(lines.coded(b"  ")).squeezed()
    _check_entries(file, numbers, opening, accessions.first(), sequences)
    isoforms = lines.items(lines.having(lines.coded(b"CC"), 11, b"IsoId="), 17)
    keywords = Items.of(pc.replace_substring_regex(lines.text(b"KW"), _EVIDENCE, ""))
    features = lines.coded(b"FT")
    columns = {
        "line": numbers,
        "accession": accessions.first(),
        "secondary_accessions": accessions.after_first().lists(),
        "isoforms": isoforms.without("Sequence=External").field(";", 0).split(",").trimmed().lists(),
        "entry_name": Items.of(opening).field(" ", 0).values,
        "is_reviewed": pc.match_substring_regex(opening, " (Reviewed|STANDARD);"),
        "taxid": captured(lines.text(b"OX"), r"^NCBI_TaxID=(?P<x>\d{1,9})").cast(pa.int64()),
        "organism": _scientific_name(lines.text(b"OS", "\n")),
        "lineage": nonempty(pc.utf8_rtrim(lines.text(b"OC"), ".")),
        "keyword": keywords.split(";").trimmed(" .").lists(),
        "sequence": sequences,
        "features": lines.items(features[lines.byte(5, features) > ord(" ")], width=40).trimmed().lists(),
    }
    return pa.table(columns | _names(lines) | _genes_and_references(lines), SCHEMA)


def _names(lines: _Lines) -> dict[str, pa.Array]:
    described = lines.items(lines.coded(b"DE"))
    first = described.first()
    description = Items.of(first).field("Full=", 1).field(" {ECO:", 0).trimmed("; ").first()
    text = lines.text(b"DE")
    if description.null_count:
        # Before 2008 the names were running text, with synonyms in brackets.
        description = pc.coalesce(description, captured(text, r"^(?P<x>.+?)(?: \(| \[(?:Con|Inc)|\.?$)"))
    numbers = Items.of(text).split("EC").after_first().captured(f"^[= ](?P<x>{EC_NUMBER})")
    return {"description": description, "ec": numbers.lists()}


def _genes_and_references(lines: _Lines) -> dict[str, pa.Array]:
    text = pc.replace_substring_regex(lines.text(b"GN"), _EVIDENCE, "")
    fields = Items.of(text).split(";").without("Synonyms=")
    loci = fields.field("Names=", 1).split(", ").trimmed()
    gene = fields.field("=", 1).field(", ", 0).trimmed().first()
    references = lines.coded(b"DR")

    def of(database: str, width: int | None = None) -> Items:
        return lines.items(lines.having(references, 5, f"{database};".encode()), 7 + len(database), width)

    # Some releases wrote a term's number without `GO:`.
    numbers = of("GO", len("GO:0000000")).field(";", 0).trimmed("GO:").lists()
    return {
        "gene": gene,
        "other_names": loci.merged(of(database).field(";", 0) for database in NAMING_DATABASES).lists(),
        "go": pa.ListArray.from_arrays(numbers.offsets, pc.binary_join_element_wise("GO:", numbers.values, "")),
        "go_evidence": of("GO").field(";", -1).field(":", 0).field(".", 0).trimmed().lists(),
        "interpro": of("InterPro", len("IPR000000")).lists(),
    }


def _scientific_name(organism: pa.Array) -> pa.Array:
    """Drops the common names that follow in brackets. Unlike a strain, they have a capital and no digit."""
    distinct = pc.utf8_rtrim(organism, ".").dictionary_encode()
    unwrapped = pc.replace_substring(pc.replace_substring(distinct.dictionary, "-\n", "-"), "\n", " ")
    names = pc.replace_substring_regex(unwrapped, r"( \([A-Z][^()/\d]*\))+$", "")
    return nonempty(names).take(distinct.indices)


def _check_structure(file: InputFile, block: Block, lines: _Lines) -> None:
    """Every entry is closed before the next opens, and only blank lines stand between them."""
    closings = lines.coded(b"//")
    marks = np.zeros(len(lines.starts) + 1, np.int8)
    marks[lines.openings] += 1
    marks[closings + 1] -= 1
    depth = np.cumsum(marks[:-1], dtype=np.int8)
    for line in np.flatnonzero(depth != 1):
        if depth[line] > 1:
            unclosed = lines.openings[lines.openings < line][-1]
            raise file.error(block.line + int(unclosed), "this entry has no closing `//`")
        if block.data[lines.starts[line] : lines.ends[line]].strip():
            raise file.error(block.line + int(line), "this line is outside any entry: an entry starts with `ID`")
    if len(closings) < len(lines.openings):
        cause = "this entry has no closing `//`: the file is cut short, so fetch it again"
        raise file.error(block.line + int(lines.openings[-1]), cause)


def _check_entries(
    file: InputFile, numbers: np.ndarray, opening: pa.Array, accession: pa.Array, sequence: pa.Array
) -> None:
    stated = Items.of(opening).field(";", -1).trimmed(" A.").first()
    faults = {
        "this is a nucleotide record of EMBL, not a UniProt entry": pc.match_substring(opening, " BP."),
        "this entry has no accession (`AC`)": accession.is_null(),
        "the sequence is not as long as this line says": pc.not_equal(
            stated, pc.binary_length(sequence).cast("string")
        ),
    }
    for cause, is_faulty in faults.items():
        if (first := pc.index(is_faulty, True).as_py()) >= 0:
            raise file.error(int(numbers[first]), cause)
