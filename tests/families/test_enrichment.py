"""Libraries that are enriched from a reference."""

import numpy as np
import pytest

from famhouse import Warehouse
from famhouse.analyses.families import enrich
from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.errors import UsageError
from famhouse.methods.families import homologues, screen
from famhouse.methods.families.models import _on_columns
from famhouse.methods.hmms import build_hmm
from famhouse.methods.residues import encode
from tests.samples import fasta
from tests.support import column, value, write

RUN = "families-m-enrich_from=ref"


def relative(random, codes, distance):
    """A sequence in which two of every five sites change ten times as slowly as the rest."""
    return mutate(random, codes, distance * np.where(np.arange(len(codes)) % 5 < 2, 0.1, 1))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Two superfamilies, a reference in which the first is always fused to an unknown domain, and a genome."""
    folder, random = tmp_path_factory.mktemp("enriched"), np.random.default_rng(6)
    first, second, unknown = (random_codes(random, length) for length in (90, 100, 80))
    families = {"a1": relative(random, first, 0.8), "a2": relative(random, first, 0.8), "b1": second}
    members = {f"{name}{n}": spell(relative(random, codes, 0.3)) for name, codes in families.items() for n in "xy"}
    paths = "member\tpath\n" + "".join(f"{name}\t{name[0]}/{name[:2]}\n" for name in members)
    fused = [spell(relative(random, first, 1.5)) + spell(relative(random, unknown, 0.5)) for _ in range(40)]
    genome = {f"remote{n}": spell(relative(random, first, 8)) for n in range(20)}
    genome |= {name: spell(relative(random, codes, 0.3)) for name, codes in families.items()}
    return (
        fasta(folder / "m.faa", members),
        write(folder / "m.tsv", paths),
        fasta(folder / "ref.faa", {f"r{n}": each for n, each in enumerate(fused)}),
        fasta(folder / "g.faa", genome | {"unknown": spell(unknown)}),
    )


def loaded(path, files, **options):
    warehouse = Warehouse(path, **options)
    warehouse.load("hierarchy", *files[:2], name="m")
    warehouse.load("proteome", files[2], reference="ref")
    warehouse.load("proteome", files[3])
    return warehouse


def test_enriched_models_see_further_and_depend_on_the_reference_alone(files, tmp_path, monkeypatch):
    warehouse = loaded(tmp_path / "w", files, threads=1)
    found = "select protein from family_assignments where run = $run and protein like 'remote%' and superfamily = 'a'"
    plain = column(warehouse, found, run=warehouse.run("families", hierarchy="m"))
    assert warehouse.run("families", hierarchy="m", enrich_from="ref") == RUN
    assert len(column(warehouse, found, run=RUN)) >= len(plain) + 3
    near = "select protein, family, is_doubtful from family_assignments where run = $run and protein not like 'remote%'"
    assert sorted(warehouse.sql(near, run=RUN).rows()) == [(name, name, False) for name in ("a1", "a2", "b1")]
    assert column(warehouse, "select distinct superfamily from store.family_homologues") == ["a"]
    warehouse.export("hmms", tmp_path / "library.hmm")
    assert max(int(line[4:]) for line in (tmp_path / "library.hmm").read_text().splitlines() if line[:4] == "NSEQ") > 30

    tested = warehouse.evaluate("families", hierarchy="m", enrich_from="ref", methods=["auto", "hybrid"]).rows()
    assert [row[2:4] for row in tested] == [(4, 1), (4, 1)]
    warehouse.load("proteome", fasta(tmp_path / "late.faa", {"p": "MKVLAAGIW" * 9}))
    assert sorted(column(warehouse, "select run from runs where is_stale")) == ["families-m", RUN]

    monkeypatch.setattr(enrich, "BATCH_RESIDUES", 2500)
    in_batches = loaded(tmp_path / "batches", files, threads=2)
    library = in_batches.run("family-library", hierarchy="m", enrich_from="ref")
    models = "select name, hmm from store.family_models where run = $run order by name"
    assert in_batches.sql(models, run=library).rows() == warehouse.sql(models, run=library).rows()
    in_batches.load("proteome", fasta(tmp_path / "ref.faa", {"r0": "MKVLAAGIW" * 9}), reference="ref", release="2")
    assert list(in_batches.update()) == [library]
    assert value(in_batches, "select count(*) from store.family_homologues") == 0
    with pytest.raises(UsageError, match="Did you mean ref"):
        warehouse.run("families", hierarchy="m", enrich_from="reff")


@pytest.mark.parametrize("seed", range(5))
def test_a_stretch_serves_only_the_group_that_hits_it_best(seed):
    random = np.random.default_rng(seed)
    subjects, starts, groups = np.sort(random.integers(0, 6, 60)), random.integers(1, 80, 60), random.integers(0, 3, 60)
    stops, owners, expected = starts + random.integers(0, 40, 60), {}, []
    for subject, start, stop, group in zip(subjects, starts, stops, groups, strict=True):
        places = [(subject, place) for place in range(start, stop + 1)]
        expected.append(2 * sum(owners.get(place, group) != group for place in places) < len(places))
        if expected[-1]:
            owners = dict.fromkeys(places, group) | owners
    assert homologues.uncontested(subjects, starts, stops, groups).tolist() == expected and not all(expected)


def test_fragments_copies_and_matches_of_composition_are_no_homologues():
    random = np.random.default_rng(0)
    codes = random_codes(random, 100)
    domain, other = spell(codes), spell(mutate(random, codes, 0.4))
    gapped = "PPPP" + other[:30] + "WWW" + other[30:60] + other[64:] + "PPPP"
    profile = screen.profile_of(build_hmm("x", [domain]))
    found = homologues.distinct_rows(encode(domain), profile, [domain, other[:40], gapped, other, spell(codes[::-1])])
    (row,) = found.rows
    assert found.chosen.tolist() == [2] and "www" in row and "----" in row.strip("-")
    assert row.replace("-", "").upper() in gapped and found.codes[0].tolist() == encode(row.replace("www", "")).tolist()

    helix, alike = ("".join(random.choice(list("EKQLA"), 150)) for _ in range(2))
    assert not homologues.distinct_rows(encode(helix), screen.profile_of(build_hmm("x", [helix])), [alike]).rows


def test_a_homologue_is_put_on_the_columns_of_a_given_alignment():
    assert _on_columns("AC-dEF-", "MIIMMI") == "AcdEF"


def test_an_alignment_that_a_profile_has_learned_to_run_on_is_cut_back():
    random = np.random.default_rng(1)
    shared, own, neighbour = (random_codes(random, length) for length in (80, 50, 50))
    drifted = screen.profile_of(build_hmm("x", [spell(shared) + spell(neighbour)]))
    piece = spell(mutate(random, shared, 0.5)) + spell(neighbour)
    (row,) = homologues.distinct_rows(np.concatenate([shared, own]).astype(np.uint8), drifted, [piece]).rows
    assert 70 < len(row.rstrip("-")) < 90
