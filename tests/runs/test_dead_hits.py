"""`gc` frees the hits of sequences that no kept snapshot has, and nothing else."""

import pytest

from famhouse import Warehouse
from tests.support import value, write

HITS = "from store.searched_hits order by all"
ORPHANED = "select count(*) from store.searched_hits where query not in (select digest from store.proteins)"


def size(warehouse):
    return sum(file.stat().st_size for file in warehouse.path.glob("data/searched_hits/*"))


@pytest.mark.parametrize("returning", ["the very block", "some of two blocks"])
def test_they_go_with_their_last_snapshot_and_are_searched_again_if_they_return(
    warehouse, simulated, tmp_path, returning
):
    first, second, third = simulated.proteomes[:3]
    for files in ([first], [second, third]):
        warehouse.load("proteome", *files)
        warehouse.run("search")
    whole, kept = warehouse.sql(HITS).rows(), warehouse.folder.current()
    if returning == "the very block":
        warehouse.remove(source=["sim02", "sim03"])
    else:
        halves = [write(tmp_path / f.name, ">".join(f.read_text().split(">")[:15])) for f in (first, second)]
        warehouse.load("proteome", *halves, release="halved")
    warehouse.update()
    warehouse.gc(grace_hours=0)
    assert warehouse.sql(HITS).rows() == whole == warehouse.sql(HITS, at=kept).rows()

    answers, before = warehouse.sql("from hits order by all").rows(), size(warehouse)
    warehouse.remove(snapshot=kept)
    warehouse.gc(grace_hours=0)
    assert value(warehouse, ORPHANED) == 0 and size(warehouse) < 0.9 * before
    assert warehouse.sql("from hits order by all").rows() == answers and not warehouse.update()

    warehouse.load("proteome", first, second, third, release="back")
    warehouse.update()
    assert warehouse.sql(HITS).rows() == whole and warehouse.check().rows() == []
    fresh = Warehouse(tmp_path / "fresh")
    fresh.load("proteome", first, second, third)
    fresh.run("search")
    assert fresh.sql(HITS).rows() == whole


def test_a_stale_run_keeps_what_it_read(clustered):
    whole, kept = clustered.sql(HITS).rows(), clustered.folder.current()
    clustered.remove(genome="sim03")
    clustered.remove(snapshot=kept)
    clustered.gc(grace_hours=0)
    assert value(clustered, ORPHANED) > 0 and clustered.sql(HITS).rows() == whole
