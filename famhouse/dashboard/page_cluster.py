"""The clusters, or one of them."""

from functools import partial

import streamlit as st

from famhouse.dashboard.reader import Reader
from famhouse.dashboard.widgets import facts, figure, filtered, quiet, section, table, tabs, title
from famhouse.errors import UsageError
from famhouse.lookup import NotRunError

_CLUSTERS = """
    select cluster, gene, description, kind, genomes, proteins
    from cluster_summary where run = $run order by genomes desc, proteins desc, cluster
"""
_MEMBERS = """
    select genome, protein, gene, description, length, is_uncharacterised
    from clusters join store.genome_proteins using (genome, protein) where run = $run and cluster = $cluster
"""
_FACTS = f"""
    select (select count(*) from store.member_genes where run = $run and cluster = $cluster) as proteins,
        count(distinct genome) as genomes, mode(gene order by gene) as commonest_gene,
        median(length) as median_length, count(*) filter (is_uncharacterised) as uncharacterised,
        mode(description order by description) filter (not is_uncharacterised) as description, $run as run
    from ({_MEMBERS})
"""
_SUBGROUP_RUNS = """
    select run from runs where is_current and analysis = 'subgroups' and parameters ->> 'cluster' = $cluster
"""


def show(reader: Reader) -> None:
    cluster, runs = st.query_params.get("cluster"), reader.runs("clusters")
    if not runs:
        title("Clusters")
        raise NotRunError("this needs `famhouse run clusters` or `famhouse load clusters` first")
    if not cluster:
        title("Clusters", "Groups of similar proteins across the genomes.")
        rows = filtered(reader.sql(_CLUSTERS, run=runs[0]), "A gene, a description, or core")
        table(reader, "clusters", rows, "No cluster fits.")
        figure(reader, "cluster-sizes")
        return
    row = reader.row(_FACTS, run=runs[0], cluster=cluster)
    if not row["proteins"]:
        raise UsageError(f"there is no cluster {cluster!r} in {runs[0]}")
    title(f"Cluster {cluster}", row.pop("description"))
    facts(row)
    figure(reader, "copies", cluster=cluster)
    tabs(
        {
            "Proteins": partial(_members, reader, runs[0], cluster),
            "Domains": partial(_domains, reader, cluster),
            "Subfamilies": partial(_subgroups, reader, cluster),
        }
    )


def _members(reader: Reader, run: str, cluster: str) -> None:
    members = reader.sql(f"{_MEMBERS} order by genome, protein", run=run, cluster=cluster)
    table(reader, "members", members.drop_columns("is_uncharacterised"), fasta={"cluster": cluster})


def _domains(reader: Reader, cluster: str) -> None:
    if not (runs := reader.runs("families")):
        raise NotRunError("this needs `famhouse run families` first")
    quiet("The families of its proteins, from the N terminus. A blank stands for no domain.")
    for run in runs:
        rows = reader.query("cluster-domains", cluster=cluster, families=run)
        with section(run):
            table(reader, f"domains-{run}", rows, "This run covered none of its genomes.")


def _subgroups(reader: Reader, cluster: str) -> None:
    subfamilies(reader, cluster)
    for run in reader.column(_SUBGROUP_RUNS, cluster=cluster):
        with section("Subgroups"):
            table(reader, run, reader.query("subgroups", run=run), hierarchy=run)
            figure(reader, "subgroup-tree", run=run)


def subfamilies(reader: Reader, parent: str) -> None:
    """What `run discover` found within a cluster or a superfamily."""
    about = "A signature gives the residues that set a subfamily apart, numbered as in its representative."
    with section("Discovered subfamilies", about):
        if not reader.runs("discover"):
            raise NotRunError("this needs `famhouse run discover` first")
        split = reader.sql(
            "select distinct run, alignment from subfamilies join runs using (run) "
            "where is_current and parent = $parent order by run",
            parent=parent,
        )
        for run, hierarchy in zip(*split.to_pydict().values(), strict=True):
            rows = reader.query("subfamilies", parent=parent, run=run).drop_columns(["parent", "shuffled_llr"])
            table(reader, f"subfamilies-{run}", rows, hierarchy=hierarchy)
        if not len(split):
            quiet("None: it is too small to split, or no split of it has support.")
