"""`diff` and `--at`."""

import gzip
import lzma
import re

import pytest
from Bio import SwissProt

from famhouse import UsageError
from famhouse.analyses.clusters.run_clusters import Clusters
from tests.support import DATA, value, write


def changed(warehouse, old, new, subject):
    rows = warehouse.diff(old, new, rows=True).df()
    return rows[rows.subject == subject]


def annotation_changes(warehouse):
    rows = changed(warehouse, "old", "new", "annotation")
    found = {"added": set(), "removed": set()}
    for row in rows[rows["item"].str.startswith("go ")].itertuples():
        found[row.change].add((row.protein, *row.item.split()[1:]))
    return found


@pytest.mark.shared
def test_two_releases_of_e_coli(warehouse):
    warehouse.load("proteome", DATA / "genomes/prokaryotes/ecoli.faa.gz", release="old")
    everything = "from proteins order by protein"
    rows, size = warehouse.sql(everything).rows(), sum(f.stat().st_size for f in warehouse.path.glob("data/*/*"))
    warehouse.load("proteome", DATA / "genomes/releases/ecoli_uniprot_later.faa.gz", genome="ecoli", release="new")
    counts = {change: count for _, change, count in warehouse.diff("old", "new").rows()}
    assert counts.items() >= {"added": 13, "removed": 3, "sequence changed": 15, "renamed": 42}.items()
    assert warehouse.sql(everything, at="old").rows() == rows
    assert sum(file.stat().st_size for file in warehouse.path.glob("data/*/*")) < 1.05 * size


@pytest.mark.shared
def test_two_versions_of_uniprot_entries(warehouse):
    direct = {}
    for label in ("old", "new"):
        file = DATA / f"uniprot/two_versions_{label}.dat.xz"
        warehouse.load("uniprot", file, reference="entries", release=label)
        with lzma.open(file, "rt") as text:
            direct[label] = {
                (record.accessions[0], "GO:" + link[1].removeprefix("GO:"), link[3].partition(":")[0])
                for record in SwissProt.parse(text)
                for link in record.cross_references
                if link[0] == "GO"
            }
    accessions = dict(warehouse.sql("select protein, accession from reference_proteins").rows())
    found = {
        change: {(accessions[p], *rest) for p, *rest in rows} for change, rows in annotation_changes(warehouse).items()
    }
    assert found == {"added": direct["new"] - direct["old"], "removed": direct["old"] - direct["new"]}
    assert found["added"] and found["removed"]


@pytest.mark.shared
def test_two_releases_of_sgd(warehouse, tmp_path):
    """Proteins get SGD's own identifiers, so that the direct comparison needs no resolving."""
    files = {"old": DATA / "go/yeast_sgd_2020-02.gaf.gz", "new": DATA / "go/yeast_sgd_2021-11.gaf.gz"}
    direct = {}
    for label, file in files.items():
        with gzip.open(file, "rt") as text:
            rows = [line.split("\t") for line in text if not line.startswith("!")]
        direct[label] = {(row[1], row[4], row[6]) for row in rows if "NOT" not in row[3]}
    names = sorted({name for rows in direct.values() for name, _, _ in rows})
    warehouse.load("proteome", write(tmp_path / "yeast.faa", "".join(f">{name}\nMKWLE\n" for name in names)))
    for label, file in files.items():
        warehouse.load("annotations", file, source="sgd", release=label)
    assert annotation_changes(warehouse) == {
        "added": direct["new"] - direct["old"],
        "removed": direct["old"] - direct["new"],
    }


def test_a_changed_result_has_its_values_and_its_cause(clustered, simulated, tmp_path, monkeypatch):
    first = clustered.folder.current()
    header, _, *rest = simulated.proteomes[0].read_text().splitlines()
    clustered.load("proteome", write(tmp_path / "sim01.faa", "\n".join([header, "MKWLEDHRTYPQ", *rest])), release="2")
    clustered.update()
    (row,) = changed(clustered, first, "2", "clusters").itertuples()
    assert (row.protein, row.change, row.cause) == ("sim01_0001", "changed", "its sequence changed")
    assert row.old == value(clustered, "select cluster from clusters where protein = 'sim01_0001'", at=first)
    assert row.new == value(clustered, "select cluster from clusters where protein = 'sim01_0001'")

    second = clustered.folder.current()
    clustered.run("clusters", evalue=1e-70, name="clusters")
    assert set(changed(clustered, second, "current", "clusters").cause) == {"clusters --evalue 1e-70, not 0.01"}

    third = clustered.folder.current()
    monkeypatch.setattr(Clusters, "version", Clusters.version + 1)
    monkeypatch.setattr(Clusters, "hit_rows", lambda step: super(Clusters, step).hit_rows().within("from {} limit 0"))
    clustered.update()
    assert set(changed(clustered, third, "current", "clusters").cause) == {
        f"version {Clusters.version} of clusters, not {Clusters.version - 1}"
    }


