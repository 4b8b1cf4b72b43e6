import re
from collections.abc import Sequence
from typing import Annotated, Any

from famhouse.core.options import Between
from famhouse.errors import UsageError
from famhouse.queries.numbering import find_member, site_names
from famhouse.queries.reports import Figure
from famhouse.queries.subgroups.of_subgroups import OfSubgroups
from famhouse.store.session import Session

MAX_LOGOS, MAX_SITES = 12, 120


class PlotSubgroupLogos(OfSubgroups, Figure):
    """A sequence logo of each subgroup, at the sites that best tell the subgroups apart or at chosen ones."""

    member: Annotated[str | None, "The sequence to number by. Default: the first subgroup's representative."] = None
    subgroups: Annotated[Sequence[str], "The subgroups to show. Default: the 12 largest."] = ()
    sites: Annotated[Sequence[str], "The member's residues to show, such as 81-95,171. Default: the best."] = ()
    n: Annotated[int, "Without --sites, how many sites to show.", Between(1, MAX_SITES)] = 30

    def chart(self, session: Session) -> Any:
        import altair as alt
        import numpy as np

        from famhouse.methods.residues import encode_rows
        from famhouse.methods.subgroups.specificity import frequencies, letter_heights, specificity
        from famhouse.queries.logos import logo

        run, grouped = self.chosen_run(session), self.grouped(session)
        shown = self.chosen_subgroups(session, self.subgroups)[: None if self.subgroups else MAX_LOGOS]
        rows = session.arrays(grouped.within("select * exclude (a3m, sequence, description) from {} order by member"))
        groups = [np.flatnonzero(rows["subgroup"] == name) for name in shown]
        leader = rows["member"][groups[0][rows["is_representative"][groups[0]].argmax()]]
        member = find_member(session, grouped, self.member) if self.member else leader
        names = site_names(session, rows["alignment"][0], member)

        shares = frequencies(encode_rows(rows["aligned"].tolist()), groups)
        sizes = np.array([len(group) for group in groups])
        best = np.argsort(-specificity(shares, sizes).round(9), kind="stable")[: self.n]
        columns = self._columns(names, member) if self.sites else sorted(best.tolist())
        sites = [names[column + 1] for column in columns]
        logos = [
            logo(heights, sites, [name, f"({len(group):,})"], has_axis=name == shown[-1])
            for name, group, heights in zip(shown, groups, letter_heights(shares[:, columns]), strict=True)
        ]
        which = "Chosen" if self.sites else "The most conserved" if len(shown) == 1 else "The most specific"
        subtitle = f"{which} sites, in bits, numbered as in {member}"
        return alt.vconcat(*logos, spacing=6, title=alt.Title(f"Subgroups: {run}", subtitle=subtitle))

    def _columns(self, names: dict[int, str], member: str) -> list[int]:
        """The columns, from 0, of the chosen residues."""
        column_of = {int(name[1:]): position - 1 for position, name in names.items() if "+" not in name}
        columns = set()
        for text in self.sites:
            if not (span := re.fullmatch(r"[A-Za-z]?(\d+)(?:-[A-Za-z]?(\d+))?", text.strip())):
                raise UsageError(f"--sites takes numbers and ranges, such as 81-95,171, and not {text!r}")
            numbers = range(int(span[1]), int(span[2] or span[1]) + 1)
            if not (found := {column for number, column in column_of.items() if number in numbers}):
                has = f"{min(column_of, default=0)} to {max(column_of, default=0)}"
                raise UsageError(f"--sites {text} is in no column: the aligned residues of {member} lie from {has}")
            columns |= found
        if len(columns) > MAX_SITES:
            raise UsageError(f"--sites names {len(columns)} sites, and a figure holds {MAX_SITES}")
        return sorted(columns)
