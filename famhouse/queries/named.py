"""Named queries that are plain SQL. The opening comment of `query_NAME.sql` is its help and its options:

    -- The clusters that every genome has.
    -- $run run(clusters): The run.                  defaults to the analysis' current run
    -- $share float = 1.0: The share of genomes.
    -- $protein protein: The protein.                no default, so it must be given

The types are text, int, float, share (from 0 to 1), bool, list (of names), run(ANALYSIS), and genome,
genomes (a list), protein and cluster (of $run), which are checked against the warehouse.
`= null` makes an option optional.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar

from famhouse.core.options import Between
from famhouse.core.sql import Sql, opening_comment
from famhouse.lookup import current_run, find_protein, require_cluster, require_genomes
from famhouse.queries.reports import Query
from famhouse.store.session import Session

_OPTION = re.compile(r"\$(\w+) (\w+)(?:\(([\w-]+)\))?(?: = (\S+))?: (.*)")
_TYPES: dict[str, Any] = {
    "int": int,
    "float": float,
    "share": float,
    "bool": bool,
    "list": Sequence[str],
    "genomes": Sequence[str],
}


class _SqlQuery(Query):
    # Private names, since an option of the same name would take their place.
    _text: ClassVar[str]
    _kinds: ClassVar[dict[str, tuple[str, str]]]

    def rows(self, session: Session) -> Sql:
        values = dict(vars(self))
        for name, (kind, analysis) in self._kinds.items():
            if kind == "run":
                values[name] = current_run(session, analysis, values[name])
            elif kind in ("genome", "genomes") and values[name]:
                require_genomes(session, values[name] if kind == "genomes" else [values[name]])
            elif kind == "cluster":
                require_cluster(session, current_run(session, "clusters", values["run"]), values[name])
            elif kind == "protein" and values[name]:
                genome, values[name] = find_protein(session, values[name], values.get("genome"))
                values["genome"] = genome
        return Sql(self._text, **values)


@cache
def sql_query(name: str, file: Path) -> type[Query]:
    """The dataclass of a query that is written in SQL."""
    text = file.read_text(encoding="utf-8")
    header = opening_comment(text)
    hints, defaults, kinds = {}, {}, {}
    for match in filter(None, map(_OPTION.fullmatch, header)):
        option, kind, analysis, default, help = match.groups()
        bounds = Between(0, 1) if kind == "share" else None
        hints[option], kinds[option] = Annotated[_TYPES.get(kind, str), help, bounds], (kind, analysis)
        if default or kind == "run":
            defaults[option] = () if kind in ("list", "genomes") else json.loads(default or "null")
    doc = "\n".join(line for line in header if not _OPTION.fullmatch(line))
    about = {"__annotations__": hints, "__doc__": doc, "__module__": "famhouse.queries"}
    return type(name, (_SqlQuery,), about | defaults | {"_text": text, "_kinds": kinds})
