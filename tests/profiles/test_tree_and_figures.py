"""The species tree and the figures."""

import numpy as np
import pytest
from Bio import Phylo

from famhouse.errors import DataError
from famhouse.methods.trees import minimum_evolution


def test_the_tree_has_the_simulated_phyla_as_clades(clustered, tmp_path):
    clustered.run("profiles", focus="sim01")
    with pytest.raises(DataError, match="--focus all"):
        clustered.export("species-tree", tmp_path / "tree.nwk")
    clustered.run("profiles", focus="all")
    clustered.run("profiles", clusters="clusters")
    clustered.export("species-tree", tmp_path / "tree.nwk")
    tree = Phylo.read(tmp_path / "tree.nwk", "newick")
    for (genomes,) in clustered.sql("select list(genome) from genomes group by phylum").rows():
        assert {tip.name for tip in tree.common_ancestor(genomes).get_terminals()} == set(genomes)
    rows = clustered.plot("profiles", focus="sim01").to_dict()["hconcat"][1]["encoding"]["y"]["scale"]["domain"]
    assert rows == [tip.name for tip in tree.get_terminals() if tip.name != "sim01"]
    clustered.export("species-tree", tmp_path / "content.nwk", clusters="clusters")
    assert Phylo.read(tmp_path / "content.nwk", "newick").count_terminals() == 12


@pytest.mark.parametrize("genomes", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("others", [0, 0.1])
def test_degenerate_trees_keep_every_genome(genomes, others):
    distances = others * (1 - np.eye(genomes))
    distances[0, 1:] = distances[1:, 0] = 0.1
    tree = minimum_evolution(distances).rooted_at_midpoint()
    assert sorted(tree.tips) == list(range(genomes))


def test_heat_map_columns(tiny, tmp_path):
    tiny.run("profiles", focus="x")

    def columns(**options):
        return tiny.plot("profiles", **options).to_dict()["hconcat"][-1]["layer"][0]["encoding"]["x"]["scale"]["domain"]

    assert set(columns(trait="motile", top=2)) == {"motor", "rotor"}
    assert columns(proteins="motor", top=2) == ["motor", "rotor"]
    assert columns(proteins=["orphan", "core1"]) == ["orphan", "core1"]
    assert len(columns()) == 7
    tiny.plot("profiles", tmp_path / "map.svg", trait="motile")
    assert "a hit, but absent" in (tmp_path / "map.svg").read_text()


def test_the_cut_lies_between_present_and_absent(tiny, famhouse, tmp_path):
    assert "found_nowhere" in famhouse("run", "profiles", "--focus", "x").stdout
    assert tiny.plot("profile-cut", protein="other").layer[1].data.values == [{"score": 60}]
    assert len(tiny.plot("profile-cut", protein="orphan").layer) == 1
    famhouse("plot", "profile-cut", "--protein", "motor", "-o", "cut.svg")
    assert "present in 3 of 6 genomes" in (tmp_path / "cut.svg").read_text()
