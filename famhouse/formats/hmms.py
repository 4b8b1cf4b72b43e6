"""Libraries of profile HMMs, in HMMER's text or binary format, read by pyhmmer."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, cast

from famhouse.formats.files import InputFile

_HEADER = re.compile(r"(?s)HMMER(?=.*?\nNAME[ \t]+\S)(?=.*?\nLENG[ \t]+\d{1,6}\s)(?=.*?\nALPH[ \t]+\w)")


class Model(NamedTuple):
    """`hmm` is in HMMER's binary format."""

    name: str
    accession: str | None
    description: str | None
    length: int
    hmm: bytes


def read_hmms(file: InputFile) -> Iterator[Model]:
    from pyhmmer.plan7 import HMMFile

    with file.binary() as content:
        is_binary = content.read(4)[1:] == b"\xed\xed\xe8"
    if not is_binary and not file.head().lstrip().startswith("HMMER"):
        raise file.error(1, "this is not a library of HMMER's profile HMMs")
    names: set[str] = set()
    for line, entry in [(None, None)] if is_binary else _entries(file):
        try:
            with (
                file.binary() if entry is None else io.BytesIO(entry) as stream,
                HMMFile(cast(BinaryIO, stream)) as models,
            ):
                for hmm in models:
                    if not hmm.alphabet.is_amino():
                        raise file.error(line, f"{hmm.name} is a model of nucleotides, not of proteins")
                    if hmm.name in names:
                        raise file.error(line, f"an earlier model is also called {hmm.name}")
                    names.add(hmm.name)
                    # When and how a model was built is no part of its content.
                    hmm.creation_time = hmm.command_line = None
                    hmm.write(binary := io.BytesIO(), binary=True)
                    yield Model(hmm.name, hmm.accession, hmm.description, hmm.M, binary.getvalue())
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
