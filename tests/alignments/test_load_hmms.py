import gzip
import io
from random import Random

import pytest
from pyhmmer import easel, plan7

from famhouse.errors import DataError, InputError, UsageError
from tests.samples import fasta, problems, protein, rows, samples
from tests.support import column, value, write


def library(names, binary=False):
    amino, content = easel.Alphabet.amino(), io.BytesIO()
    for name in names:
        seed = easel.TextSequence(name=name, sequence=protein(Random(name), 20)).digitize(amino)
        plan7.Builder(amino).build(seed, plan7.Background(amino))[0].write(content, binary=binary)
    return content.getvalue() if binary else content.getvalue().decode()


@pytest.mark.parametrize(("path", "count", "details"), samples("hmmer3_hmm"))
def test_other_projects_models(warehouse, path, count, details):
    warehouse.load("hmms", path, name="library")
    ((name, accession, length, stored),) = rows(warehouse, "select model, accession, length, hmm from store.hmms")
    assert (name, str(accession), str(length)) == (details["name"], details["accession"], details["match_states"])
    with plan7.HMMFile(path) as original, plan7.HMMFile(io.BytesIO(stored)) as again:
        theirs, ours = original.read(), again.read()
    assert (ours.match_emissions, ours.cutoffs.gathering) == (theirs.match_emissions, theirs.cutoffs.gathering)


def test_saved_in_other_ways(warehouse, tmp_path):
    text = library(["a", "b"])
    warehouse.load("hmms", write(tmp_path / "x.hmm", text))
    (tmp_path / "x.hmm.gz").write_bytes(
        gzip.compress(("\ufeff\n" + text.replace("//", "//\n")).replace("\n", "\r\n").encode())
    )
    assert warehouse.load("hmms", tmp_path / "x.hmm.gz").unchanged == ["hmms:x"]
    (tmp_path / "y.h3m").write_bytes(library(["c", "d"], binary=True))
    warehouse.load("hmms", tmp_path / "y.h3m")
    assert column(warehouse, "select library || model from store.hmms order by 1") == ["xa", "xb", "yc", "yd"]


def test_releases(warehouse, tmp_path):
    warehouse.load("hmms", write(tmp_path / "v1.hmm", library("abc")), release="1")
    later = write(tmp_path / "v2.hmm", library("abd"))
    with pytest.raises(UsageError, match="another release of hmms:v1"):
        warehouse.load("hmms", later)
    warehouse.load("hmms", later, name="v1", release="2")
    assert column(warehouse, "select model from store.hmms order by 1") == ["a", "b", "d"]
    assert warehouse.sql("select max(model) from store.hmms", at="1").rows() == [("c",)]


def test_a_hierarchys_library(warehouse, tmp_path):
    files = [
        write(tmp_path / "t.csv", "member,path\na,s/f\nb,s/g\n"),
        fasta(tmp_path / "s.faa", {"a": "MKL", "b": "MKFE"}),
    ]
    models, seeds = (
        write(tmp_path / "x.hmm", library(["007", "b", "z"])),
        write(tmp_path / "seeds", "Model,Seed\n007,a\n"),
    )
    with pytest.raises(UsageError, match="--hmms"):
        warehouse.load("hierarchy", *files, seeds)
    with pytest.raises(DataError, match="no model has a member as its seed"):
        warehouse.load("hierarchy", *files, hmms=write(tmp_path / "y.hmm", library("y")))
    warehouse.load("hierarchy", *files, seeds, hmms=models, name="h")
    assert dict(rows(warehouse, "select model, seed from store.hmms")) == {"007": "a", "b": "b", "z": None}
    assert value(warehouse, "select distinct library from store.hmms") == "h"
    assert problems(warehouse) == [("model whose seed is no member", "z")]


def test_faults(warehouse, tmp_path):
    one = library("a")
    second = one.count("\n") + 1
    for text, message in [
        (one + one[:900], "no closing `//`"),
        (one + one, f"line {second}: an earlier model is also called a"),
        (one + library("b").replace("LENG  20", "LENG  21"), f"line {second}: this model is cut short or damaged"),
        (one + library("b").replace("ALPH  amino\n", ""), f"line {second}: .*needs NAME, LENG and ALPH"),
        (">a\nMKL\n", "line 1: this is not a library"),
    ]:
        with pytest.raises(InputError, match=message):
            warehouse.load("hmms", write(tmp_path / "x.hmm", text))
    (tmp_path / "x.h3m").write_bytes(library("ab", binary=True)[:-500])
    with pytest.raises(InputError, match="cut short"):
        warehouse.load("hmms", tmp_path / "x.h3m")