def test_a_changed_library_is_the_cause(clustered, simulated, tmp_path):
    clustered.load("hierarchy", simulated.library, simulated.classification, name="domains", release="1")
    clustered.run("families", hierarchy="domains")
    table = write(tmp_path / "moved.tsv", simulated.classification.read_text().replace("/fam4\n", "/renamed\n"))
    clustered.load("hierarchy", simulated.library, table, name="domains", release="2")
    clustered.update()
    rows = changed(clustered, "1", "2", "families domains").itertuples()
    ((old, new, cause),) = {(row.old.split()[0], row.new.split()[0], row.cause) for row in rows}
    assert (old, new) == ("fam4", "renamed") and cause.endswith(": release 2 of hierarchy:domains")


def test_traits_orthogroups_and_inferred_names_each_name_their_cause(warehouse, simulated, tmp_path):
    named, bare = (
        simulated.proteomes[0].read_text(),
        re.sub(r"(?m)^(>\S+).*", r"\1", simulated.proteomes[1].read_text()),
    )
    warehouse.load("proteome", write(tmp_path / "a.faa", named), write(tmp_path / "b.faa", bare))
    warehouse.load("genomes", write(tmp_path / "old.tsv", "genome\tmotile\tphylum\na\tyes\tP\nb\tno\tP\n"))
    warehouse.run("orthogroups")
    warehouse.run("annotate", genomes="b")
    first = warehouse.folder.current()

    warehouse.load("genomes", write(tmp_path / "new.tsv", "genome\tmotile\tphylum\nb\tyes\tQ\n"))
    assert warehouse.diff(first, rows=True).rows() == [
        ("genome", "changed", "b", None, "phylum", "P", "Q", None),
        ("trait", "changed", "b", None, "motile", "no", "yes", "the table new.tsv"),
    ]
    renamed = write(tmp_path / "a.faa", named.replace("Simulated family 7 protein", "Flagellin"))
    warehouse.load("proteome", renamed, release="2")
    warehouse.load("proteome", write(tmp_path / "c.faa", ">p\nMKLVWEEHHLKPQ\n"))
    warehouse.update()
    (source,) = changed(warehouse, first, "current", "protein").query("new == 'Flagellin'").protein
    (name,) = changed(warehouse, first, "current", "annotate").query("new == 'Flagellin'").itertuples()
    assert (name.genome, name.item, name.cause) == ("b", "product", f"its source {source} in a: description changed")
    (group,) = changed(warehouse, first, "current", "orthogroups").itertuples()
    assert (group.genome, group.change, group.cause) == ("c", "added", "the protein is new")


def test_a_result_that_another_genome_changed_names_that_genome(clustered, simulated):
    clustered.run("profiles", focus="sim01")
    first = clustered.folder.current()
    clustered.remove(genome="sim05")
    clustered.update()
    causes = changed(clustered, first, "current", "profiles sim01").query("item == 'sim05'").cause
    assert len(causes) > 20 and set(causes) == {"sim05 was removed"}


def test_labels(warehouse, tmp_path):
    for genome, sequence, label in [("a", "MKW", "2020"), ("a", "MKWL", "2021"), ("b", "MDE", "2020")]:
        warehouse.load("proteome", write(tmp_path / f"{genome}.faa", f">p\n{sequence}\n"), release=label)
    residues = "select sum(length) from proteins"
    assert [value(warehouse, residues, at=at) for at in ("a@2020", "proteome:b@2020", "2021", "2", 1)] == [
        3,
        7,
        7,
        4,
        3,
    ]
    with pytest.raises(UsageError, match="never current together: write SOURCE@2020"):
        warehouse.sql(residues, at="2020")
    with pytest.raises(UsageError, match="no release 'v9'"):
        warehouse.sql(residues, at="v9")
