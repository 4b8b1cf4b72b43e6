"""Every page and tab, through Streamlit's own test runner."""

import re
from html import unescape
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from famhouse import Warehouse
from famhouse.dashboard.app import PAGES
from tests.support import value, write

SCRIPT = """
from famhouse import Warehouse
from famhouse.dashboard.app import show
show({page!r}, Warehouse({path!r}))
"""


def visit(warehouse, page, **parameters):
    app = AppTest.from_string(SCRIPT.format(page=page, path=str(warehouse.path)), default_timeout=120)
    app.query_params.update(parameters)
    app.run()
    assert not app.exception
    return app


def html(app):
    return "\n".join(element.proto.body for element in app.get("html") if not element.proto.body.startswith("<style>"))


def text(app):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html(app).replace("code>", "`>"))).split())


def links(app):
    found = (unescape(href).partition("?") for href in re.findall(r'href="([^"]*)"', html(app)))
    return [(page, dict(parse_qsl(query))) for page, _, query in found]


def every_tab(warehouse, page, **parameters):
    first = visit(warehouse, page, **parameters)
    yield first
    for tab in first.tabs[1:]:
        yield visit(warehouse, page, **parameters, tab=tab.label)


@pytest.fixture(scope="module")
def bare(simulated, tmp_path_factory):
    """Proteomes and a trait, with nothing run."""
    warehouse = Warehouse(tmp_path_factory.mktemp("bare") / "warehouse")
    warehouse.load("proteome", *simulated.proteomes[:3])
    warehouse.load("genomes", simulated.genomes)
    return warehouse


@pytest.fixture(scope="module")
def protein(analysed):
    query = "from protein_summary where genome = 'sim01' and subgroup is not null and domains = 1 order by protein"
    return analysed.sql(query).arrow().to_pylist()[0]


@pytest.mark.parametrize("page", PAGES)
def test_each_page_opens_with_and_without_results(analysed, bare, page):
    assert "fh-error" not in html(visit(analysed, page))
    assert "fh-error" not in html(visit(bare, page))


def test_the_pages_link_to_each_other_and_every_tab_has_its_results(analysed, protein):
    start = {"genome": "sim01", "protein": protein["protein"]}
    reached = {"protein": start}
    for app in every_tab(analysed, "protein", **start):
        reached = dict(sorted(links(app), key=lambda link: len(link[1]))) | reached
    assert set(reached) == {"protein", "genome", "cluster", "family", "hierarchy", "trait"}
    assert reached["cluster"] == {"cluster": protein["cluster"]}
    assert reached["hierarchy"]["node"] == protein["subgroup"]
    for page, parameters in reached.items():
        parameters.pop("tab", None)
        shown = list(every_tab(analysed, page, **parameters))
        assert (
            len({html(app) + str([chart.proto.spec for chart in app.get("vega_lite_chart")]) for app in shown})
            == len(shown)
            > 1
        )
        assert not any("fh-note" in html(app) for app in shown), page


@pytest.mark.parametrize(
    ("page", "parameters", "advice"),
    [
        ("overview", {}, "famhouse run orthogroups"),
        ("protein", {"protein": "fam0A", "genome": "sim01"}, "famhouse run families"),
        ("protein", {"protein": "fam0A", "genome": "sim01", "tab": "Profile"}, "famhouse run profiles --focus sim01"),
        ("genome", {"genome": "sim01", "tab": "Paralogues"}, "famhouse run clusters"),
        ("cluster", {}, "famhouse run clusters"),
        ("family", {}, "famhouse run families"),
        ("trait", {"trait": "motile"}, "famhouse run profiles"),
        ("hierarchy", {}, "famhouse load hierarchy"),
    ],
)
def test_a_page_names_the_step_that_it_needs(bare, page, parameters, advice):
    assert f"<code>{advice}" in html(visit(bare, page, **parameters))


@pytest.mark.parametrize("page", ["protein", "genome", "cluster", "family", "trait", "hierarchy"])
def test_a_link_to_what_is_gone_says_so(analysed, page):
    assert re.search(r"(?i)\bno\b", said := text(visit(analysed, page, **{page: "gone"}))) and "gone" in said


def test_search_keeps_its_text_in_the_url_and_links_what_it_finds(analysed):
    app = visit(analysed, "search")
    app.text_input[0].set_value("FAM0a").run()
    assert app.query_params["q"] in ("FAM0a", ["FAM0a"])
    found = {parameters["protein"] for page, parameters in links(app) if page == "protein"}
    assert len(found) == value(analysed, "select count(*) from proteins where gene = 'fam0A'") > 0


