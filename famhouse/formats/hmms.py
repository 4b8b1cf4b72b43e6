"""Libraries of profile HMMs, in HMMER's text or binary format, read by pyhmmer."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from famhouse.formats.files import InputFile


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
            with file.binary() if entry is None else io.BytesIO(entry) as stream, HMMFile(stream) as models:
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
    """Each model's first line and text. HMMER itself gives no line for a fault, and takes no blank lines."""
    line, rest = 1, ""
    with file.text() as text:
        while chunk := text.read(1 << 22):
            *whole, rest = re.split(r"\n//", rest + chunk)
            for entry in whole:
                model = entry.lstrip()
                yield line + entry.count("\n", 0, len(entry) - len(model)), f"{model}\n//\n".encode()
                line += entry.count("\n") + 1
    if rest.strip():
        raise file.error(line + rest.rstrip().count("\n"), "the last model has no closing `//`: the file is cut short")
