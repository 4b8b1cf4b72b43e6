"""`run discover` on genomes with planted subfamilies."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from famhouse import UsageError, Warehouse
from famhouse.analyses.common.upstream import SCORE_TABLES
from famhouse.methods.alignment import match_columns
from famhouse.methods.hierarchies.scorer import Scorer
from famhouse.methods.residues import encode_rows
from famhouse.methods.star_alignment import align_to_centre
from famhouse.methods.subgroups.subfamilies import against_shuffled
from tests.subgroups.planted import family
from tests.support import column, value, write


@pytest.fixture
def truth(simulated):
    return pd.read_csv(simulated.truth, sep="\t")


def test_planted_subfamilies_are_recovered_and_other_families_stay_whole(clustered, truth):
    clustered.run("discover")
    found = truth.merge(clustered.sql("from subgroup_proteins").df(), on=["genome", "protein"], how="left")
    planted = found[found.family.isin(["fam0", "fam1", "fam2"])]
    assert adjusted_rand_score(planted.subfamily, planted.subgroup.fillna("none")) >= 0.9
    assert found.drop(planted.index).subgroup.notna().mean() < 0.1
    assert value(clustered, "select bool_and(llr > shuffled_llr and llr > 0) from subfamilies")
    assert clustered.check().rows() == []


def test_signatures_are_numbered_as_in_the_representative(clustered):
    clustered.run("discover")
    sequences = dict(clustered.sql("select protein, sequence from proteins").rows())
    rows = clustered.query("subfamilies", residues=5).df()
    matches = [
        sequences[row.representative][int(site.lstrip("ACDEFGHIKLMNPQRSTVWY")) - 1] in site
        for row in rows.itertuples()
        for site in row.signature.split()
    ]
    assert len(matches) == 5 * len(rows) and np.mean(matches) > 0.95


def test_a_withheld_genome_is_assigned_to_the_library(clustered, truth):
    library = clustered.run("discover", genomes=[f"sim{i:02}" for i in range(1, 12)])
    assert "sim12" not in column(clustered, "select genome from member_proteins")
    clustered.run("families", hierarchy=library, genomes="sim12")
    planted = dict(zip(truth.protein, truth.subfamily, strict=True))
    meaning = {
        name: planted[member]
        for name, member in clustered.sql("select subfamily, representative from subfamilies").rows()
    }
    assigned = dict(clustered.sql("select protein, family from family_assignments").rows())
    withheld = truth[(truth.genome == "sim12") & truth.family.isin(["fam0", "fam1", "fam2"])]
    assert [meaning.get(assigned.get(protein)) for protein in withheld.protein] == list(withheld.subfamily)


def test_superfamilies_are_split_too(clustered, simulated, truth):
    clustered.load("hierarchy", simulated.library, simulated.classification, name="domains")
    families = clustered.run("families", hierarchy="domains")
    clustered.run("discover", families=families)
    found = truth.merge(clustered.sql("from subgroup_proteins").df(), on=["genome", "protein"])
    assert len(found) > 300
    assert adjusted_rand_score(found.subfamily, found.subgroup) >= 0.9


def tables(warehouse):
    """The rows of every view of a run's results, with each subfamily called by its representative."""
    names = dict(warehouse.sql("select subfamily, representative from subfamilies").rows())
    views = [*SCORE_TABLES, "subfamilies", "subgroup_proteins", "subgroups", "hierarchy_nodes", "hierarchy_members"]
    found = {view: warehouse.sql(f"from {view}").rows() for view in [*views, "store.alignment_rows"]}
    return {view: Counter(tuple(names.get(cell, cell) for cell in row) for row in rows) for view, rows in found.items()}


def test_an_update_redoes_only_the_groups_that_changed_and_equals_a_rebuild(clustered, simulated, tmp_path, caplog):
    clustered.run("discover")
    before = dict(clustered.sql("select member, subgroup from subgroups").rows())
    proteome = simulated.proteomes[0]
    first = value(clustered, "select min(protein) from subgroup_proteins where genome = $it", it=proteome.stem)
    text = re.sub(rf"(>{re.escape(first)}\s.*\n.{{20}})", r"\1WW", proteome.read_text())
    clustered.load("proteome", write(tmp_path / proteome.name, text), release="2")
    with caplog.at_level("INFO", "famhouse"):
        clustered.update()
    assert re.search(r"discover: 1 of \d+ groups changed", caplog.text)
    assert dict(clustered.sql("select member, subgroup from subgroups").rows()) == before
    updated = tables(clustered)
    clustered.remove(run="discover")
    clustered.run("discover")
    assert tables(clustered) == updated and all(updated.values())


def test_processes_give_the_tables_of_threads(clustered, monkeypatch):
    clustered.run("discover")
    expected = tables(clustered)
    clustered.remove(run="discover")
    monkeypatch.setattr("famhouse.analyses.discover.groups.PROCESS_RESIDUES", 1)
    # Only another process can still save a shard.
    monkeypatch.setattr("famhouse.analyses.runner.shards.save", None)
    Warehouse(clustered.path, threads=3).run("discover")
    assert tables(clustered) == expected


def test_the_centre_star_finds_planted_columns_and_keeps_every_letter():
    random, rows = np.random.default_rng(0), list(family([8, 8], between=0.3, within=0.1, length=120).values())
    sequences = [row[: (at := random.integers(20, 90))] + row[at + 3 :] for row in rows[:4]] + rows[4:]
    sequences += [rows[5][:60] + "WCWCWCWC" + rows[5][60:], rows[6][40:], "GSHM" * 50 + rows[7], "OUJBZX", "M"]
    aligned = align_to_centre(sequences)
    a3m = aligned.a3m()
    assert [row.replace("-", "").upper() for row in a3m] == sequences
    assert (encode_rows(list(map(match_columns, a3m))) == aligned.codes).all()
    assert a3m[4:16] == rows[4:] and a3m[17:19] == ["-" * 40 + rows[6][40:], "gshm" * 50 + rows[7]]
    assert match_columns(a3m[16]) == rows[5] and all("---" in row for row in a3m[:4])


def test_a_run_cannot_feed_on_itself(clustered):
    families = clustered.run("families", hierarchy=clustered.run("discover"), genomes="sim01")
    with pytest.raises(UsageError, match="from its own result"):
        clustered.run("discover", families=families, name="discover")


def test_nothing_large_enough_is_an_empty_result(clustered):
    assert clustered.summary(clustered.run("discover", min_members=500)).rows()[0][1:] == (0, 0, 0)


def test_an_arbitrary_split_is_rarely_supported():
    random = np.random.default_rng(0)
    supported = 0
    for seed in range(20):
        codes = np.where(
            random.random((16, 150)) < 0.4, random.integers(20, size=(16, 150)), random.integers(20, size=150)
        )
        llrs, shuffled = against_shuffled(Scorer(codes.astype(np.uint8)), np.arange(16) % 2, 19, seed)
        supported += (llrs > shuffled).sum()
    assert supported <= 6
