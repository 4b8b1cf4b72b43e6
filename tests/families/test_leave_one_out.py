"""The leave-one-out test leaks nothing, and calibration recovers what was planted."""

import gzip

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.families import hybrid
from famhouse.methods.families.auto import ChildFeatures
from famhouse.methods.families.calibration import L2_PENALTY, fit_softmax
from famhouse.methods.families.models import _build
from famhouse.methods.families.paths import paths_through
from famhouse.methods.families.superfamily import Superfamily
from famhouse.methods.families.withheld import WithheldScorer
from famhouse.methods.hmms import from_bytes
from tests.support import DATA, value


@pytest.fixture(scope="module")
def row():
    """A superfamily of three families, as `superfamilies.sql` gives it."""
    random = np.random.default_rng(2)
    founder = random_codes(random, 80)
    families = {name: mutate(random, founder, 0.6) for name in "abc"}
    members = [
        {"member": f"{name}{n}", "lineage": [name], "row": spell(mutate(random, families[name], 0.3))[n:]}
        for name, size in zip("abc", (4, 3, 1), strict=True)
        for n in range(size)
    ]
    built = _build(False, members, None)

    def gathered(rows, *keys):
        return {f"{key}s": [each[key] for each in rows] for key in keys}

    parts = {(each["name"], each["member"]): each["part"] for each in built["alignments"]}
    models = [
        model
        | {"paths": paths_through(from_bytes(model["hmm"]), [each["row"] for each in members])}
        | {"parts": [parts.get((model["name"], each["member"])) for each in members], "hmm": None, "homologues": None}
        for model in built["models"]
    ]
    columns = gathered(built["references"], "member", "lineage", "sequence") | {"odds": None}
    return columns | {"superfamily": "sf", "scores": [each["scores"] for each in built["references"]], "models": models}


def without(row, gone):
    """The superfamily with some members struck out."""

    def kept(values):
        return [each for each, is_gone in zip(values, gone, strict=True) if not is_gone]

    scores = [np.frombuffer(each, np.float32)[~gone].tobytes() for each in kept(row["scores"])]
    columns = {name: kept(row[name]) for name in ("members", "lineages", "sequences")}
    return Superfamily(row | columns | {"scores": scores, "models": None})


@pytest.mark.parametrize(("query", "others"), [(1, []), (4, []), (7, []), (5, [4, 6])])
def test_evidence_for_a_withheld_member_is_that_of_a_library_without_it(row, query, others):
    whole, gone = Superfamily(row), np.isin(np.arange(8), [query, *others])
    tested = ChildFeatures(whole, whole.forks[()]).evidence_without(np.array([query]), gone[None])
    rest = without(row, gone)
    scores = whole.scores[[query]][:, ~gone].astype(float)
    fresh = ChildFeatures(rest, rest.forks[()]).evidence(scores, [whole.sequences[query]])
    assert tested.features == pytest.approx(fresh.features, abs=1e-6)


@pytest.mark.parametrize("method", ["hybrid", "best-hmm"])
def test_a_withheld_members_part_in_models_has_no_effect(row, method):
    gone = np.arange(8) == 2
    assert sum(model["parts"][2] is not None for model in row["models"] if model["seed"] != "a2") > 2

    def scores(row):
        superfamily = Superfamily(row)
        return WithheldScorer(superfamily, 0).scores(method, superfamily.forks[()], 2, gone)[~gone]

    def spoilt(model):
        """With the member misaligned, and with nothing that was derived from the finished model."""
        if model["parts"][2] is None:
            return model
        parts = ["".join(sorted(part)) if n == 2 else part for n, part in enumerate(model["parts"])]
        return model | {"parts": parts, "paths": None, "profile": None}

    assert scores(row).tolist() == scores(row | {"models": [spoilt(model) for model in row["models"]]}).tolist()


def test_the_fit_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    features, weights = random.normal(size=(400, 3)), random.uniform(0.1, 1, 400)
    outcomes = random.random(400) < 1 / (1 + np.exp(-features @ [2, -1, 0]))
    options, is_true = np.stack([features, 0 * features], axis=1), np.stack([outcomes, ~outcomes], axis=1)
    theirs = (
        LogisticRegression(C=1 / L2_PENALTY, fit_intercept=False, tol=1e-9).fit(features, outcomes, weights).coef_[0]
    )
    assert fit_softmax(options, np.ones_like(is_true), is_true, weights, ()) == pytest.approx(theirs, abs=1e-3)


def test_the_evalue_curve_follows_the_errors():
    random = np.random.default_rng(0)
    margins = random.exponential(10, 20_000)
    is_wrong = random.random(20_000) < 0.6 * np.exp(-(margins**0.6))
    fitted = hybrid.fit_evalues(margins, is_wrong)
    for least in (0, 2, 5, 10):
        assert hybrid.family_evalues(np.array(least), *fitted) == pytest.approx(
            is_wrong[margins > least].mean(), rel=0.3
        )
    assert hybrid.fit_evalues(margins, np.zeros(20_000, bool)) == pytest.approx((0.2, 0.6))


@pytest.mark.shared
def test_real_domains_are_classified_better_than_by_the_best_hit(warehouse, tmp_path):
    records = gzip.decompress((DATA / "scop/astral95.fa.gz").read_bytes()).decode().split("\n>")
    (tmp_path / "a.fa").write_text("".join(f">{each}\n" for each in records if each.split()[1].startswith("a.4.")))
    warehouse.load("hierarchy", tmp_path / "a.fa", name="scop")
    top_1 = {
        row[1]: row[3] for row in warehouse.evaluate("families", hierarchy="scop", methods=["auto", "best-hit"]).rows()
    }
    assert top_1["auto"] >= top_1["best-hit"] > 0.7
    gap = "select avg(confidence) - avg(is_right::integer) from family_tests where method = 'auto'"
    assert abs(value(warehouse, gap)) < 0.07
    warehouse.plot("new-families", tmp_path / "figure.svg")
    assert "unseen families" in (tmp_path / "figure.svg").read_text()
