"""Protein names as text: when two are the same, and what a protein may be called if no homologue's name is sure."""

import re
from functools import lru_cache
from itertools import pairwise

# What says how sure a name is, or what became of one gene, and so is not passed on.
_ASIDE = re.compile(
    r"(?i)^(?:(?:multispecies|low quality protein|predicted):\s*"
    r"|(?:putative|probable|possible|predicted|conserved)\s+)+"
    r"|\s*\((?:fragments?|EC [\d.n-]+)\)|,\s*(?:putative|partial)$|\s+precursor$"
)
_GENERAL = re.compile(r"(?i)\b(?:super|sub)?family\b|\bdomain\b|-like\b|\brepeat\b")
# Words with which a general name neither begins nor ends. Alone, they name nothing.
_EMPTY = re.compile(
    r"(?i)proteins?|subunit|chain|component|(super|sub)?family|domain(-containing)?|homolog|type|class|system|factor"
    r"|and|of|for|in|the|to|large|small|alpha|beta|gamma|delta|bifunctional|inner|outer|membrane|cell|mitochondrial"
    r"|chloroplastic|cytoplasmic|peroxisomal|uncharacteri[sz]ed|\W*\w{0,2}\W*"
)
# A protein's own symbol, such as RecA or Cdc7, says too much, unless a family is named after it.
_SYMBOL = re.compile(r"[A-Za-z][a-z]{2}[A-Z]\d?|[A-Za-z]{3}\d+")
# Words before a class that are no substrate, or one that a whole family shares.
_OF_THE_CLASS = re.compile(r"[a-z]?[A-Z]{3,4}(-\w+)?|[Tt]ranscriptional|[Pp]rotein|[Rr]esponse")
_CLASS = re.compile(r"(?i)(?:ase|porter|regulator|channel)\b")
MAX_WORDS = 5
# One genome after another meets the same names.
_remembered = lru_cache(1 << 16)


@_remembered
def cleaned(name: str) -> str:
    """A description as it can be passed on: `Putative malate synthase (Fragment)` is `malate synthase`."""
    return _ASIDE.sub("", name).strip()


@_remembered
def key_of(name: str) -> str:
    """What the spellings of one name share: its words, whatever their case, order and punctuation."""
    return " ".join(sorted(re.findall(r"[^\W_]+", cleaned(name).lower())))


@_remembered
def phrases(name: str) -> tuple[str, ...]:
    """The runs of a name's words that could name its family.

    The name of an enzyme or a transporter begins with its substrate, in which a family's members differ. So that is
    left out, unless it is one such as DNA or ABC.
    """
    words = re.split(r"\s+|--|,|;|(?<=yl)-(?=tRNA)", re.sub(r"\s*\[.*?\]", "", cleaned(name)))
    words = [word for word in words if word]
    heads = [place for place, word in enumerate(words) if _CLASS.search(word)]
    first = 0
    if heads and not _GENERAL.search(name):
        first = heads[0]
        while first and _OF_THE_CLASS.fullmatch(words[first - 1]):
            first -= 1
    is_edge = [
        not _EMPTY.fullmatch(word) and (not _SYMBOL.fullmatch(word) or _GENERAL.match(after))
        for word, after in pairwise([*words, ""])
    ]
    found = (
        " ".join(words[start : last + 1])
        for start in range(first, len(words))
        if is_edge[start]
        for last in range(start, min(start + MAX_WORDS, len(words)))
        if is_edge[last] and (not heads or any(start <= head <= last for head in heads))
    )
    return tuple(phrase for phrase in found if phrase.count("(") == phrase.count(")"))


@_remembered
def general_name(phrase: str, is_whole: bool) -> str:
    """`tRNA ligase family protein`; or, for a match to a part of the protein, `tRNA ligase domain protein`."""
    return (
        phrase
        if _GENERAL.search(phrase) and _CLASS.search(phrase)
        else f"{phrase} {'family' if is_whole else 'domain'} protein"
    )
