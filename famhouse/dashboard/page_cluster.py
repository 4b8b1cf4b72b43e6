"""The clusters, or one of them."""

import shlex
from dataclasses import dataclass
from functools import partial

import pyarrow.compute as pc
import streamlit as st

from famhouse.core.sql import Sql
from famhouse.dashboard import markup, place, summaries
from famhouse.dashboard.reader import Reader
from famhouse.dashboard.tables import filtered, table
from famhouse.dashboard.widgets import choose, download, facts, figure, quiet, section, tabs, title
from famhouse.errors import UsageError
from famhouse.lookup import NotRunError

# Aligning more would keep a page waiting, and their names could not be read.
SHOWN_SEQUENCES = 60
_CLUSTERINGS = """
    select run from runs where analysis in ('clusters', 'orthogroups') order by is_current desc, snapshot desc
"""
_MEMBERS = """
    with members as (from store.cluster_members where run = $run and cluster = $cluster)
    select genome, protein, gene, description, length
    from members join store.protein_rows using (genome, protein, version)
    where protein_rows.digest in (select digest from members) order by genome, protein
"""
_SUBGROUP_RUNS = """
    select run from runs where is_current and analysis = 'subgroups' and (parameters ->> 'cluster') = $cluster
"""
_SPLIT = """
    select distinct run, alignment from subfamilies join runs using (run)
    where is_current and parent = $parent order by run
"""
_DISCOVERED = """
    select is_stale from runs
    where is_current and analysis = 'discover' and $run in (parameters ->> 'clusters', parameters ->> 'families')
"""


def clusterings(reader: Reader) -> list[str]:
    """Every run of clusters or orthogroups, computed or loaded. The current one is first."""
    return reader.column(_CLUSTERINGS)


def show(reader: Reader) -> None:
    if not (cluster := place.get("cluster")):
        title("Clusters", "Orthogroups, or other groups of similar proteins across the genomes.")
        reader.needed("clusters")
        with st.container(horizontal=True):
            run = choose("Run", "run", runs) if len(runs := clusterings(reader)) > 1 else runs[0]
            rows = filtered(summaries.clusters(reader, run), "Words of a gene or a description, or core")
        table(reader, run, rows, "No cluster fits.", clustering=run)
        figure(reader, "cluster-sizes", run=run)
        return
    for run in sorted(clusterings(reader), key=lambda run: run != place.get("run")):
        if row := summaries.row_of(summaries.clusters(reader, run), "cluster", cluster):
            kind = "Orthogroup" if run in reader.runs("orthogroups") else "Cluster"
            title(f"{kind} {cluster}", row["description"], subject=cluster)
            facts(
                row | {"commonest_gene": row["gene"], "run": run},
                "proteins",
                "genomes",
                "kind",
                "commonest_gene",
                "run",
            )
            _Page(reader, run, cluster, row["proteins"]).show()
            return
    raise UsageError(f"there is no cluster {cluster!r} in any run")


