"""Libraries of profile HMMs, in HMMER's text or binary format, read by pyhmmer."""

import io
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple, cast

from famhouse.formats.files import InputFile

_HEADER = re.compile(r"(?s)HMMER(?=.*?\nNAME[ \t]+\S)(?=.*?\nLENG[ \t]+\d{1,6}\s)(?=.*?\nALPH[ \t]+\w)")


class Model(NamedTuple):
    """`hmm` is in HMMER's binary format."""

    line: int | None
    name: str
    accession: str | None
    description: str | None
    length: int
    has_cutoffs: bool
    hmm: bytes


def _is_binary(file: InputFile) -> bool:
    with file.binary() as content:
        return content.read(4)[1:] == b"\xed\xed\xe8"


def is_library(file: InputFile) -> bool:
    return _is_binary(file) or file.head().lstrip().startswith("HMMER")


def read_hmms(file: InputFile, cutoffs: Callable[[str, str | None], tuple[float, float] | None]) -> Iterator[Model]:
    """A file's models. `cutoffs`, given a name and an accession, may give gathering thresholds in place of theirs."""
    from pyhmmer.plan7 import HMMFile

    if not is_library(file):
        raise file.error(1, "this is not a library of HMMER's profile HMMs")
    for line, entry in [(None, None)] if _is_binary(file) else _entries(file):
        try:
            with (
                file.binary() if entry is None else io.BytesIO(entry) as stream,
                HMMFile(cast(BinaryIO, stream)) as models,
            ):
                for hmm in models:
                    if not hmm.alphabet.is_amino():
                        raise file.error(line, f"{hmm.name} is a model of nucleotides, not of proteins")
                    if given := cutoffs(hmm.name, hmm.accession):
                        hmm.cutoffs.gathering = given
                    # When and how a model was built is no part of its content.
                    hmm.creation_time = hmm.command_line = None
                    hmm.write(binary := io.BytesIO(), binary=True)
                    has_cutoffs = hmm.cutoffs.gathering is not None
                    yield Model(line, hmm.name, hmm.accession, hmm.description, hmm.M, has_cutoffs, binary.getvalue())
        except (ValueError, EOFError) as error:
            raise file.error(line, f"this model is cut short or damaged ({error})") from None


def _entries(file: InputFile) -> Iterator[tuple[int | None, bytes | None]]:
    """Each model's first line and text. HMMER gives no line for a fault, and crashes on a model with no ALPH."""
    line, rest = 1, ""
    with file.text() as text:
        while chunk := text.read(1 << 22):
            *whole, rest = (rest + chunk).split("\n//")
            for entry in whole:
                model = entry.lstrip()
                start = line + entry.count("\n", 0, len(entry) - len(model))
                if not _HEADER.match(model):
                    raise file.error(start, "this model is cut short or damaged: it needs NAME, LENG and ALPH")
                yield start, f"{model}\n//\n".encode()
                line += entry.count("\n") + 1
    if rest.strip():
        raise file.error(line + rest.rstrip().count("\n"), "the last model has no closing `//`: the file is cut short")
