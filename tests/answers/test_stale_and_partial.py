"""A stale result is the old one whole and says so, and what was not analysed is not none."""

import tarfile

import duckdb
import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.core.limits import MAX_LENGTH
from tests.store.formats.make import HERE
from tests.support import column, value, write

CORE = "select count(*) from cluster_summary where kind = 'core'"


def mutated(file, folder, count=10):
    """A release in which some proteins differ by a residue."""
    records = file.read_text().split(">")[1:]
    return write(folder / file.name, "".join(f">{r.rstrip()}{'W' * (i < count)}\n" for i, r in enumerate(records)))


def test_a_release_leaves_the_old_result_whole_for_every_reader(clustered, simulated, famhouse, tmp_path):
    views = ("clusters", "cluster_summary")
    before = [clustered.sql(f"from {view} order by all").rows() for view in views]
    missing = clustered.query("missing-clusters", genome="sim01").rows()
    famhouse("status", "--check")
    load = famhouse("load", "proteome", mutated(simulated.proteomes[0], tmp_path), "--release", "2")
    assert "Now stale: " in load.stderr and " clusters" in load.stderr
    clustered.gc(grace_hours=0)

    with duckdb.connect(clustered.path / "warehouse.duckdb", read_only=True) as plain:
        assert [plain.sql(f"from {view} order by all").fetchall() for view in views] == before
    assert clustered.query("missing-clusters", genome="sim01").rows() == missing
    assert value(clustered, "select count(*) from protein_summary where cluster is null") == 10
    assert "clusters is stale" in famhouse("sql", CORE).stderr
    assert "stale" not in famhouse("sql", "select count(*) from proteins").stderr
    assert "clusters" in famhouse("status", "--check", status=1).stderr

    clustered.update()
    assert value(clustered, "select count(*) from protein_summary where cluster is null") == 0
    assert value(clustered, "select count(*) from store.past_proteins") == 0


def test_a_kept_release_still_answers_for_a_run_that_was_stale_in_it(clustered, simulated, tmp_path):
    core = clustered.query("core-clusters").rows()
    clustered.load("proteome", write(tmp_path / "late.faa", ">p\nMKWLEDHRTYPQ\n"), release="old")
    clustered.load("proteome", write(tmp_path / "late.faa", ">p\nMKWLEDHRTYPW\n"), release="new")
    clustered.update()
    clustered.gc(grace_hours=0)
    assert clustered.query("core-clusters", at="old").rows() == core != clustered.query("core-clusters").rows()


@pytest.mark.parametrize("name", ["similar-genomes", "paralogues", "missing-clusters", "unique-clusters"])
def test_a_genome_that_came_later_gets_a_message(clustered, simulated, name):
    clustered.load("proteome", simulated.proteomes[0], genome="later")
    with pytest.raises(DataError, match="clusters does not cover later: it is stale, so use `famhouse update`"):
        clustered.query(name, genome="later")


def test_a_genome_that_was_left_out_gets_a_message(clustered, caplog):
    run = clustered.run("clusters", genomes=["sim01", "sim02"])
    protein = value(clustered, "select min(protein) from proteins where genome = 'sim03'")
    for name, options in [("similar-genomes", {}), ("relatives", {"protein": protein})]:
        with pytest.raises(DataError, match="does not cover sim03: use `famhouse run clusters`"):
            clustered.query(name, genome="sim03", **options)
    assert [row[0] for row in clustered.query("similar-genomes", genome="sim01").rows()] == ["sim02"]
    assert f"{run} did not cover sim03, sim04, sim05 and 7 other genomes" in caplog.text
    assert value(clustered, "select clusters from genome_summary where genome = 'sim03'") is None


def test_a_protein_too_long_to_search_is_not_unique(clustered, tmp_path):
    clustered.load("proteome", write(tmp_path / "big.faa", f">titan\n{'MKW' * MAX_LENGTH}\n>p\nMKWLEDHRTYPQ\n"))
    clustered.update()
    clustered.run("clusters", representatives=True)
    assert column(clustered, "select protein from clusters where genome = 'big'") == ["p", "p"]
    with pytest.raises(DataError, match="did not analyse it"):
        clustered.query("relatives", protein="titan")


def test_a_warehouse_that_went_stale_in_format_1(tmp_path):
    with tarfile.open(HERE / "1-stale.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    warehouse = Warehouse(tmp_path / "warehouse")
    computed = value(warehouse, "select snapshot from runs where run = 'clusters'")
    whole = warehouse.sql("from clusters order by all", at=computed).rows()
    core = warehouse.query("core-clusters", at=computed).rows()
    for _ in ("as it was written", "after a commit"):
        assert warehouse.sql("from clusters order by all").rows() == whole
        assert warehouse.query("core-clusters").rows() == core
        warehouse.publish()
    warehouse.update()
    assert warehouse.sql("from clusters order by all").rows() != whole


def test_one_run_of_profiles_is_current_for_a_genome(clustered):
    current = "select run from runs where analysis = 'profiles' and is_current order by run"
    clustered.run("profiles", name="all")
    clustered.run("profiles", focus="sim03", name="same")
    assert column(clustered, current) == ["all"]
    clustered.run("profiles", focus="sim03", method="rbh", name="other")
    assert column(clustered, current) == ["other"]
    clustered.run("profiles", focus="sim04", name="apart")
    assert column(clustered, current) == ["apart", "other"]
    assert {row[0] for row in clustered.query("profile-groups", focus="sim05").rows()} == {"sim05"}
    with pytest.raises(DataError, match="needs `famhouse run profiles --focus sim05`"):
        clustered.query("profile-groups", focus="sim05", run="apart")


def test_a_renamed_phylum_makes_discover_stale(clustered, tmp_path):
    clustered.run("discover", shuffles=1, name="discover")
    clustered.load("genomes", write(tmp_path / "g.tsv", "genome\tphylum\nsim01\tRenamota\n"))
    assert clustered.update() == {"discover": ["changed: phyla"]}
    assert "Renamota" in column(clustered, "select phylum from hierarchy_members")


@pytest.mark.parametrize("analysis", ["clusters", "profiles"])
def test_an_evalue_that_no_search_kept_is_refused(clustered, analysis):
    with pytest.raises(UsageError, match="--evalue cannot be 0.1: searches keep only"):
        clustered.run(analysis, evalue=0.1)
