from pathlib import Path
from typing import Annotated, Literal

from famhouse.core.options import POSITIONAL
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.queries.hierarchies.pair import check_hierarchy
from famhouse.queries.hierarchies.scored import Scored
from famhouse.queries.reports import Export
from famhouse.store.result import Result
from famhouse.store.session import Session

FORMATS = {".hpt": "hpt", ".nwk": "newick", ".newick": "newick", ".tree": "newick", ".tsv": "table", ".csv": "table"}


class ExportHierarchy(Export):
    """Write a hierarchy's tree as a BPPS hyperpartition or as Newick, or its members as a table of their paths."""

    hierarchy: Annotated[str, "The hierarchy.", POSITIONAL]
    format: Annotated[Literal["hpt", "newick", "table"] | None, "Default: by the file's extension."] = None
    run: Annotated[str | None, "In the table, place the members as this `run llr --optimize` did."] = None

    def write(self, session: Session, path: Path) -> None:
        from famhouse.formats.hierarchies.hpt import write_hpt
        from famhouse.formats.newick import write_newick

        check_hierarchy(session, self.hierarchy)
        if self.run is not None:
            Scored(hierarchy=self.hierarchy, run=self.run).scores(session)
        tree = "select node, parent from hierarchy_nodes where hierarchy = $hierarchy order by depth, node"
        parents = dict(session.rows(tree, hierarchy=self.hierarchy))
        match self.format or FORMATS.get(path.suffix.lower()):
            case "table":
                members = Sql.beside(__file__, "member_paths", hierarchy=self.hierarchy, run=self.run)
                Result(session, members).write(path, "csv" if path.suffix.lower() == ".csv" else "tsv")
            case "hpt":
                count = "select count(*) from alignment_rows join hierarchies using (alignment) where hierarchy = $name"
                path.write_text(write_hpt(parents, 1 + session.value(count, name=self.hierarchy) // 3), "utf-8")
            case "newick":
                numbers = {node: number for number, node in enumerate(parents)}
                path.write_text(write_newick([numbers.get(up) for up in parents.values()], list(parents)), "utf-8")
            case _:
                raise UsageError(f"{path.name} does not end in {', '.join(FORMATS)}: say what to write with --format")
