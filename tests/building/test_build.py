"""`build`, on folders as people keep them, and as they change."""

import gzip
import logging
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from famhouse import InputError, Warehouse
from famhouse.cli.main import SECTIONS, app
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design
from tests.support import column, value, write

GROUPS = "select list_sort(list(genome || protein)) from clusters where run = 'orthogroups' group by cluster"
ANSWERS = [
    "select genome, protein, description, digest from proteins",
    "from traits",
    "select problem, detail from load_problems",
    GROUPS,
    "select genome, round(length, 6), support from store.core_trees",
    "select trait, round(score, 4), round(p_value, 6) from trait_scores natural join runs where is_current",
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Strains, which are the quicker to build."""
    design = Design(genomes=7, families=10, split_families=0, modules=1, length=100, divergence=0.03, seed=3)
    return write_simulation(design, tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
def _project(files, tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "genomes").mkdir()
    for file in [*files.proteomes[:6], files.genomes]:
        shutil.copy(file, project / "genomes")
    return project, Warehouse(project / "warehouse").build(project / "genomes")


@pytest.fixture
def project(_project, tmp_path):
    """A folder and its warehouse, as if they had been moved together."""
    shutil.copytree(_project[0], tmp_path, symlinks=True, dirs_exist_ok=True)
    hidden = _project[0].rename(_project[0].with_name("hidden"))
    yield Warehouse(tmp_path / "warehouse"), tmp_path / "genomes"
    hidden.rename(_project[0])


@pytest.fixture
def famhouse(tmp_path, monkeypatch, caplog):
    """The command line in this process, which is quicker."""
    caplog.set_level(logging.NOTSET, "famhouse")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FAMHOUSE_WAREHOUSE", raising=False)

    def call(*words, status=0):
        done = CliRunner().invoke(app, words)
        assert done.exit_code == status, done.exception
        return done

    return call


def answers(warehouse):
    return [sorted(warehouse.sql(query).rows(), key=repr) for query in ANSWERS]


def test_a_first_build_finds_its_traits_and_says_what_would_allow_more(_project):
    folder, built = _project
    assert list(built.found) == ["Genomes", "Other files", "Orthogroups", "Species tree", "Traits"]
    assert "genomes.tsv" in built.found["Other files"] and built.found["Traits"].startswith("motile: ")
    assert re.findall(r"fetch [\w ]+", str(built)) == ["fetch swissprot", "fetch pfam", "fetch swissprot go"]
    groups = value(Warehouse(folder / "warehouse"), "select count(distinct cluster) from clusters")
    assert built.found["Orthogroups"].startswith(f"{groups}: ") and not built.failed


def test_nothing_new_or_only_compressed_redoes_nothing_and_its_suggestions_run(project, famhouse):
    warehouse, folder = project
    snapshot = warehouse.folder.current()
    said = famhouse("build", "genomes").stdout
    assert said.startswith("Up to date") and warehouse.folder.current() == snapshot
    (folder / "sim1.faa.gz").write_bytes(gzip.compress((folder / "sim1.faa").read_bytes()))
    (folder / "sim1.faa").unlink()
    built = warehouse.build(folder)
    assert (built.runs, built.gone, built.added) == ([], [], [])
    suggested = [shlex.split(line)[1:] for line in said.partition("Try next\n")[2].splitlines()]
    assert len(suggested) > 3 and suggested[0] == ["dashboard"]
    for words in suggested[1:]:
        assert famhouse(*words).stdout or (folder.parent / words[-1]).stat().st_size


def test_new_changed_renamed_and_gone_files_end_as_a_fresh_build(project, files, tmp_path, caplog):
    warehouse, folder = project
    (folder / "batch 2").mkdir()
    (folder / "batch 2/sim7.faa.gz").write_bytes(gzip.compress(files.proteomes[6].read_bytes()))
    write(folder / "sim1.faa", (folder / "sim1.faa").read_text() + ">novel Brand new\nMKLVWEEHHLKPQ\n")
    (folder / "sim2.faa").rename(folder / "second.faa")
    (folder / "sim3.faa").unlink()
    write(folder / "genomes.tsv", (folder / "genomes.tsv").read_text().replace("sim2\t", "second\t"))

    built = warehouse.build(folder)
    assert (sorted(built.added), built.changed, built.removed, built.gone) == (
        ["second", "sim7"],
        ["sim1"],
        ["sim2"],
        ["sim3"],
    )
    assert "sim2 to second" in str(built) and "sim3. `--prune` removes" in str(built)
    assert "sim3" in column(warehouse, "select genome from genomes") and "Now stale" not in caplog.text
    since = next(words for words in built.next if words.startswith("diff ")).split()[1]
    assert ("sim1", "novel") in [row[2:4] for row in warehouse.diff(since, rows=True).rows()]

    assert warehouse.build(folder, prune=True).removed == ["sim3"]
    fresh = Warehouse(tmp_path / "fresh")
    fresh.build(folder)
    assert answers(warehouse) == answers(fresh)
    assert not column(warehouse, "select run from runs where is_stale")


def test_references_allow_more_and_the_users_own_runs_are_kept_up(project, files):
    warehouse, folder = project
    warehouse.load("proteome", files.proteomes[6], reference="known")
    warehouse.load("ontology", files.ontology)
    warehouse.load("annotations", files.annotations)
    warehouse.load("hierarchy", files.library, files.classification, name="domains")
    warehouse.run("annotate", min_confidence=0.3)
    warehouse.run("clusters")
    warehouse.remove(genome="sim6")
    (folder / "sim6.faa").unlink()
    built = warehouse.build(folder)
    assert not built.skipped and not built.failed and "clusters" in built.found["Other runs"]
    assert {"annotate-min_confidence=0.3", "families-domains", "go"} <= {*built.runs} and "annotate" not in built.runs
    with_domains = value(warehouse, "select count(distinct (genome, protein)) from family_assignments")
    assert built.found["Domains"].startswith(f"{with_domains} proteins")


def test_another_genome_of_the_same_name_replaces_nothing(project, files, tmp_path, caplog):
    warehouse, folder = project
    warehouse.load("proteome", folder / "sim1.faa", release="by hand")
    before = answers(warehouse)[0]
    built = warehouse.build(write(tmp_path / "other/sim1.faa", files.proteomes[6].read_text()).parent, prune=True)
    assert "To keep both, rename this file" in caplog.text and "left out" in str(built)
    assert answers(warehouse)[0] == before


def test_one_genome_with_the_warehouse_in_its_folder(files, famhouse, tmp_path, caplog):
    write(tmp_path / "sample/proteins.faa", files.proteomes[0].read_text())
    write(tmp_path / "notes.txt", "sample\nwas sequenced twice\n")
    write(tmp_path / "contigs only.fna", ">c\n" + "ACGT" * 20 + "\n")
    for _ in range(2):
        done = famhouse("build", ".")
        assert "passed over notes.txt\n" in done.stdout and "it needs three" in done.stdout
        assert "contigs only.fna: these are nucleotide sequences" in caplog.text
    assert column(Warehouse(tmp_path / "warehouse"), "select genome from genomes") == ["sample"]


def test_species_get_a_focus_and_a_gene_callers_proteins_get_names(warehouse, simulated, tmp_path):
    for file in simulated.proteomes[:3]:
        write(tmp_path / "g" / file.name, file.read_text())
    write(tmp_path / "g/sim04.faa", re.sub(r"(?m)^(>\S+).*", r"\1", simulated.proteomes[3].read_text()))
    built = warehouse.build(tmp_path / "g", traits=simulated.genomes)
    # Of the two that are motile, it is the one with gene symbols.
    assert "query trait --trait motile --focus sim03" in built.next and "of 1 genome" in built.found["Names"]
    assert column(warehouse, "select distinct genome from inferred_annotations") == ["sim04"]


def test_a_table_that_was_named_is_followed_and_wins_over_those_of_the_folder(warehouse, files, tmp_path, caplog):
    folder = write(tmp_path / "g/a.csv", "isolate,checked\nsim1,yes\nsim2,yes\n").parent
    write(folder / "b.tsv", "Name\tsize\nSIM1.faa\t1\nsim2.faa\t1\n")
    write(folder / "c.tsv", "genome\tprotein\nsim1\tp\nsim1\tq\n")
    (tmp_path / "elsewhere").mkdir()
    (folder / "linked").symlink_to(tmp_path / "elsewhere")
    for file in files.proteomes[:2]:
        shutil.copy(file, folder / "linked")
    assert "--traits" in warehouse.build(folder).skipped["Traits"] and "a.csv, b.tsv each list" in caplog.text
    traits = write(tmp_path / "traits.tsv", "genome\tcoluor\nsim1\tred\nsim2\tred\nsim9\tred\n")
    warehouse.build(folder, traits=traits)
    write(traits, "genome\tcolour\nsim1\tred\nsim2\tblue\n")
    write(folder / "linked/sim1.faa", files.proteomes[0].read_text().replace("Simulated", "Renamed"))
    built = warehouse.build(folder)
    assert "colour: not of yes and no" in built.found["Traits"] and built.changed == ["sim1"]
    assert sorted(warehouse.sql("from traits").rows()) == [("sim1", "colour", "red"), ("sim2", "colour", "blue")]


def test_a_bad_file_stops_it_before_anything_changes(project, tmp_path):
    warehouse, folder = project
    snapshot = warehouse.folder.current()
    write(folder / "new.faa", ">a\nMKLVW\n>a\nMKKKW\n")
    for arguments, options, cause in [
        (folder, {}, "new.faa, line 3"),
        (folder, {"traits": tmp_path / "typo.tsv"}, "typo.tsv: no such file"),
        (folder / "sim1.faa", {}, "takes the folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            warehouse.build(arguments, **options)
    assert warehouse.folder.current() == snapshot


def test_a_stage_that_fails_leaves_the_others_and_sets_the_status(project, famhouse):
    _, folder = project
    write(folder / "plasmid.faa", ">p1\nMKLVWEEHHLKPQ\n")
    said = famhouse("build", "genomes", status=1).stdout
    assert re.search(r"Traits .*Failed\n  Species tree +plasmid has no gene of the single-copy core", said, re.S)


def test_a_terminal_gets_one_display_and_the_warnings(project, tmp_path):
    write(project[1] / "dna.fna", ">c\n" + "ACGT" * 20 + "\n")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "famhouse", "-w", "warehouse", "build", "genomes"]
    options = {"cwd": tmp_path, "env": os.environ | {"TERM": "xterm"}, "stdout": subprocess.DEVNULL}
    shown = b""
    with subprocess.Popen(command, stderr=theirs, **options), os.fdopen(ours, "rb", 0) as terminal:
        os.close(theirs)
        # Linux ends a terminal's output with an error.
        with pytest.raises(OSError, match="Input/output"):
            while True:
                shown += terminal.read(4096)
    assert re.search(r"\N{CHECK MARK}\S* Genomes .*\r\n.*Orthogroups", shown.decode())
    assert b"Leaving out" in shown and b"== " not in shown


def test_help_opens_with_a_newcomers_commands_and_ends_with_internal_steps(famhouse):
    listed = re.findall(r"^  ([a-z]+)  ", famhouse("--help").stdout, re.M)
    assert listed[0] == "build" and listed == [name for names in SECTIONS.values() for name in names]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    assert re.search(r"subgroups .*run for you:.*dereplicate", famhouse("run", "--help").stdout, re.S)


def test_the_kept_species_tree_is_the_one_that_an_export_would_infer(project, tmp_path):
    warehouse, _ = project
    warehouse.export("species-tree", tmp_path / "kept.nwk")
    warehouse.remove(run="species-tree")
    warehouse.export("species-tree", tmp_path / "inferred.nwk")
    assert (tmp_path / "kept.nwk").read_text() == (tmp_path / "inferred.nwk").read_text()
