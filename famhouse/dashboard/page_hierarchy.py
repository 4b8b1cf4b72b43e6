"""The hierarchies, or one of them with the residues that set each of its nodes apart."""

from functools import partial
from typing import Any

from famhouse.core.sql import Sql
from famhouse.dashboard import place
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import choose, facts, figure, name_downloads, quiet, section, tabs, title
from famhouse.errors import unknown
from famhouse.lookup import NotRunError

_IS_ALIGNED = """
    select bool_and(aligned is not null) from store.alignment_rows
    where alignment = (select alignment from hierarchies where hierarchy = $hierarchy)
"""
_MEMBERS = """
    with recursive subtree as (
        select $node as node
        union all
        select below.node from hierarchy_nodes as below join subtree on parent = subtree.node
        where hierarchy = $hierarchy
    )
    select member, node, genome, protein, gene, coalesce(proteins.description, own.description) as description
    from hierarchy_members
    semi join subtree using (node)
    join hierarchies using (hierarchy)
    left join member_proteins using (alignment, member)
    left join store.proteins as proteins using (genome, protein)
    left join (from store.member_descriptions where run = $hierarchy) as own using (member)
    where hierarchy = $hierarchy order by node, member, genome, protein
"""


def show(reader: Reader) -> None:
    listed = reader.sql(Sql.beside(__file__, "hierarchies"))
    if not (hierarchy := place.get("hierarchy")):
        title("Hierarchies", "Families split into subgroups. The log-likelihood ratio (LLR) is the evidence, in nats.")
        if not len(listed):
            raise NotRunError("this needs `famhouse run discover`, or `famhouse load hierarchy`")
        table(reader, "hierarchies", filtered(listed, "A name or a run"), "No hierarchy fits.")
        return
    if not (rows := [row for row in listed.to_pylist() if row["hierarchy"] == hierarchy]):
        raise unknown("hierarchy", hierarchy, listed["hierarchy"].to_pylist())
    title(f"Hierarchy {hierarchy}", subject=hierarchy)
    facts(rows[0], "nodes", "members", "llr", "subgroups_llr", "scored_by", "source")
    nodes = reader.sql(Sql.beside(__file__, "nodes"), hierarchy=hierarchy, run=rows[0]["scored_by"])
    node = choose("Node", "node", nodes["node"].to_pylist())
    name_downloads(f"{hierarchy}-{node}")
    scored = {"hierarchy": hierarchy, "run": rows[0]["scored_by"]}
    parts = {
        "Nodes": partial(table, reader, "nodes", nodes, hierarchy=hierarchy),
        "Signature": partial(_signature, reader, scored | {"node": node}),
        "Patterns by node": partial(figure, reader, "pattern-heatmap", node=node, **scored),
        "Contributions": partial(_contributions, reader, scored | {"node": node}),
        "Diversity": partial(figure, reader, "diversity", **scored),
        "Members": partial(_members, reader, hierarchy, node),
    }
    if not rows[0]["scored_by"] and not reader.column(_IS_ALIGNED, hierarchy=hierarchy)[0]:
        quiet("Its members are not aligned, so its nodes have no signatures.")
        parts = {name: parts[name] for name in ("Nodes", "Members")}
    if hierarchy in reader.runs("subgroups"):
        parts["Tree"] = partial(figure, reader, "subgroup-tree", run=hierarchy)
        parts["Logos"] = partial(figure, reader, "subgroup-logos", run=hierarchy)
    tabs(parts)


def _signature(reader: Reader, options: dict[str, Any]) -> None:
    signature = reader.query("signature", **options)
    figure(reader, "contrast-alignment", **options)
    table(reader, "signature", signature)


def _contributions(reader: Reader, options: dict[str, Any]) -> None:
    atypical = reader.query("atypical-sequences", **options)
    figure(reader, "sequence-contributions", **options)
    with section("Atypical members", "Those that count against a node on their path, or were moved or rejected."):
        table(reader, "atypical", atypical, hierarchy=options["hierarchy"])


def _members(reader: Reader, hierarchy: str, node: str) -> None:
    quiet("The members of the node's subtree, with the proteins of the warehouse that they are.")
    table(reader, "members", reader.sql(_MEMBERS, hierarchy=hierarchy, node=node), hierarchy=hierarchy)
