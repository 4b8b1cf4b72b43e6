from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from famhouse.core.console import counted
from famhouse.core.sql import Sql
from famhouse.errors import UsageError, unknown
from famhouse.formats.files import InputFile
from famhouse.formats.hierarchies.detect import READERS, kind_of
from famhouse.formats.hierarchies.outline import Outline, dotted_path
from famhouse.formats.hmm_tables import HmmTables
from famhouse.formats.tables import read_table
from famhouse.loaders.alignments.alignment_rows import write_rows
from famhouse.loaders.alignments.hierarchy_rows import pool_rows
from famhouse.loaders.alignments.load_hmms import write_hmms
from famhouse.loaders.loader import Load, NamedLoader

NODE_COLUMNS = {"node": "string", "parent": "string", "depth": "int64", "description": "string"}
MEMBER_COLUMNS = {"member": "string", "node": "string", "taxid": "int64", "phylum": "string"}


class LoadHierarchy(NamedLoader):
    """Load a classification: a table of member and path, ASTRAL, SCOP's dir files, CATH, an hpt, or cdtrack.

    The members' sequences are among the files, or in an alignment that is already loaded.
    """

    alignment: Annotated[str | None, "The loaded alignment that holds the members."] = None
    hmms: Annotated[Path | None, "HMMs built from members. A table of model and seed goes among the files."] = None

    kind = "hierarchy"

    def read(self, load: Load) -> None:
        files = load.files()
        library = [load.open(self.hmms)] if self.hmms else []
        source, name = self.declare(load, files + library)
        by_kind: dict[str, list[InputFile]] = {kind: [] for kind in [*READERS, "sequences", "seeds"]}
        for file in files:
            by_kind[kind_of(file)].append(file)
        if by_kind["seeds"] and not library:
            raise UsageError(f"{by_kind['seeds'][0].name} gives the seeds of models: give the models with --hmms")

        outline = Outline()
        for kind, reader in READERS.items():
            for file in by_kind[kind]:
                reader(file, outline)
        rows = pool_rows(load, source, by_kind["sequences"], outline)
        if not outline.members and (rows or not (outline.declared or outline.descriptions)):
            wanted = "SCOP's dir.cla" if outline.scheme == "scop" else "a table of member and path, or CATH's list"
            raise files[0].error(None, f"nothing here says which node a sequence belongs to: add {wanted}")
        if self.alignment:
            _report_absent(load, source, outline, _members_of(load, self.alignment), self.alignment)
        elif rows:
            for member in _report_absent(load, source, outline, {row.name for row in rows}, "the sequences given"):
                del outline.members[member]
            for row in rows:
                if row.name not in outline.members:
                    load.problem(source, by_kind["sequences"][0], row.line, "sequence in no node", row.name)
            write_rows(load, source, name, rows)

        alignment = self.alignment or (name if rows else None)
        facts = "select $name as hierarchy, $alignment as alignment, $scheme as scheme"
        load.write("hierarchies", Sql(facts, name=name, alignment=alignment, scheme=outline.scheme), source)
        _write_tree(load, source, name, outline)
        if library:
            _write_library(load, source, name, library[0], by_kind["seeds"], outline.members)

    def likeness(self) -> Sql:
        return Sql("select source, member || ' ' || node as key from store.hierarchy_members")


def _members_of(load: Load, alignment: str) -> set[str]:
    members = load.session.column("select member from store.alignment_rows where alignment = $name", name=alignment)
    if not members:
        known = load.session.column("select distinct alignment from store.alignment_rows")
        raise unknown("alignment", alignment, known, "Load it first, with `famhouse load alignment`.")
    return set(members)


def _report_absent(load: Load, source: str, outline: Outline, rows: Collection[str], where: str) -> list[str]:
    """The members that have no sequence."""
    absent = {member: placement for member, placement in outline.members.items() if member not in rows}
    for member, (file, line, *_) in absent.items():
        if len(absent) == len(outline.members):
            raise file.error(line, f"no member, such as {member!r}, is among {where}, named like {min(rows)!r}")
        # SCOP and CATH list every domain, and their sets of sequences are meant to be samples.
        if outline.scheme != "plain":
            load.problem(source, file, None, "members with no sequence", counted(len(absent), "domain"))
            break
        load.problem(source, file, line, "member with no sequence", member)
    return list(absent)


def _write_tree(load: Load, source: str, name: str, outline: Outline) -> None:
    paths = {member: outline.path_of(placement) for member, placement in outline.members.items()}
    # cdtrack lists every hierarchy of CDD: those that have members are meant.
    tops = {path[0] for path in paths.values() if path}
    declared = [path for path in outline.declared.values() if path[0] in tops or not tops]
    described = [] if paths or declared else [dotted_path(code) for code in outline.descriptions]
    nodes = outline.tree([*set(paths.values()), *declared, *described])
    load.spool("new_nodes", NODE_COLUMNS, dict.fromkeys(nodes.values()))
    members = ((member, nodes[paths[member]].name, *each[3:]) for member, each in outline.members.items())
    load.spool("new_members", MEMBER_COLUMNS, members)
    for table, view in (("hierarchy_nodes", "new_nodes"), ("hierarchy_members", "new_members")):
        load.write(table, Sql(f"select *, $name as hierarchy from {view}", name=name), source)


def _write_library(
    load: Load, source: str, name: str, library: InputFile, tables: Sequence[InputFile], members: Collection[str]
) -> None:
    """Stage the models. One that no table lists may be named after its seed."""
    seeds: dict[str, str] = {}
    for file in tables:
        for line, row in read_table(file, ["model", "seed"]):
            if seeds.setdefault(row["model"], row["seed"]) != row["seed"]:
                raise file.error(line, f"{row['model']} already has the seed {seeds[row['model']]}")

    def seed_of(model: str) -> str | None:
        if (seed := seeds.get(model, model)) in members:
            return seed
        load.problem(source, library, None, "model whose seed is no member", model)
        return None

    if not write_hmms(load, source, name, [library], seed_of, HmmTables()):
        raise library.error(None, "no model has a member as its seed: add a table of model and seed to the files")
