"""Protein names as text: when two are the same, and what a protein may be called if no homologue's name is sure."""

import re
from collections import Counter
from collections.abc import Sequence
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


def cleaned(name: str) -> str:
    """A description as it can be passed on: `Putative malate synthase (Fragment)` is `malate synthase`."""
    return _ASIDE.sub("", name).strip()


def key_of(name: str) -> str:
    """What the spellings of one name share: its words, whatever their case, order and punctuation."""
    return " ".join(sorted(re.findall(r"[^\W_]+", cleaned(name).lower())))


def phrases(name: str) -> dict[str, str]:
    """The runs of a name's words that could name its family, by their lower case.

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
    spans = ((start, stop) for start in range(first, len(words)) for stop in range(start + 1, start + MAX_WORDS + 1))
    found = (
        " ".join(words[start:stop])
        for start, stop in spans
        if stop <= len(words) and is_edge[start] and is_edge[stop - 1]
        if not heads or any(start <= head < stop for head in heads)
    )
    return {phrase.lower(): phrase for phrase in found if phrase.count("(") == phrase.count(")")}


def common_phrase(names: Sequence[dict[str, str]], weights: Sequence[float]) -> tuple[str, int, float] | None:
    """The longest of the `phrases` with about the most weight, the place of its first holder, and its share."""
    support: Counter[str] = Counter()
    for its, weight in zip(names, weights, strict=True):
        support.update(dict.fromkeys(its, weight))
    if not support:
        return None
    enough = 0.8 * max(support.values())
    best = max(
        (each for each in support if support[each] >= enough), key=lambda each: (each.count(" "), support[each], each)
    )
    holder = next(place for place, its in enumerate(names) if best in its)
    return names[holder][best], holder, support[best] / sum(weights)


def general_name(phrase: str, is_whole: bool) -> str:
    """`tRNA ligase family protein`; or, for a match to a part of the protein, `tRNA ligase domain protein`."""
    return (
        phrase
        if _GENERAL.search(phrase) and _CLASS.search(phrase)
        else f"{phrase} {'family' if is_whole else 'domain'} protein"
    )
