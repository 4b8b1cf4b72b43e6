"""`query trait`, and profiles of clusters."""

import numpy as np
import pandas as pd
import pytest

from famhouse.errors import DataError, UsageError
from tests.profiles.strains import Outbreak, write_strains
from tests.support import DATA, column, value, write

COUNTS = ["positives_with", "positives", "negatives_with", "negatives"]


@pytest.fixture
def profiled(tiny):
    tiny.run("profiles", focus="x")
    return tiny


def test_every_way_to_name_a_trait_gives_one_ranking(profiled):
    ranking = profiled.query("trait", focus="x", trait="Motile").df()
    assert set(ranking.gene[:2]) == {"motor", "rotor"}
    assert ranking[COUNTS].values[0].tolist() == [3, 3, 0, 3]
    assert ranking.p_value[0] >= 1 / 20
    assert ranking.set_index("gene").score[["core1", "orphan"]].tolist() == pytest.approx([0, 0], abs=0.1)
    assert ranking.gene.iloc[-1] == "other"
    for options in (
        {"present": ["a", "c", "e"], "absent": ["b", "d", "f"]},
        {"trait": "drug", "positive": ["R", "i"], "negative": "S"},
        {"trait": "mic", "threshold": 8},
    ):
        assert profiled.query("trait", **options).df().equals(ranking)
    stored = profiled.sql("from trait_scores order by score desc, p_value, protein").df()
    assert set(stored.trait) == {"motile"}
    assert stored[ranking.columns[:-2]].values.tolist() == ranking[ranking.columns[:-2]].values.tolist()


def test_a_focus_without_the_trait_is_warned_of(profiled, caplog):
    profiled.query("trait", present="b", absent=["x", "a"])
    assert "x lacks the trait" in caplog.text


def test_strict_and_unlabelled(profiled):
    strict = profiled.query("trait", trait="drug", positive="R", negative="S", strict=True).df()
    assert set(strict.gene) == {"motor", "rotor"}
    assert strict[COUNTS].values[0].tolist() == [2, 2, 0, 3]


def test_refusals(profiled):
    for options, message in [
        ({}, "name a --trait"),
        ({"trait": "motil"}, "Did you mean motile"),
        ({"trait": "drug"}, r"other than yes and no \(I, R, S\).*--positive"),
        ({"trait": "drug", "positive": "R"}, "go together"),
        ({"trait": "drug", "positive": "R", "negative": "r"}, "in both"),
        ({"trait": "drug", "positive": "R", "negative": "X"}, "no drug value 'X'"),
        ({"trait": "drug", "threshold": 1}, "drug of a is 'R', not a number"),
        ({"trait": "mic", "threshold": 64}, "'>32', which may lie on either side"),
        ({"trait": "motile", "present": "a", "absent": "b"}, "either --trait"),
        ({"present": "a"}, "go together"),
        ({"present": "a", "absent": "a"}, "in both"),
        ({"present": "a", "absent": "z"}, "no genome 'z'"),
        ({"present": "x", "absent": "a"}, "besides x, 0 have the trait and 1 lack it"),
        ({"trait": "motile", "focus": "a"}, "needs `famhouse run profiles --focus a` first"),
    ]:
        with pytest.raises((UsageError, DataError), match=message):
            profiled.query("trait", **options)


def test_clusters_need_no_focus_and_no_run(clustered):
    before = clustered.query("trait", clusters="clusters", trait="motile").df()
    assert set(before.gene[before.score == before.score[0]]) <= {"fam36A", "fam37A", "fam38A", "fam39A"}
    assert before[COUNTS].values[0].tolist() == [6, 6, 0, 6]
    clustered.run("profiles", clusters="clusters")
    assert clustered.query("trait", clusters="clusters", trait="motile").df().equals(before)
    member = value(clustered, "select min(protein) from clusters where cluster = $name", name=before.cluster[0])
    partners = clustered.query("partners", clusters="clusters", protein=member).df()
    assert partners.partner[0] == before.cluster[1]
    assert value(clustered, "select sum(score) from profiles") == value(clustered, "select count(*) from clusters")


def test_imported_orthogroups_need_no_search(tiny, tmp_path):
    groups = (
        "Orthogroup\tx\ta\tb\tc\nOG1\tx_core1\ta_core1\tb_core1\tc_core1\nOG2\tx_motor\ta_motor, a_para\t\tc_motor\n"
    )
    tiny.load("clusters", write(tmp_path / "Orthogroups.tsv", groups), name="og")
    tiny.run("profiles", clusters="og")
    assert column(tiny, "select score from profiles where protein = 'OG2' order by reference_genome") == [
        *(2, 0, 1, None, None, None, 1)
    ]
    assert tiny.query("trait", clusters="og", trait="motile").df().cluster[0] == "OG2"
    assert set(column(tiny, "select analysis from runs")) == {"clusters", "profiles"}


def test_the_causal_gene_beats_its_paralogue_and_the_lineage(warehouse, tmp_path):
    files = write_strains(Outbreak(background=(0.4, 0.05)), tmp_path)
    warehouse.load("proteome", *files.proteomes)
    warehouse.load("genomes", files.genomes)
    warehouse.run("profiles", focus=files.focus)
    ranking = warehouse.query("trait", trait="resistant").df()
    assert list(ranking.gene[ranking.q_value < 0.1]) == [ranking.gene[0]] == ["causal"]
    warehouse.run("profiles", focus=files.focus, method="procom")
    assert warehouse.query("trait", trait="resistant").df().set_index("gene").score["causal"] == 0


