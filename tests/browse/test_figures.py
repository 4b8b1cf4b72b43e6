"""The figures across genomes."""

import pytest

from famhouse import UsageError


def test_genome_content(small, tmp_path):
    rows = small.plot("genome-content", tmp_path / "content.png").data
    assert rows[rows.genome == "a"].set_index("found_in").proteins.to_dict() == {
        "every genome": 2,
        "some genomes": 2,
        "this one alone": 1,
    }


def test_copies_show_the_genomes_that_have_none(small, tmp_path):
    rows = small.plot("copies", tmp_path / "copies.svg", cluster="flag").data
    assert list(zip(rows.genome, rows.copies, strict=True)) == [("a", 2), ("b", 1), ("c", 0)]
    assert "Copies of flag" in (tmp_path / "copies.svg").read_text()


def test_copies_need_a_group_that_exists(analysed):
    with pytest.raises(UsageError, match="name a --cluster or a --family"):
        analysed.plot("copies")
    with pytest.raises(UsageError, match="found no domain of 'nope'"):
        analysed.plot("copies", family="nope")
