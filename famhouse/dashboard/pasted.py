"""Tells protein sequences from words, in a box of one line, where a browser has turned line ends into spaces."""

import re

MIN_RESIDUES, MIN_MEAN_BLOCK = 20, 8
# In lower case, the rare letters are left to words, most of which have one of them.
_BLOCK = re.compile(r"[A-Z*-]+|[ac-ik-np-tvwxy*-]+")


def as_fasta(text: str) -> str | None:
    """The text as FASTA, if it is that, or residues that may be in numbered blocks."""
    if not text.startswith(">"):
        blocks = [word for word in text.split() if not word.isdecimal()]
        size = sum(map(len, blocks))
        is_sequence = all(map(_BLOCK.fullmatch, blocks)) and size >= max(MIN_RESIDUES, MIN_MEAN_BLOCK * len(blocks))
        return f">pasted\n{''.join(blocks)}\n" if is_sequence else None
    return "".join(map(_record, re.split(r"(?:^|\s)>", text)[1:]))


def _record(text: str) -> str:
    """The sequence is the last words: lines of one length, and a shorter one. Or one line alone."""
    name, *words = text.split() or ["pasted"]
    lines = words[-1:]
    for word in reversed(words[:-1]):
        is_line = len(word) == len(lines[0]) if lines[1:] else len(word) >= max(len(lines[0]), 10)
        if not (is_line and _BLOCK.fullmatch(word) and word.isupper() == lines[-1].isupper()):
            break
        lines.insert(0, word)
    return f">{name}\n{''.join(lines)}\n"
