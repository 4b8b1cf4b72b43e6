"""Works out which genomes have a trait, from the options of a query or a figure, and scores profiles by it."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

from famhouse.core.console import counted, log, some
from famhouse.core.options import Command
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import NO, YES, require_genomes
from famhouse.pangenome.loaded_trees import loaded_tree
from famhouse.queries.profiles.stored import Source
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


class Labelled(Command):
    """The options that split genomes into those with a trait and those without."""

    trait: Annotated[str | None, "A column of the table given to `load genomes`."] = None
    positive: Annotated[Sequence[str], "The values that mean having the trait, such as R,I. Default: yes."] = ()
    negative: Annotated[Sequence[str], "The values that mean lacking it, such as S. Default: no."] = ()
    threshold: Annotated[float | None, "To read a trait of numbers as yes or no: the least that means having it."] = (
        None
    )
    present: Annotated[Sequence[str], "Instead of --trait: the genomes that have the trait."] = ()
    absent: Annotated[Sequence[str], "Instead of --trait: the genomes that lack it."] = ()

    def labels(self, session: Session) -> dict[str, bool]:
        """Whether each labelled genome has the trait. Empty if no trait was named."""
        if self.trait is None:
            if self.positive or self.negative or self.threshold is not None:
                raise UsageError("--positive, --negative and --threshold say how to read a --trait: name one")
            return self._listed(session)
        if self.present or self.absent:
            raise UsageError("give either --trait, or --present and --absent")
        values = self._values(session, self.trait)
        if self.threshold is None:
            return self._by_words(values)
        if self.positive or self.negative:
            raise UsageError("give either --threshold, or --positive and --negative")
        return {genome: self._reaches(self.threshold, genome, value) for genome, value in values.items()}

    def numbers(self, session: Session) -> dict[str, float] | None:
        """Each genome's value, if the trait is one of numbers and no option says to read it as yes or no.

        A bound such as `>32` lies just beyond its number, which is all that ranks need.
        """
        if (
            self.trait is None
            or self.threshold is not None
            or any([self.positive, self.negative, self.present, self.absent])
        ):
            return None
        values = self._values(session, self.trait)
        bounds = {genome: _bound(value) for genome, value in values.items()}
        if all(value.lower() in YES + NO for value in values.values()) or not all(
            math.isfinite(number) for _, number in bounds.values()
        ):
            return None
        beyond = {"<": -math.inf, ">": math.inf}
        return {genome: math.nextafter(number, beyond.get(sign, number)) for genome, (sign, number) in bounds.items()}

    def sides(self) -> tuple[str, str]:
        """What a legend calls having the trait, and lacking it."""
        if self.threshold is not None:
            return f"{self.threshold:g} or more", f"under {self.threshold:g}"
        return ", ".join(self.positive) or "yes", ", ".join(self.negative) or "no"

    def _listed(self, session: Session) -> dict[str, bool]:
        if bool(self.present) != bool(self.absent):
            raise UsageError("--present and --absent go together: name genomes on both sides")
        if both := sorted(set(self.present) & set(self.absent)):
            raise UsageError(f"{both[0]} is in both --present and --absent")
        in_matrices = session.column("from store.known_genomes anti join store.proteins using (genome)")
        require_genomes(session, {*self.present, *self.absent}.difference(in_matrices), "genome")
        return dict.fromkeys(self.present, True) | dict.fromkeys(self.absent, False)

    def _values(self, session: Session, trait: str) -> dict[str, str]:
        known = session.column("select distinct trait from traits order by trait = $trait desc, trait", trait=trait)
        if not (matches := [name for name in known if name.lower() == trait.lower()]):
            raise unknown("trait", trait, known, "Use `famhouse load genomes`.")
        return dict(sorted(session.rows("select genome, value from traits where trait = $trait", trait=matches[0])))

    def _by_words(self, values: dict[str, str]) -> dict[str, bool]:
        found = sorted(set(values.values()))
        if not self.positive and not self.negative:
            if others := [value for value in found if value.lower() not in YES + NO]:
                raise UsageError(
                    f"{self.trait} has values other than yes and no ({', '.join(others[:6])}): say which is which "
                    "with --positive and --negative, or for numbers with --threshold"
                )
            return {genome: value.lower() in YES for genome, value in values.items()}
        if not self.positive or not self.negative:
            raise UsageError(f"--positive and --negative go together. {self.trait} has: {', '.join(found[:12])}")
        yes, no = ({word.lower() for word in words} for words in (self.positive, self.negative))
        if both := sorted(yes & no):
            raise UsageError(f"{both[0]!r} is in both --positive and --negative")
        for word in (*self.positive, *self.negative):
            if word.lower() not in map(str.lower, found):
                raise unknown(f"{self.trait} value", word, found)
        return {genome: value.lower() in yes for genome, value in values.items() if value.lower() in yes | no}

    def _reaches(self, threshold: float, genome: str, value: str) -> bool:
        """A value may be a bound, as MICs are (`>32`, `<=0.5`), if that lies wholly on one side."""
        sign, number = _bound(value)
        if math.isnan(number):
            raise DataError(f"{self.trait} of {genome} is {value!r}, not a number: use --positive and --negative")
        reaches = number > threshold if sign == "<" else number >= threshold
        if sign.startswith("<" if reaches else ">"):
            raise DataError(f"{self.trait} of {genome} is {value!r}, which may lie on either side of --threshold")
        return reaches


def _bound(value: str) -> tuple[str, float]:
    """The sign, if any, and the number of a value such as `8` or `<=0.5`; NaN if it has no number."""
    sign = value[: len(value) - len(value.lstrip("<>=≤≥"))].replace("≤", "<=").replace("≥", ">=")
    try:
        return sign, float(value.lstrip("<>=≤≥"))
    except ValueError:
        return sign, math.nan


def trait_scores(session: Session, source: Source, labels: Mapping[str, float]) -> "pa.Table":
    """How well each item follows a trait of yes and no, or of numbers. Profiles that a cap cut short are left out."""
    import numpy as np

    from famhouse.methods.profiles.association import TraitScorer

    profiles, partial = source.profiles, source.partial_items()
    scorer = TraitScorer(profiles, loaded_tree(session, profiles.genomes, labels))
    values, is_yes_no = list(scorer.usable(labels).values()), all(isinstance(each, bool) for each in labels.values())
    profiled = f"of the profiled genomes{f' besides {profiles.focus}' if profiles.focus else ''}"
    if len(set(values)) < 2 and is_yes_no:
        sides = f"{sum(values)} have the trait and {len(values) - sum(values)} lack it"
        raise DataError(f"{profiled}, {sides}: at least one of each is needed")
    if len(set(values)) < 2:
        raise DataError(f"{profiled}, {len(values)} have a value, and no two of those differ")
    if unprofiled := sorted(labels.keys() - {profiles.focus, *profiles.genomes}):
        log.warning(f"Labelled, but not profiled, and so left out: {some(unprofiled, 'genome')}")
    if labels.get(profiles.focus) is False:
        log.warning(f"{profiles.focus} lacks the trait, and so perhaps its genes: a --focus that has it will show more")
    if partial:
        log.warning(f"A cap on hits cut short the profiles of {counted(len(partial), 'protein')}, which are left out")
    is_partial = np.isin(np.arange(profiles.cells.shape[0]), partial)
    return (scorer.scores if is_yes_no else scorer.correlations)(labels, is_partial)