def test_a_new_release_shows_as_a_stale_run_and_in_the_diff(clustered, simulated, tmp_path):
    assert "stale run" not in text(visit(clustered, "overview"))
    more = write(tmp_path / "more.faa", simulated.proteomes[0].read_text() + ">novel Brand new\nMKLVWEEHHLKPQ\n")
    clustered.load("proteome", more, genome="sim01", release="two")
    assert re.search(r"2 stale runs.*famhouse update.*clusters stale changed", text(visit(clustered, "overview")))
    assert ("protein", {"genome": "sim01", "protein": "novel"}) in links(visit(clustered, "diff"))


def test_users_text_stays_text(warehouse, tmp_path):
    name, description = 'a"><i>&x=1', "<img src=x onerror=f()> ![x](y.png) **bold**"
    warehouse.load("proteome", write(tmp_path / "g.faa", f">{name} {description}\nMKLVWEEHHLK\n"))
    found = visit(warehouse, "search", q="bold")
    assert ("protein", {"genome": "g", "protein": name}) in links(found)
    for app in (found, visit(warehouse, "protein", protein=name), visit(warehouse, "genome", genome=description)):
        assert "<img" not in html(app) and "<i>" not in html(app) and not app.markdown
        assert description in text(app)


def test_the_sql_box_answers_and_refuses(analysed, tmp_path):
    app = visit(analysed, "sql")
    app.text_area[0].set_value("select count(*) as genomes_here from genomes")
    assert "genomes_here 12" in text(app.button[0].click().run())
    assert "Only a SELECT" in text(visit(analysed, "sql", q=f"copy genomes to '{tmp_path}/out.csv'"))
    assert not list(tmp_path.iterdir())


def test_any_query_or_figure_can_be_asked_for(analysed):
    app = visit(analysed, "reports", command="query similar-genomes")
    assert "Fill in --genome" in text(app)
    app.text_input[0].set_value("sim01")
    assert ("genome", {"genome": "sim02"}) in links(app.button[0].click().run())
    assert app.code[0].value == "famhouse query similar-genomes --genome sim01"
    assert visit(analysed, "reports", command="plot copies", family="sf0").get("vega_lite_chart")


def test_a_visitor_cannot_name_a_file_of_the_server(analysed, tmp_path):
    private = write(tmp_path / "private.txt", "unseen\n")
    said = text(visit(analysed, "reports", command="query enriched-in-proteins", file=str(private)))
    assert "unseen" not in said and "Choose proteins" in said


def test_a_long_table_is_filtered_and_sorted(analysed):
    app = visit(analysed, "genome", genome="sim01", filter="SIMULATED FAMILY")
    app.selectbox[0].set_value("Length, descending").run()
    listed = "select protein, length from proteins where genome = 'sim01' and gene is not null"
    lengths = dict(analysed.sql(listed).rows())
    shown = [lengths[parameters["protein"]] for page, parameters in links(app) if page == "protein"]
    assert shown == sorted(lengths.values(), reverse=True)


def test_the_sql_box_shows_every_kind_of_value(analysed):
    kinds = "1 as a, 2 as a, {'b': 1}, map {1: 2}, 'x'::blob, 3::hugeint, 1.5, 'nan'::double, uuid(), interval 1 day"
    said = text(visit(analysed, "sql", q=f"select {kinds}, [[1], null], null, now(), 'infinity'::date"))
    assert "1 row" in said and "nan" in said


def test_a_reference_and_its_proteins_have_pages(clustered, tmp_path):
    clustered.load("proteome", write(tmp_path / "known.faa", ">r1 A known one\nMKLVWEEHHLK\n"), reference="known")
    assert ("protein", {"genome": "known", "protein": "r1"}) in links(visit(clustered, "genome", genome="known"))
    for app in every_tab(clustered, "protein", protein="r1"):
        assert "A known one" in text(app) and "fh-error" not in html(app)


def test_pages_prefer_orthogroups(clustered):
    clustered.run("orthogroups")
    assert "OG000001" in text(visit(clustered, "search", q="OG000001"))
    for page, parameters in [("cluster", {"cluster": "OG000001"}), ("protein", {"protein": "sim01_0001"})]:
        app = visit(clustered, page, **parameters)
        assert re.search(r"OG\d{6}", text(app)) and "fh-error" not in html(app)
