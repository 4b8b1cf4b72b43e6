"""Tells an alignment's match columns from its insertions. No format says which of these it follows.

One case       every column is a match column, and `.` is a gap like `-`
A2M, A3M       upper case and `-` are match columns, of which every row has as many; lower case is inserted
CDD            rows of one length, padded with `-`; a column that holds lower case is inserted
Masked         rows of one length, with both cases in some column; case means nothing
Not aligned    rows of several lengths, with no gaps
"""

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from famhouse.formats.fasta import Record
from famhouse.formats.files import InputFile

_LOWER, _UPPER = string.ascii_lowercase.encode(), string.ascii_uppercase.encode()
_TERMINAL_STOP = re.compile(r"\*(?=[-.]*$)")


class Row(NamedTuple):
    """`aligned` is the match columns; `inserted` is the row in A3M, if it has insertions."""

    line: int
    name: str
    description: str
    aligned: str | None
    sequence: str
    inserted: str | None


def to_rows(file: InputFile, records: Sequence[Record], unaligned: bool = False) -> list[Row]:
    """Each record's match columns and residues. With `unaligned`, gaps are dropped and there are no columns."""
    texts = [_letters(file, record) for record in records]
    residues = [text.translate(None, b"-.").upper() for text in texts]
    _check_protein(file, records, residues)
    a3m = None if unaligned else _as_a3m(file, records, texts)
    if a3m is None:
        return [Row(*each[:3], None, letters.decode(), None) for each, letters in zip(records, residues, strict=True)]
    rows = []
    for record, letters, text in zip(records, residues, a3m, strict=True):
        aligned = text.translate(None, _LOWER)
        inserted = text.decode() if len(text) > len(aligned) else None
        rows.append(Row(*record[:3], aligned.decode(), letters.decode(), inserted))
    return rows


def has_inner_stop(record: Record) -> bool:
    return "*" in record.sequence and "*" in record.sequence.rstrip("-.*")


def _letters(file: InputFile, record: Record) -> bytes:
    """The row in letters, `-` and `.` alone."""
    text = record.sequence.encode()
    if not text.translate(None, _LOWER + _UPPER + b"-."):
        return text
    # MMseqs2 ends an A3M with a zero byte.
    row = record.sequence.replace("\0", "").replace("~", "-")
    if stray := re.search(r"[^A-Za-z.*?-]", row):
        raise file.error(record.line, f"the row {record.name} holds `{stray[0]}`, which is no residue")
    return re.sub(r"[*?]", "x" if row.islower() else "X", _TERMINAL_STOP.sub(".", row)).encode()


def _check_protein(file: InputFile, records: Sequence[Record], residues: list[bytes]) -> None:
    total = sum(map(len, residues))
    if not total:
        raise file.error(1, "the file holds no sequences")
    others = b"".join(letters.translate(None, b"ACGTUN") for letters in residues[:1000])
    sampled = sum(map(len, residues[:1000]))
    if sampled >= 20 and 10 * len(others) <= sampled and not others.translate(None, b"RYKMSWBDHVX"):
        raise file.error(records[0].line, "these are nucleotide sequences: load their translations")


def _as_a3m(file: InputFile, records: Sequence[Record], texts: list[bytes]) -> list[bytes] | None:
    is_even = len(set(map(len, texts))) == 1
    widths = list(map(len, texts))
    if not all(text.upper() == text for text in texts) and not all(text.lower() == text for text in texts):
        widths = [len(text.translate(None, _LOWER + b".")) for text in texts]
        if len(set(widths)) == 1:
            return [text.replace(b".", b"") for text in texts]
        if is_even and (inserted := _inserted_columns(texts)):
            return [_without_padding(text, inserted) for text in texts]
    if is_even:
        return [text.upper().replace(b".", b"-") for text in texts]
    if not any(b"-" in text or b"." in text.rstrip(b".") for text in texts):
        return None
    usual = Counter(widths).most_common(1)[0][0]
    odd, width = next((record, width) for record, width in zip(records, widths, strict=True) if width != usual)
    raise file.error(
        odd.line,
        f"the row {odd.name} has {width:,} columns where others have {usual:,}: the file may be cut short. "
        "If these sequences are not aligned, add --unaligned",
    )


def _inserted_columns(texts: list[bytes]) -> list[bool] | None:
    """Which columns hold lower case; None if one of them holds upper case too."""
    whole, width = b"".join(texts), len(texts[0])
    columns = (whole[at::width].translate(None, b"-.") for at in range(width))
    cases = [(column.upper() != column, column.lower() != column) for column in columns]
    return None if (True, True) in cases else [has_lower for has_lower, _ in cases]


def _without_padding(text: bytes, inserted: list[bool]) -> bytes:
    text = text.replace(b".", b"-")
    return bytes(compress(text, (letter != 45 or not is_in for letter, is_in in zip(text, inserted, strict=True))))
