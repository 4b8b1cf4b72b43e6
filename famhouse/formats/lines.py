"""Files of one record to a line."""

import re
from collections.abc import Iterator

from famhouse.formats.files import InputFile


def data_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    with file.text() as text:
        for number, line in enumerate(text, 1):
            if (line := line.strip()) and line[0] != "#":
                yield number, line


def matching_lines(file: InputFile, row: re.Pattern[str], what: str) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in data_lines(file):
        if not (match := row.fullmatch(line)):
            raise file.error(number, f"this is not a row of {what}: the file may be cut short")
        yield number, match
