"""What `query representatives` and `export representatives` share."""

from typing import Annotated

from famhouse.core.console import log
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.queries.subgroups.of_subgroups import WithFunctions
from famhouse.store.session import Session


class Picks(WithFunctions):
    """A panel of members to test."""

    n: Annotated[int, "How many to pick.", Between(1)] = 24

    def picks(self, session: Session) -> Sql:
        """A row for each pick, best first, with its sequence."""
        import numpy as np
        import pyarrow as pa

        from famhouse.methods.residues import encode_rows
        from famhouse.methods.similarity import nearest, pack
        from famhouse.methods.subgroups.representatives import is_full_length, pick_panel

        grouped = self.grouped(session)
        rows = session.arrays(
            grouped.within(
                "select member, subgroup, is_dropout, aligned, length(sequence) as length from {} order by 1"
            )
        )
        members, codes = rows["member"], encode_rows(rows["aligned"].tolist())
        functions = self.functions(members.tolist())
        labels = np.unique(rows["subgroup"], return_inverse=True)[1]
        is_known = np.array([function is not None for function in functions])
        is_whole = is_full_length(codes, labels, rows["length"])
        picks = pick_panel(codes, labels, rows["is_dropout"], is_whole, is_known, self.n)
        if len(picks) < self.n:
            log.info(f"Only {len(picks)} of the {len(members):,} members are full-length and distinct")

        relatives, identity = [None] * len(picks), np.zeros(len(picks))
        if is_known.any():
            places, identity = nearest(pack(codes[picks]), pack(codes[is_known]))
            relatives = members[is_known][places].tolist()
        text = pa.string()
        picked = {"member": pa.array(members[picks], text), "nearest": pa.array(relatives, text), "identity": identity}
        return Sql.beside(__file__, "picks").using(
            grouped=grouped,
            picked=picked | {"rank": np.arange(1, len(picks) + 1)},
            functions={"member": members, "label": pa.array(functions, text)},
        )
