"""Writes rows as an Excel workbook, in which text stays text: no formula, link, date or number is read into it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter

from famhouse.errors import DataError

MAX_ROWS, MAX_TEXT = 1_048_575, 32_767


def write_workbook(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """One sheet, with a header that stays in view. Lists are joined by semicolons."""
    with xlsxwriter.Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": path.parent}) as book:
        sheet, bold, row = book.add_worksheet(), book.add_format({"bold": True}), 0
        for column, name in enumerate(names):
            sheet.set_column(column, column, max(14, len(name) + 4))
            sheet.write_string(0, column, name, bold)
        for row, values in enumerate(rows, 1):
            if row > MAX_ROWS:
                raise DataError(f"a spreadsheet holds at most {MAX_ROWS:,} rows: write TSV, or fewer rows")
            for column, value in enumerate(values):
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
                    sheet.write_number(row, column, value)
                elif value is not None:
                    text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
                    if len(text) > MAX_TEXT:
                        raise DataError(f"{names[column]} of row {row:,} is longer than a cell can hold: write TSV")
                    sheet.write_string(row, column, text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, len(names) - 1)
