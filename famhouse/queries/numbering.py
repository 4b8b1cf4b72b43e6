"""Finds the member of an alignment that a user names, and numbers the columns as its residues."""

from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.store.session import Session


def find_member(session: Session, members: Sql, name: str) -> str:
    """The member of this name, or else the one whose name holds it as a part, as `sp|P42336|X/748-1064` does."""
    for test in ("member = $name", "list_contains(string_split_regex(member, '[|/]'), $name)"):
        found = session.column(members.within(f"select member from {{}} where {test} order by 1", name=name))
        if len(found) > 1:
            raise UsageError(f"{name!r} fits {len(found)} members ({', '.join(found[:4])}): give a whole name")
        if found:
            return str(found[0])
    raise unknown("member", name, session.column(members.within("select member from {} order by 1 limit 5000")))


def numbering(alignment: str, member: str) -> Sql:
    """A row for each column: its `position`, the member's `residue`, and that one's `number`, null at a gap."""
    return Sql.beside(__file__, "numbering", alignment=alignment, member=member)


def site_names(session: Session, alignment: str, member: str) -> dict[int, str]:
    """For each column from 1, the member's residue and number: `K802`. The gaps after that are `802+1`, `802+2`..."""
    rows = session.rows(numbering(alignment, member).within("select position, residue, number from {} order by 1"))
    names, last, gaps = {}, next((number - 1 for _, _, number in rows if number), 0), 0
    for position, residue, number in rows:
        last, gaps = (number, 0) if number else (last, gaps + 1)
        names[position] = f"{residue}{number}" if number else f"{last}+{gaps}"
    return names
