"""Resolving hits into domains."""

import math
import re

import numpy as np
import pytest

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.families.domains import Rules, residues_of
from famhouse.methods.families.hits import Hit, Model
from famhouse.methods.residues import encode
from tests.support import write

RULES = Rules(1e-4, models=50, superfamilies=10)
LIKES_ALANINE = np.repeat(np.int8([6] + [-3] * 20), 100).tobytes()


def hit(name, start, path, log_p, model_start=1, family=None, siblings=5, residues=""):
    """A hit whose model's superfamily is the first letter of its name."""
    model = Model(name, name[0], family, 100, tau=0, slope=1, profile=LIKES_ALANINE, siblings=siblings)
    return Hit(model, start, model_start, path, residues or "A" * len(path), -log_p)


def found(*hits):
    return [(domain.hit.model.name, domain.hit.segments) for domain in RULES.domains(hits)]


def test_a_hit_may_share_35_percent_of_its_matches():
    first = hit("a1", 1, "M" * 100, -90)
    assert found(hit("b1", 66, "M" * 100, -50), first) == [("a1", [(1, 100)]), ("b1", [(66, 165)])]
    assert found(hit("b1", 65, "M" * 100, -50), first) == [("a1", [(1, 100)])]


def test_a_domain_survives_inside_an_insertion():
    outer = hit("a1", 1, "M" * 20 + "I" * 24 + "M" * 30 + "I" * 100 + "M" * 50, -90)
    assert found(outer, hit("b1", 75, "M" * 100, -50)) == [("a1", [(1, 74), (175, 224)]), ("b1", [(75, 174)])]


def test_pieces_join_but_repeats_do_not():
    overrun = hit("a1", 1, "M" * 70, -30, residues="A" * 45 + "K" * 25)
    early = hit("a1", 201, "M" * 60, -30, model_start=41, residues="K" * 10 + "A" * 50)
    assert found(overrun, early) == [("a1", [(1, 45), (211, 260)])]
    assert found(hit("a1", 1, "M" * 90, -30), hit("a1", 201, "M" * 90, -30)) == [
        ("a1", [(1, 90)]),
        ("a1", [(201, 290)]),
    ]


def test_the_superfamily_evalue_counts_agreeing_hits():
    names = ["a1", "a2", "a3", "b1", "a4"]
    (domain,) = RULES.domains([hit(name, 1, "M" * 100, n - 30, family=f"f{n // 2}") for n, name in enumerate(names)])
    assert RULES.evalue(domain) == pytest.approx(math.exp(-30) * 50 * (5 / 3) * 10 / (50 - 3 + 1), rel=1e-9, abs=0)
    assert domain.rival.model.name == "a3"


def test_a_weak_hit_is_reported_only_with_support():
    weak = [hit(f"a{n}", 1, "M" * 100, math.log(5e-6) + n) for n in range(4)]
    assert found(weak[0]) == [] and found(*weak) == [("a0", [(1, 100)])]


def test_a_domain_is_filled_out_as_far_as_its_neighbours():
    domains = RULES.domains([hit("a1", 11, "M" * 60, -50, model_start=21), hit("b1", 76, "M" * 90, -50)])
    sequence = spell(random_codes(np.random.default_rng(0), 300))
    assert [residues_of(domain, domains, sequence) for domain in domains] == [sequence[:75], sequence[75:175]]


@pytest.mark.parametrize("method", ["auto", "hybrid"])
def test_multi_domain_and_nested_proteins_come_back_with_their_boundaries(assigned, tmp_path, method):
    random = np.random.default_rng(3)
    members = "select lineage[1], min(sequence) from store.family_references group by 1 order by 1"
    known = dict(assigned.sql(members).rows())
    planted, text = {}, ""
    for number in range(30):
        a, b, c = random.choice(list(known), 3, replace=False)
        copies = [spell(mutate(random, encode(known[family]), 0.3)) for family in (a, b, c)]
        cut = int(len(copies[0]) * random.uniform(0.35, 0.65))
        pieces = [
            list(enumerate(copies)),
            [(0, copies[0][:cut]), (1, copies[1]), (0, copies[0][cut:]), (2, copies[2])],
            [(0, copies[0]), (1, copies[0]), (2, copies[0])],
        ][number % 3]
        sequence, spans = "", {0: [], 1: [], 2: []}
        for domain, piece in pieces:
            sequence += spell(random_codes(random, random.integers(0, 15)))
            spans[domain] += [len(sequence) + 1, len(sequence) + len(piece)]
            sequence += piece
        planted[f"p{number}"] = list(zip([a, a, a] if number % 3 == 2 else [a, b, c], spans.values(), strict=True))
        text += f">p{number}\n{sequence}\n"
    assigned.load("proteome", write(tmp_path / "fused.faa", text))
    run = assigned.run("families", hierarchy="domains", genomes="fused", method=method)

    errors = []
    for protein, domains in planted.items():
        query = "select family, segments from family_assignments where run = $run and protein = $p order by start"
        rows = assigned.sql(query, run=run, p=protein).rows()
        assert [family for family, _ in rows] == [family for family, _ in domains], (rows, domains)
        for (_, segments), (_, bounds) in zip(rows, domains, strict=True):
            errors += [abs(int(a) - b) for a, b in zip(re.findall(r"\d+", segments), bounds, strict=True)]
    assert np.median(errors) <= 2 and max(errors) <= 15


def test_a_hit_to_an_enriched_model_must_be_stronger_and_a_partial_one_far_stronger():
    model = Model("a1", "a", None, 100, tau=0, slope=1, profile=LIKES_ALANINE)

    def found(columns, bits):
        hits = [Hit(model, 1, 1, "M" * columns, "A" * columns, bits)]
        return [len(Rules(1e-4, 1, 1, is_enriched).domains(hits)) for is_enriched in (False, True)]

    assert [found(90, 10), found(90, 12), found(25, 40), found(25, 50)] == [[1, 0], [1, 1], [1, 0], [1, 1]]
