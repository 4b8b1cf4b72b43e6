"""The genes around a gene."""

import pytest

from famhouse.errors import DataError
from tests.support import write

# By genome: each gene's cluster and strand, 100 bases apart. b is a inverted, and c is a circle cut inside the operon.
ORDER = {"a": "V+ W+ X+ Y- Z+", "b": "Z- Y+ X- W- U+", "c": "X+ Y- T+ S+ R+ W+"}


@pytest.fixture
def placed(warehouse, tmp_path):
    table = "cluster\tprotein\n"
    for genome, order in ORDER.items():
        genes = order.split()
        lines = [f"c\t.\tregion\t1\t{100 * len(genes)}\t.\t+\t.\tIs_circular={genome == 'c'}\n"]
        for n, (cluster, strand) in enumerate(genes):
            lines.append(f"c\t.\tCDS\t{100 * n + 1}\t{100 * n + 90}\t.\t{strand}\t0\tID={genome}{cluster}\n")
            table += f"{cluster}\t{genome}{cluster}\n"
        write(tmp_path / f"in/{genome}.gff", "".join(lines))
        write(tmp_path / f"in/{genome}.faa", "".join(f">{genome}{gene[0]}\nMKWE{gene[0]}\n" for gene in genes))
    warehouse.load("proteome", tmp_path / "in")
    write(tmp_path / "groups.tsv", table)
    return warehouse


def around(warehouse, protein, genes, *columns):
    rows = warehouse.query("neighbours", protein=protein, genes=genes).arrow().to_pylist()
    return [tuple(row[name] for name in columns) for row in rows]


def test_neighbours_run_from_upstream_to_downstream_and_through_the_origin(placed, tmp_path):
    columns = ("place", "protein", "gap", "cluster")
    assert around(placed, "aW", 2, *columns) == [
        (-1, "aV", None, None),
        (0, "aW", 10, None),
        (1, "aX", 10, None),
        (2, "aY", 10, None),
    ]
    placed.load("clusters", tmp_path / "groups.tsv")
    for genome in ORDER:
        assert around(placed, f"{genome}X", 1, *columns, "genomes_near") == [
            (-1, f"{genome}W", None, "W", 3),
            (0, f"{genome}X", 10, "X", 3),
            (1, f"{genome}Y", 10, "Y", 3),
        ]
    assert around(placed, "cX", 50, "cluster") == [(name,) for name in "RWXYTS"]


def test_orthogroups_alone_are_clusters_enough(placed):
    placed.run("orthogroups")
    ((group,),) = placed.sql("select cluster from clusters where protein = 'aX'").rows()
    assert (0, group) in around(placed, "aX", 1, "place", "cluster")


def test_the_figure_turns_each_neighbourhood_the_same_way(placed, tmp_path):
    placed.load("clusters", tmp_path / "groups.tsv")
    points = placed.plot("neighbourhood", tmp_path / "x.svg", protein="bX", genes=1).layer[0].data
    assert points.groupby("row")["genome"].first().tolist() == ["b", "a", "c"]
    tips = points[points["top"] == points["bottom"]]
    assert set(zip(tips["cluster"], tips["kb"], strict=True)) == {("W", -0.01), ("X", 0.09), ("Y", 0.1)}


def test_a_protein_with_no_position_says_so(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">p\nMKW\n"))
    with pytest.raises(DataError, match="no position is known for p: load a from GFF3 or GenBank"):
        warehouse.query("neighbours", protein="p")
