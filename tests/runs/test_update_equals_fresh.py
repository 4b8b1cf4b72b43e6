"""After any history of loads, releases, removals and updates, the results are those of a fresh build."""

import random

import pandas as pd
import pytest

from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from famhouse.schema.views import public_views
from tests.support import SEEDS, column, write

# These tell the history itself.
HISTORY = {"runs", "loads", "sources", "group_history", "load_problems"}
# Identifiers of clusters and subgroups depend on the history, so each is replaced by the group's first member.
GROUP_NAMES = """
    select run, cluster, min(protein) from clusters group by all
    union all select run, subgroup, min(member) from subgroups group by all
"""


def analyse(warehouse):
    warehouse.run("search")
    warehouse.run("clusters")
    warehouse.run("clusters", representatives=True, name="quick")
    warehouse.run("families", hierarchy="domains")
    warehouse.run("profiles", focus="sim1")
    warehouse.run("go")
    warehouse.run("annotate")
    warehouse.run("discover", clusters="clusters", min_members=8, min_subfamily=2)
    warehouse.run("llr", hierarchy=warehouse.run("subgroups", alignment="family"))


class Inputs:
    """The files that a warehouse should have now, by (kind, source)."""

    def __init__(self, folder, seed):
        self.folder, self.chance = folder, random.Random(seed)
        self.files = write_simulation(
            Design(genomes=7, families=9, split_families=2, modules=1, divergence=0.15, length=120, seed=seed), folder
        )
        self.current = {("proteome", file.stem): [file] for file in self.files.proteomes[:5]} | {
            ("genomes", None): [self.files.genomes],
            ("ontology", "go"): [self.files.ontology],
            ("annotations", "known"): [self.files.annotations],
            ("hierarchy", "domains"): [self.files.library, self.files.classification],
            ("alignment", "family"): [self._family("first")],
        }

    def load(self, warehouse, kind, source, **options):
        named = {"proteome": "genome", "hierarchy": "name", "alignment": "name"}.get(kind, "source")
        options |= {named: source} | ({"unaligned": True} if kind == "alignment" else {})
        warehouse.load(kind, *self.current[kind, source], **options)

    def change(self, warehouse, label, what):
        genomes = sorted(source for kind, source in self.current if kind == "proteome")
        if what == "remove":
            gone = self.chance.choice(genomes[1:])
            del self.current["proteome", gone]
            return warehouse.remove(source=f"proteome:{gone}")
        if what == "add":
            file = self.chance.choice([file for file in self.files.proteomes if file.stem not in genomes])
            key, files = ("proteome", file.stem), [file]
        elif what == "proteome":
            key = ("proteome", self.chance.choice(genomes))
            records = [self._edited(record) for record in self._some(self.current[key][0], "\n>")]
            files = [write(self.folder / f"{label}.faa", "\n>".join(records))]
        elif what == "alignment":
            key, files = ("alignment", "family"), [self._family(label)]
        else:
            key = (what, "known" if what == "annotations" else "domains")
            *others, table = self.current[key]
            files = [*others, write(self.folder / f"{label}.tsv", "\n".join(self._some(table, "\n")))]
        self.current[key] = files
        return self.load(warehouse, *key, release=label)

    def _some(self, file, separator):
        first, *rest = file.read_text().strip().split(separator)
        return [first, *(part for part in rest if self.chance.random() < 0.85)]

    def _edited(self, record):
        return record[:-20] + "WW" + record[-18:] if self.chance.random() < 0.3 else record

    def _family(self, label):
        records = [r for file in self.files.proteomes for r in file.read_text().split(">") if "GN=fam0" in r]
        return write(
            self.folder / f"{label}.faa", "".join(f">{r}" for r in self.chance.sample(records, len(records) - 2))
        )


def contents(warehouse):
    names = {(run, group): first for run, group, first in warehouse.sql(GROUP_NAMES).rows()}
    tables = {}
    for view in set(public_views()) - HISTORY:
        frame = warehouse.sql(f"from {view}").df().drop(columns=["release", "ordinal"], errors="ignore")
        runs = frame["run"] if "run" in frame else frame.get("hierarchy", frame.get("alignment", [""] * len(frame)))
        runs = frame["subgroup_run"].fillna("") if view == "protein_summary" else runs
        runs = [str(run).partition("/")[0].removeprefix("llr-") for run in runs]

        def plain(value, run, view=view):
            prefix, _, last = value.rpartition("/")
            owners = [run, "quick" if view.endswith("summary") else "clusters", "discover"]
            return prefix + next((names[owner, last] for owner in owners if (owner, last) in names), last)

        for name in frame:
            cells = zip(frame[name], runs, strict=True)
            frame[name] = [
                plain(v, run) if isinstance(v, str) else f"{v:.4g}" if isinstance(v, float) else str(v)
                for v, run in cells
            ]
        tables[view] = frame.sort_values(list(frame), ignore_index=True)
    return tables


@pytest.mark.parametrize("seed", SEEDS)
def test_an_updated_warehouse_equals_a_fresh_build(tmp_path, seed):
    inputs, updated, fresh = Inputs(tmp_path, seed), Warehouse(tmp_path / "updated"), Warehouse(tmp_path / "fresh")
    for key in inputs.current:
        inputs.load(updated, *key)
    analyse(updated)
    changes = ["add", "add", "remove", "proteome", "proteome", "annotations", "hierarchy", "alignment"]
    for step, what in enumerate(inputs.chance.sample(changes, len(changes))):
        inputs.change(updated, f"release{step}", what)
        if inputs.chance.random() < 0.4:
            updated.update()
        if inputs.chance.random() < 0.2:
            updated.gc(grace_hours=0)
    updated.update()
    assert column(updated, "select run from runs where is_stale") == []
    assert updated.check().rows() == []

    for key in inputs.chance.sample(sorted(inputs.current, key=str), len(inputs.current)):
        inputs.load(fresh, *key)
    analyse(fresh)
    ours, theirs = contents(updated), contents(fresh)
    for view in ("clusters", "family_assignments", "profiles", "go_predictions", "subfamilies", "member_llrs"):
        assert len(theirs[view])
    for view in sorted(ours):
        pd.testing.assert_frame_equal(ours[view], theirs[view], obj=view)
