"""A trait's page keeps to the command line's rules for its values, and opens on a genome that has it."""

import json
import shutil

import pytest

from famhouse import Warehouse
from tests.dashboard.visits import charts, rows, text, visit
from tests.support import column, write


@pytest.fixture(scope="module")
def measured(complete, tmp_path_factory):
    """Motility written in four ways, and profiles of sim01, which lacks it, and of sim03, which has it."""
    folder = tmp_path_factory.mktemp("measured")
    warehouse = Warehouse(shutil.copytree(complete.path, folder / "warehouse", symlinks=True))
    motile = dict(warehouse.sql("select genome, value = 'yes' from traits").rows())
    assert (motile["sim01"], motile["sim03"]) == (False, True)
    lines = ["genome\tpartly\tstain\tresistance\tspeed"]
    for number, (genome, has) in enumerate(sorted(motile.items())):
        cells = ["unknown" if number > 9 else "no" if not has else "Yes", "positive" if has else "negative"]
        cells += ["I" if number > 8 else "R" if has else "S", str(number + 20 * has)]
        lines.append("\t".join([genome, *cells]))
    warehouse.load("genomes", write(folder / "traits.tsv", "\n".join(lines)))
    warehouse.run("profiles", focus=["sim01", "sim03"])
    return warehouse


def ranking(warehouse, **options):
    return [(row[0], row[3]) for row in warehouse.query("trait", focus="sim03", **options).rows()]


def shown(app, second):
    return [(row["Protein"], int(row[second])) for row in rows(app)]


def legend(app):
    strips = (panel.get("encoding", {}).get("color", {}) for panel in json.loads(charts(app)[0])["hconcat"])
    return next(colour["scale"]["domain"] for colour in strips if colour)


def test_unknown_is_left_out_and_positive_is_having_it(measured):
    app = visit(measured, "trait", trait="partly")
    assert shown(app, "Positives") == ranking(measured, trait="partly")
    assert int(rows(app)[0]["Positives"]) + int(rows(app)[0]["Negatives"]) == 9
    app = visit(measured, "trait", trait="stain")
    assert shown(app, "Positives") == ranking(measured, trait="stain") and legend(app) == ["positive", "negative"]


def test_other_words_are_asked_about(measured):
    app = visit(measured, "trait", trait="resistance")
    assert "Choose the values" in text(app) and not charts(app)
    app.multiselect[0].set_value(["R"]).run().multiselect[1].set_value(["S", "I"]).run()
    assert shown(app, "Positives") == ranking(measured, trait="resistance", positive="R", negative=["S", "I"])
    assert legend(app) == ["R", "S, I"]


def test_numbers_are_tested_as_numbers_or_by_a_threshold(measured):
    app = visit(measured, "trait", trait="speed")
    assert "Median with" in rows(app)[0] and rows(app)[0]["Protein"] == ranking(measured, trait="speed")[0][0]
    app.text_input[0].set_value("20").run()
    assert shown(app, "Positives") == ranking(measured, trait="speed", threshold=20)
    assert legend(app) == ["20 or more", "under 20"]
    assert "--threshold cannot be 'fast'" in text(visit(measured, "trait", trait="speed", threshold="fast"))


def test_choosing_no_turns_the_legend_and_the_focus(measured):
    app = visit(measured, "trait", trait="motile", value="no")
    assert legend(app) == ["no", "yes"] and rows(app)[0]["Protein"].startswith("sim01")


def test_both_tabs_have_the_genome_with_the_trait_and_a_warning_is_on_the_page(measured, complete):
    for tab in ("What follows it", "Uncharacterised candidates"):
        assert visit(measured, "trait", trait="motile", tab=tab).selectbox[1].value == "sim03"
        # Twice, since the second answer is a remembered one.
        for _ in range(2):
            assert "sim01 lacks the trait" in text(visit(measured, "trait", trait="motile", tab=tab, focus="sim01"))
    app = visit(complete, "trait", trait="motile")
    assert rows(app)[0]["Cluster"] in column(complete, "select cluster from clusters where run = 'orthogroups'")
    assert "run profiles --focus sim03" in text(app)