@pytest.mark.shared
def test_flagellar_genes_from_one_way_best_hits(warehouse):
    warehouse.load("proteome", *sorted(DATA.glob("genomes/prokaryotes/*")))
    warehouse.load("genomes", DATA / "genomes/prokaryotes.tsv")
    warehouse.load("hits", DATA / "genomes/ecoli_vs_prokaryotes.tsv.gz")
    warehouse.run("profiles", focus="ecoli", rounds=0)
    assert value(warehouse, "select count(*) from best_hits") == 70_648
    ranking = warehouse.query("trait", trait="flagellum").df()
    assert ranking.gene[:25].str.fullmatch("(fli|flg|flh|mot|che)[A-Z]").sum() >= 23
    assert warehouse.query("partners", protein="nuoH").df().gene[:5].str.startswith("nuo").all()
    with pytest.raises(DataError, match=r"W\* is empty"):
        warehouse.run("profiles", focus="ecoli", method="apace", cut="inflection")


@pytest.fixture
def pangenome(warehouse, tmp_path):
    """64 strains on a balanced tree. `cause` and `passenger` share a pattern; `marker` is the first half's."""
    random, names = np.random.default_rng(0), [f"strain #{number}" for number in range(64)]
    cause, is_first = random.random(64) < np.repeat([0.7, 0.2], 32), np.arange(64) < 32
    genes = {"cause": cause, "passenger": cause, "marker": is_first, "core": cause | ~cause}
    genes |= {f"clade{number}": np.arange(64) // 8 == number for number in range(8)}
    genes |= {f"single{number}": np.arange(64) == number for number in range(64)}
    genes |= {f"noise{number}": random.random(64) < 0.5 for number in range(40)}
    pd.DataFrame(genes, names).T.astype(int).to_csv(tmp_path / "genes.Rtab", sep="\t", index_label="Gene")
    mic = np.where(cause, 16, 1) * 2.0 ** random.integers(-1, 3, 64)
    traits = {"resistant": cause ^ (np.arange(64) % 21 == 0), "lineage": is_first, "zone": 40 - np.log2(mic)}
    traits["mic"] = [">32" if each > 32 else f"{each:g}" for each in mic]
    pd.DataFrame(traits, names).to_csv(tmp_path / "traits.csv", index_label="strain")
    clades = [f"'{name.replace(' #', '_')}':0.1" for name in names]
    while len(clades) > 1:
        clades = [f"({one},{other}):1" for one, other in zip(clades[::2], clades[1::2], strict=True)]
    warehouse.load("species-tree", write(tmp_path / "core.nwk", clades[0] + ";"))
    warehouse.load("presence", tmp_path / "genes.Rtab", name="pan")
    warehouse.load("genomes", tmp_path / "traits.csv")
    return warehouse


def test_a_matrix_and_a_tree_are_enough(pangenome, caplog):
    ranking = pangenome.query("trait", clusters="pan", trait="resistant").df()
    assert "tree" not in caplog.text
    assert ranking[["cluster", "pattern", "pattern_size"]].values[:2].tolist() == [["cause", 1, 2], ["passenger", 1, 2]]
    assert list(ranking.cluster[ranking.q_value < 0.05]) == ["cause", "passenger"]
    assert ranking.q_value[0] == pytest.approx(ranking.p_value[0] * 50)
    assert pangenome.query("trait", clusters="pan", trait="lineage").df().q_value.min() > 0.05
    partners = pangenome.query("partners", clusters="pan", protein="cause").df()
    assert partners.partner[0] == "passenger"
    with pytest.raises(UsageError, match="Did you mean cause"):
        pangenome.query("partners", clusters="pan", protein="caus")

    pangenome.run("profiles", clusters="pan")
    assert pangenome.query("trait", clusters="pan", trait="resistant").df().equals(ranking)
    assert pangenome.query("partners", clusters="pan", protein="cause").df().equals(partners)
    stored = "select score from trait_scores where trait = 'resistant' and protein = 'cause'"
    assert value(pangenome, stored) == ranking.score[0]


def test_the_loaded_tree_is_the_one_that_counts(pangenome, tmp_path, caplog):
    pangenome.run("profiles", clusters="pan")
    star = "(" + ",".join(f"strain_{number}" for number in range(1, 64)) + ");"
    pangenome.load("species-tree", write(tmp_path / "core.nwk", star), release="2")
    ranking = pangenome.query("trait", clusters="pan", trait="lineage").df()
    assert (ranking.cluster[0], ranking.positives[0], ranking.q_value[0] < 1e-3) == ("marker", 31, True)
    assert "left out: strain #0" in caplog.text
    assert value(pangenome, "select stale_because from runs") == ["changed: the species tree"]
    with pytest.raises(DataError, match="two tips are called 'a'"):
        pangenome.load("species-tree", write(tmp_path / "other.nwk", "(a,(a,b));"))


def test_numbers_are_tested_as_numbers(pangenome, tmp_path):
    mic, zone = (pangenome.query("trait", clusters="pan", trait=trait).df() for trait in ("mic", "zone"))
    assert mic.cluster[0] == zone.cluster[0] == "cause"
    assert mic.score[0] > 0.6 > -0.6 > zone.score[0]
    assert list(mic.cluster[mic.q_value < 0.05]) == ["cause", "passenger"]
    zones = pangenome.sql(
        "select median(value::double) from traits left join (from presence where gene = 'cause') using (genome) "
        "where trait = 'zone' group by gene order by gene"
    )
    assert [(zone.median_with[0],), (zone.median_without[0],)] == zones.rows()
    pangenome.plot("profiles", tmp_path / "mic.svg", clusters="pan", trait="mic", top=5)
    assert "passenger" in (tmp_path / "mic.svg").read_text()
