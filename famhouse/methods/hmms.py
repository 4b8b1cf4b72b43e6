"""Builds profile HMMs with pyhmmer, aligns to them, and turns them into bytes and back."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, TypeAlias

from pyhmmer.easel import Alphabet, DigitalMSA, DigitalSequence, DigitalSequenceBlock, MSAFile, TextSequence
from pyhmmer.plan7 import Background, Builder, HMMFile, TraceAligner

AMINO = Alphabet.amino()
# pyhmmer's stubs lack much of what a model has, its probabilities included.
Hmm: TypeAlias = Any
# In A2M, an O is no residue but a marker.
_NO_PYRROLYSINE = str.maketrans("Oo", "Kk")


def digital(sequences: Sequence[str]) -> "DigitalSequenceBlock[Any]":
    """Sequences as HMMER reads them, each named by its place."""
    return DigitalSequenceBlock(AMINO, (_digital(str(place), each) for place, each in enumerate(sequences)))


def _digital(name: str, sequence: str) -> "DigitalSequence[Any]":
    return TextSequence(name=name, sequence=sequence).digitize(AMINO)


def build_hmm(name: str, rows: Sequence[str], **options: Any) -> Hmm:
    """A model with a match state for each column of some A3M rows. `options` are those of pyhmmer's `Builder`.

    A lone row with no gap or insertion is scored by BLOSUM62, as in phmmer. The same rows give the same bytes.
    """
    builder = Builder(AMINO, architecture="hand", **options)
    if len(rows) == 1 and rows[0].isalpha() and rows[0].isupper():
        hmm = builder.build(_digital(name, rows[0]), Background(AMINO))[0]
    else:
        text = "".join(f">{place}\n{row.translate(_NO_PYRROLYSINE)}\n" for place, row in enumerate(rows))
        with MSAFile(BytesIO(text.encode()), "a2m", digital=True, alphabet=AMINO) as file:
            alignment = file.read()
        assert isinstance(alignment, DigitalMSA)
        alignment.name = name
        hmm = builder.build_msa(alignment, Background(AMINO))[0]
    hmm.command_line = hmm.creation_time = None
    return hmm


def hmmalign(hmm: Hmm, sequences: Sequence[str]) -> list[str]:
    """A row in A3M for each whole sequence, as hmmalign gives it: matches in upper case, insertions in lower."""
    aligner, block = TraceAligner(), digital(sequences)
    alignment: Any = aligner.align_traces(hmm, block, aligner.compute_traces(hmm, block), all_consensus_cols=True)
    return [str(row).replace(".", "") for row in alignment.alignment]


def to_bytes(hmm: Hmm) -> bytes:
    """A model in HMMER's binary format."""
    buffer = BytesIO()
    hmm.write(buffer, binary=True)
    return buffer.getvalue()


def from_bytes(data: bytes) -> Hmm:
    """The model that `to_bytes` wrote."""
    with HMMFile(BytesIO(data)) as file:
        hmm = next(file)
    return hmm
