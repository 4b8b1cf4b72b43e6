"""Tables of hits: BLAST's outfmt 6, 7 and 10, and those of DIAMOND and MMseqs2.

There are two readers. `read_hits` takes a table however it was saved, and names the line of any fault. DuckDB,
through `hits_query`, is far faster, and takes a table only as a program wrote it.
"""

import csv
import glob
import re
import uuid
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from famhouse.core.sql import Sql, literal
from famhouse.formats.files import InputFile
from famhouse.formats.hits.layout import COLUMNS, LARGEST_FRACTION, STANDARD, Layout, is_standard
from famhouse.formats.tables import MAX_TITLE_LINES

_REMEDY = 'name the columns with --columns, such as "qseqid sseqid evalue bitscore"'
_FIELDS = re.compile(r"#\s*Fields:(.*)")
_COUNT = re.compile(r"# (\d{1,9}) hits found")
_DUCKDB_TYPES = {"string": "varchar", "double": "double", "int64": "integer"}


class Start(NamedTuple):
    """How a table's first row is read. A delimiter of None is any white space."""

    line: int
    delimiter: str | None
    layout: Layout
    is_commented: bool


def find_start(file: InputFile, columns: str | None) -> Start | None:
    """None for a table with no rows, as outfmt 7 is when nothing was found."""
    head = file.head().lstrip()
    if head.startswith((">", "<")) or re.match(r"T?(PSI|RPS)?BLAST[NPX]? \d", head):
        raise file.error(1, "this is not a table of hits nor BLAST's XML: search with -outfmt 6, 7 or 5")
    given = Layout.named(columns) if columns else None
    stated, titles = None, []
    with file.text() as text:
        for number, line in enumerate(text, 1):
            delimiter = _delimiter(line)
            cells = _cells(line, delimiter)
            if (heading := _heading(line, cells)) or line.startswith("#") or not "".join(cells).strip():
                stated = heading or stated
                continue
            layout = given or stated or (_standard(file, number, cells) if len(cells) >= 12 else None)
            try:
                if not layout:
                    raise ValueError(f"this row has {len(cells)} columns, not the usual 12")
                layout.read(cells)
                return Start(number, delimiter, layout, head.startswith("#"))
            except ValueError as error:
                titles.append(file.error(number, f"{error}" if stated and not given else f"{error}: {_REMEDY}"))
                # A title comes before any header, and has next to no numbers.
                if stated or len(titles) > MAX_TITLE_LINES or sum(map(_is_number, cells)) > 2:
                    raise titles[-1] from None
    if titles:
        raise titles[0]
    if not re.search(r"^# (\d+ hits found|BLAST processed)", head, re.M):
        raise file.error(1, "the file has a header but no hits")
    return None


def _standard(file: InputFile, number: int, cells: list[str]) -> Layout:
    """The standard twelve, with any columns after them ignored."""
    layout = Layout.named(STANDARD + " other" * (len(cells) - 12))
    if len(cells) > 12 and any(cells[12:]) and any(map(_is_number, cells[2:])) and not is_standard(cells):
        raise file.error(
            number, f"this row has {len(cells)} columns, and they do not start with the usual 12: {_REMEDY}"
        )
    return layout


def _delimiter(line: str) -> str | None:
    return "\t" if "\t" in line else max(";,", key=line.count) if re.search("[;,]", line) else None


def _cells(line: str, delimiter: str | None) -> list[str]:
    line = line.rstrip("\n").lstrip("\ufeff")
    if delimiter is None:
        return line.split()
    if delimiter == "\t":
        cells = line.split("\t")
        return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [re.sub(r"^(\d+),(?=\d)", r"\1.", cell) for cell in cells] if delimiter == ";" else cells


def _heading(line: str, cells: list[str]) -> Layout | None:
    """The layout that a `# Fields:` line or a header row states."""
    if fields := _FIELDS.match(line):
        return Layout.of(fields[1].split(","))
    layout = Layout.of(cells) if not line.startswith("#") or "\t" in line else None
    # Proteins may be called `query` and `subject`, but a header has no numbers.
    return layout if layout and not any(map(_is_number, cells)) else None


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", cell.strip(), re.I))


def read_hits(file: InputFile, start: Start, is_named: bool) -> Iterator[tuple[Any, ...]]:
    """Each row's values, in the order of `COLUMNS`. Unless the user named the columns, a later header may."""
    layout, promised = start.layout, 0
    with file.text() as text:
        for number, line in enumerate(text, 1):
            cells = _cells(line, start.delimiter)
            if line.lstrip("\ufeff").startswith("#"):
                layout = layout if is_named else _heading(line, cells) or layout
                promised = int(count[1]) if (count := _COUNT.match(line)) else 0
            elif number >= start.line and "".join(cells).strip():
                promised -= 1
                try:
                    yield layout.read(cells)
                except ValueError as error:
                    if not (heading := _heading(line, cells)):
                        cause = "" if line.endswith("\n") else ": the file may be cut short"
                        raise file.error(number, f"{error}{cause}") from None
                    layout = layout if is_named else heading
    if promised > 0:
        raise file.error(number, f"the last query lacks {promised:,} of its hits: the file is cut short")


def hits_query(file: InputFile, start: Start, scratch: Path) -> Sql | None:
    """A query for a table's rows, or None if it is not as a program wrote it. The query may yet fail."""
    if start.delimiter != "\t" or not start.layout.is_direct():
        return None
    skipped = start.line - 1
    path = scratch / f"{uuid.uuid4().hex}.tsv" if start.is_commented else file.uncompressed(scratch)
    if start.is_commented:
        with file.text() as text, path.open("w", encoding="utf-8") as rows:
            if not _copy_rows(text, rows, skipped):
                return None
        skipped = 0

    fields = {at: field for field, at in start.layout.places.items() if field in COLUMNS}
    types = {
        fields.get(at, f"unused{at}"): _DUCKDB_TYPES[COLUMNS.get(fields.get(at, ""), "string")]
        for at in range(len(start.layout.headings))
    }
    percent = f" replace (if(identity <= {LARGEST_FRACTION}, 100 * identity, identity) as identity)"
    return Sql(
        f"select *{percent if 'identity' in types else ''} from read_csv({literal(glob.escape(str(path)))}, "
        f"columns = {types}, skip = {skipped}, delim = '\t', quote = '', escape = '', header = false, "
        "auto_detect = false, compression = 'none', hive_partitioning = false)"
    )


def _copy_rows(content: IO[str], plain: IO[str], skipped: int) -> bool:
    """Copy a table less its comments, since DuckDB would cut a name at a `#`.

    False if they change its columns, or are BLAST's and lack its last line.
    """
    top = "".join(islice(content, skipped))
    fields, is_blasts, chunk = set(_FIELDS.findall(top)), bool(_COUNT.search(top)), ""
    while start := content.read(1 << 22):
        chunk = "\n" + start + content.readline()
        fields |= set(_FIELDS.findall(chunk))
        plain.write(re.sub(r"\n#.*", "", chunk)[1:])
    return len(fields) <= 1 and (not is_blasts or "\n# BLAST processed" in chunk[-200:])
