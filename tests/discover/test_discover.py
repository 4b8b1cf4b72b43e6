"""`run discover` on genomes with planted subfamilies."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from famhouse import UsageError
from famhouse.methods.subgroups.subfamilies import against_shuffled
from tests.support import column, value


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
        llrs, shuffled = against_shuffled(codes.astype(np.uint8), np.arange(16) % 2, 19, seed)
        supported += (llrs > shuffled).sum()
    assert supported <= 6
