"""A data frame loads as the table that it holds."""

import pandas as pd
import pyarrow as pa
import pytest

from famhouse.errors import InputError
from famhouse.loaders import LoadGenomes
from tests.support import write

GENOMES = pd.DataFrame({"genome": ["a", "b, K-12"], "taxid": [562, None], "motile": [1, None], "note": ['"x"\ty', "z"]})


@pytest.fixture
def loaded(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "a.faa", ">p1\nMKWL\n>p2\nMKFL\n"))
    return warehouse


@pytest.mark.parametrize("table", [GENOMES, GENOMES.set_index("genome"), GENOMES.iloc[[1, 0]], pa.table(GENOMES)])
def test_genomes_keep_their_names_and_whole_numbers(loaded, table, tmp_path):
    loaded.load("proteome", write(tmp_path / "b.faa", ">q\nMKE\n"), genome="b, K-12")
    loaded.load(LoadGenomes(files=[table]))
    assert loaded.sql("select genome, taxid from genomes order by 1").rows() == [("a", 562), ("b, K-12", None)]
    traits = loaded.sql("select trait, value from traits where genome = 'a' order by 1").rows()
    assert traits == [("motile", "1"), ("note", '"x"\ty')]


def test_a_cell_may_be_a_list_of_terms(loaded):
    loaded.load("annotations", pd.DataFrame({"protein": ["p1", "p2"], "term": [["GO:0003674", "K00001"], []]}))
    assert loaded.sql("select protein, term from annotations order by 2").rows() == [
        ("p1", "GO:0003674"),
        ("p1", "K00001"),
    ]


def test_hits_load_with_or_without_column_names(loaded):
    unnamed = pd.DataFrame([["p1", "p2", 75.0, 4, 1, 0, 1, 4, 1, 4, 1e-30, 50.5]])
    named = pd.DataFrame({"qseqid": ["p2"], "sseqid": ["p1"], "evalue": [1e-20], "bitscore": [40.0]})
    loaded.load("hits", unnamed, named)
    assert loaded.sql("select evalue from hits order by 1").rows() == [(1e-30,), (1e-20,)]


def test_a_fault_is_said_to_be_in_the_frame(loaded):
    with pytest.raises(InputError, match="the data frame, line 3: this row names no protein"):
        loaded.load("clusters", pd.DataFrame({"cluster": [1, 1], "protein": ["p1", None]}), name="mine")