@dataclass(frozen=True)
class _Page:
    reader: Reader
    run: str
    cluster: str
    size: int

    @property
    def key(self) -> dict[str, str]:
        return {"run": self.run, "cluster": self.cluster}

    def show(self) -> None:
        is_orthogroup = self.run in self.reader.runs("orthogroups")
        tabs(
            {
                "Proteins": self.members,
                "Genomes": partial(copies, self.reader, **self.key),
                "Gene tree": self.tree,
                "Alignment": self.alignment,
                "Other clusterings" if is_orthogroup else "Orthogroups": partial(self.others, is_orthogroup),
                "Domains": self.domains,
                "Subfamilies": self.subgroups,
            }
        )

    def members(self) -> None:
        rows = self.reader.sql(_MEMBERS, **self.key)
        if len(rows) != self.size:
            quiet("The count above is of genes: isoforms and repeats count once, and members that are not loaded too.")
        table(self.reader, "proteins", filtered(rows, "A genome, a gene or words"), "No protein fits.", fasta=True)

    def tree(self) -> None:
        figure(self.reader, "gene-tree", sequences=SHOWN_SEQUENCES, **self.key)
        download("Newick, of every protein", "tree.nwk", partial(self.reader.export, "gene-tree", "t.nwk", **self.key))

    def alignment(self) -> None:
        rows = self.reader.query("alignment", sequences=SHOWN_SEQUENCES, **self.key).to_pylist()
        distinct = rows[0]["distinct_sequences"]
        quiet(
            f"{f'{len(rows)} of its' if len(rows) < distinct else 'Its'} {distinct:,} distinct sequences, in the order "
            "of their tree. A residue is coloured if half of its column is of its kind."
        )
        st.html(markup.alignment(rows))
        whole = partial(self.reader.export, "alignment", "alignment.afa", **self.key)
        download("FASTA, of every protein", "alignment.afa", whole)

    def others(self, is_orthogroup: bool) -> None:
        if not is_orthogroup:
            self.reader.needed("orthogroups")
        quiet("Where other runs put its proteins. `Of all` is the other group's size; a blank is not analysed yet.")
        rows = self.reader.sql(Sql.beside(__file__, "overlaps"), **self.key)
        table(self.reader, "groups", rows, "There is no other run. `famhouse run clusters` gives wider families.")

    def domains(self) -> None:
        quiet("The families of its proteins, from the N terminus. A blank stands for no domain.")
        for run in self.reader.needed("families"):
            with section(run):
                if not len(rows := self.reader.query("cluster-domains", families=run, **self.key)):
                    raise NotRunError(f"{run} covered none of its genomes")
                table(self.reader, run, rows)

    def subgroups(self) -> None:
        subfamilies(self.reader, self.cluster, "clusters", self.run)
        for run in self.reader.column(_SUBGROUP_RUNS, cluster=self.cluster):
            with section("Subgroups"):
                table(self.reader, run, self.reader.query("subgroups", run=run), hierarchy=run)
                figure(self.reader, "subgroup-tree", run=run)


def copies(reader: Reader, **group: str) -> None:
    """Which genomes have a cluster or a family, and which lack it."""
    rows = reader.query("copies", **group)
    figure(reader, "copies", **group)
    lacking = pc.field("copies") == 0
    count = len(rows.filter(lacking))
    sides = {
        "all": f"All {len(rows):,}",
        "lacking": f"The {count:,} that lack it",
        "having": f"The {len(rows) - count:,} that have it",
    }
    with st.container(horizontal=True):
        side = choose("Genomes", "show", sides)
        rows = filtered(
            rows if side == "all" else rows.filter(lacking if side == "lacking" else ~lacking), "A name or a taxon"
        )
    table(reader, "genomes", rows.sort_by("copies"), "No genome fits.")


def subfamilies(reader: Reader, parent: str, option: str, run: str) -> None:
    """What `run discover` found within a cluster or a superfamily of a run, which `option` would name to it."""
    about = "A signature gives the residues that set a subfamily apart, numbered as in its representative."
    with section("Discovered subfamilies", about):
        if not (states := reader.column(_DISCOVERED, run=run)):
            raise NotRunError(f"this needs `{shlex.join(['famhouse', 'run', 'discover', f'--{option}', run])}` first")
        split = reader.sql(_SPLIT, parent=parent)
        for found_by, hierarchy in zip(*split.to_pydict().values(), strict=True):
            rows = reader.query("subfamilies", parent=parent, run=found_by).drop_columns(["parent", "shuffled_llr"])
            table(reader, f"subfamilies-{found_by}", rows, hierarchy=hierarchy)
        if not len(split) and all(states):
            raise NotRunError("the run is stale, so use `famhouse update`")
        if not len(split):
            quiet("None: it is too small to split, or no split of it has support.")
