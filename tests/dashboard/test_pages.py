"""Every page and tab, through Streamlit's own test runner."""

import re

import pytest

from famhouse import Warehouse
from famhouse.dashboard.app import PAGES
from famhouse.dashboard.markup import rounded
from famhouse.dashboard.pasted import as_fasta
from tests.dashboard.visits import charts, every_tab, facts, html, links, rows, text, visit
from tests.support import column, value, write

NOVEL = ">novel Brand new\nMKLVWEEHHLKPQ\n"


@pytest.fixture(scope="module")
def protein(complete):
    query = "from protein_summary where genome = 'sim01' and subgroup is not null and domains = 1 order by protein"
    return complete.sql(query).arrow().to_pylist()[0]


@pytest.mark.parametrize("page", PAGES)
def test_each_page_and_its_tabs_open(complete, page):
    for app in every_tab(complete, page):
        assert "fh-error" not in html(app) and "Not analysed" not in text(app)


def test_the_pages_link_to_each_other_and_every_tab_has_its_results(complete, protein):
    start = {"genome": "sim01", "protein": protein["protein"]}
    reached = {"protein": start}
    for app in every_tab(complete, "protein", **start):
        reached = dict(sorted(links(app), key=lambda link: len(link[1]))) | reached
    assert set(reached) == {"protein", "genome", "cluster", "family", "hierarchy", "trait"}
    assert reached["cluster"] == {"cluster": protein["cluster"]}
    assert reached["hierarchy"]["node"] == protein["subgroup"]
    # `discover` started from the clusters, and not from the orthogroups or the families.
    reached["cluster"] = {
        "cluster": value(complete, "select parent from subfamilies where subfamily = $s", s=protein["subgroup"])
    }
    reached["genome"] = {"genome": "sim01"}
    for page, parameters in reached.items():
        parameters.pop("tab", None)
        shown = list(every_tab(complete, page, **parameters))
        assert len({html(app) + str(charts(app)) for app in shown}) == len(shown) > 1
        notes = [note for app in shown for note in re.findall(r"fh-(?:error|info).*", html(app))]
        assert [note for note in notes if "discover --families" not in note] == [], page


@pytest.mark.parametrize("page", ["protein", "genome", "cluster", "family", "trait", "hierarchy"])
def test_a_link_to_what_is_gone_says_so(complete, page):
    assert re.search(r"(?i)\bno\b", said := text(visit(complete, page, **{page: "gone"}))) and "gone" in said


def test_a_protein_has_its_inferred_name_orthologues_and_neighbours(complete, protein):
    key = {"genome": "sim01", "protein": protein["protein"]}
    named = rows(visit(complete, "protein", **key))[0]
    assert named["Term"] == protein["inferred_product"]
    assert f"{named['Source protein']} in {named['Source genome']}" == protein["product_source"]
    listed = {
        row["Protein"]: float(row["Identity"]) for row in rows(visit(complete, "protein", **key, tab="Orthologues"))
    }
    assert listed == pytest.approx({row[3]: row[5] for row in complete.query("orthologues", **key).rows()}, abs=0.06)
    near = visit(complete, "protein", **key, tab="Neighbourhood")
    assert charts(near) and [row["Protein"] for row in rows(near) if row["Place"] == "0"] == [protein["protein"]]
    assert "do not say where" in text(visit(complete, "protein", protein="sim05_0001", tab="Neighbourhood"))


def test_a_cluster_has_its_orthogroups_tree_and_alignment(complete):
    members = "from clusters where run = 'clusters' and cluster = 'C000001'"
    within = f"select cluster, count(*) from clusters semi join ({members}) using (protein) "
    within += "where run = 'orthogroups' group by cluster"
    app = visit(complete, "cluster", cluster="C000001", tab="Orthogroups")
    assert {row["Cluster"]: int(row["Proteins"]) for row in rows(app)} == dict(complete.sql(within).rows())
    assert (
        len(rows(app)) > 1
        and "gene tree of C000001" in charts(visit(complete, "cluster", cluster="C000001", tab="Gene tree"))[0]
    )
    shown = re.findall(
        r">(\w+)</a> \w+</th><td>(.*?)</td>", html(visit(complete, "cluster", cluster="C000001", tab="Alignment"))
    )
    aligned = {name: re.sub("<[^>]*>", "", row) for name, row in shown}
    sequences = dict(
        complete.sql(f"select protein, sequence from proteins semi join ({members}) using (protein)").rows()
    )
    assert {name: row.replace("-", "") for name, row in aligned.items()} == sequences
    assert len({*map(len, aligned.values())}) == 1


def test_the_overview_has_the_tree_and_how_complete_each_genome_is(complete):
    app = visit(complete, "overview")
    assert "Presence and absence" in charts(app)[0]
    shown = {row["Genome"]: float(row["Completeness"]) for row in rows(app)}
    assert shown == pytest.approx({row[0]: row[1] for row in complete.query("completeness").rows()}, abs=1e-3)


def test_a_pasted_sequence_is_identified(complete, protein):
    residues = value(complete, "select sequence from proteins where protein = $name", name=protein["protein"])
    pasted = f">my query PROTEIN {residues[:60]} {residues[60:120]} {residues[120:-3]}".strip()
    found = facts(visit(complete, "search", q=pasted))
    assert (found["Nearest"], found["Identity"], found["Orthogroup"]) == (protein["protein"], "100", protein["cluster"])
    assert "is DNA or RNA" in text(visit(complete, "search", q="ACGT" * 20))


def test_identifying_has_the_limits_of_the_sql_box(complete):
    with pytest.raises(Exception, match="stopped after 0.1 s"):
        complete.confined_identify(NOVEL, seconds=0.1)


@pytest.mark.parametrize(
    ("pasted", "fasta"),
    [
        ("MAIDENKQKALAAALGQIEKQFGK*", ">pasted\nMAIDENKQKALAAALGQIEKQFGK*\n"),
        ("1 maidenkqka laaalgqiek 21 qfgk", ">pasted\nmaidenkqkalaaalgqiekqfgk\n"),
        (">a Protein RECA OS=E SV=2 MAIDENKQKALA AALGQIEKQFGK GS >b MKV", ">a\nMAIDENKQKALAAALGQIEKQFGKGS\n>b\nMKV\n"),
        (">a acetyltransferase MAIDENKQKALA", ">a\nMAIDENKQKALA\n"),
        ("phosphoribosylaminoimidazolecarboxamide", None),
        ("ATP SYNTHASE GAMMA CHAIN ALPHA", None),
        ("recA", None),
    ],
)
def test_sequences_are_told_from_words(pasted, fasta):
    assert as_fasta(pasted) == fasta


def test_what_a_run_has_not_covered_is_not_analysed_and_never_none(changeable, simulated, tmp_path):
    changeable.load(
        "proteome", write(tmp_path / "late.faa", simulated.proteomes[0].read_text().replace("sim01", "late"))
    )
    changed = simulated.proteomes[2].read_text().replace("\nM", "\nMW", 1)
    changeable.load("proteome", write(tmp_path / "sim03.faa", changed), release="2")
    assert facts(visit(changeable, "genome", genome="late"))["Clusters"] == "Not analysed yet"
    for tab in ("Unique", "Similar genomes", "Paralogues", "Missing"):
        assert "Not analysed yet" in text(app := visit(changeable, "genome", genome="late", tab=tab)), tab
        assert "<table" not in html(app)
    for name in ("late_0001", "sim03_0001"):
        for tab, sections in {"Function": 3, "Orthologues": 1, "Relatives": 2}.items():
            said = text(visit(changeable, "protein", protein=name, tab=tab))
            assert said.count("Not analysed yet:") >= sections - (name == "sim03_0001" and tab == "Relatives"), (
                name,
                tab,
            )
            assert not re.search(r"None\.|No domain|no other protein", said)


def test_the_unique_tab_lists_the_proteins_that_the_genome_counts(complete):
    app = visit(complete, "genome", genome="sim01", tab="Unique")
    alone = "select unnest(list(protein)) from clusters where run = 'orthogroups' "
    alone += "group by cluster having list(distinct genome) = ['sim01']"
    assert [row["Protein"] for row in rows(app)] == sorted(column(complete, alone))
    assert len(rows(app)) == int(facts(app)["Unique proteins"]) > 0


def test_a_filter_takes_a_family_and_words_in_any_order(complete):
    of_family = "select protein from protein_summary where genome = 'sim01' and 'fam12' in families"
    app = visit(complete, "genome", genome="sim01", filter="fam12")
    assert [row["Protein"] for row in rows(app)] == column(complete, of_family)
    assert [
        row["Gene"] for row in rows(visit(complete, "genome", genome="sim01", filter="FAMILY fam0b simulated"))
    ] == ["fam0B"]


def test_a_family_has_one_count_and_a_superfamily_counts_its_doubtful_domains(warehouse, simulated, tmp_path):
    """One genome holds each gene twice, and the library lacks fam1."""
    once = simulated.proteomes[1].read_text()
    warehouse.load(
        "proteome", simulated.proteomes[3], write(tmp_path / "twice.faa", once + once.replace(">sim", ">again"))
    )
    lines = simulated.classification.read_text().splitlines(keepends=True)
    kept = [line for line in lines if re.search(r"/fam(0|2|3|4|5)$", line)]
    library = [
        r for r in simulated.library.read_text().split(">")[1:] if r.split()[0] in {line.split()[0] for line in kept}
    ]
    files = write(tmp_path / "d.faa", ">" + ">".join(library)), write(tmp_path / "d.tsv", "".join([lines[0], *kept]))
    warehouse.load("hierarchy", *files, name="domains")
    warehouse.run("families", hierarchy="domains")
    in_doubt = "superfamily = 'sf0' and is_doubtful"
    doubtful = value(warehouse, f"select count(distinct (genome, digest)) from family_assignments where {in_doubt}")
    assert doubtful > 0

    counted = warehouse.sql("select domains, proteins, doubtful from family_summary where family = 'fam0'").rows()[0]
    app = visit(warehouse, "family", family="fam0")
    assert tuple(int(facts(app)[name]) for name in ("Domains", "Proteins", "Doubtful besides")) == counted
    assert len(rows(app)) == counted[0]
    assert (
        sum(int(row["Copies"]) for row in rows(visit(warehouse, "family", family="fam0", tab="Genomes"))) == counted[1]
    )
    app = visit(warehouse, "family", family="sf0", tab="Doubtful")
    assert int(facts(app)["Of doubtful family"]) == len(rows(app)) == doubtful
    assert len(rows(visit(warehouse, "family", family="sf0"))) == int(facts(app)["Domains"])


def test_an_architecture_has_links_and_names(complete):
    app = visit(complete, "family", family="fam5", tab="Architectures")
    assert ("family", {"family": "fam5"}) in links(app) and rows(app)[0]["Names"]


def test_releases_of_traits_and_of_proteomes_show_in_the_diff(clustered, simulated, tmp_path):
    assert "Stale" not in text(visit(clustered, "overview"))
    (was,) = column(clustered, "select value from traits where genome = 'sim01'")
    clustered.load("genomes", write(tmp_path / "traits.tsv", "genome\tmotile\nsim01\tweakly\n"))
    (change,) = rows(visit(clustered, "diff"), 1)
    assert change.items() >= {"Genome": "sim01", "Item": "motile", "Old": was, "New": "weakly"}.items()

    records = simulated.proteomes[0].read_text()
    clustered.load("proteome", write(tmp_path / "more.faa", records + NOVEL), genome="sim01", release="two")
    assert re.search(
        r"Stale: clusters, search.*update.*clusters stale changed", text(visit(clustered, "overview", tab="Runs"))
    )
    assert ("protein", {"genome": "sim01", "protein": "novel"}) in links(visit(clustered, "diff"))
    clustered.load("proteome", write(tmp_path / "less.faa", records), genome="sim01", release="three")
    for old in ("two", "sim01@two", str(clustered.folder.current() - 1)):
        app = visit(clustered, "diff", old=old)
        assert "There is no" not in text(app) and (rows(app, 1)[0]["Protein"], rows(app, 1)[0]["Change"]) == (
            "novel",
            "removed",
        )
        # It has no page any more.
        assert "protein" not in dict(links(app))
    assert "no release 'nine'" in text(visit(clustered, "diff", old="nine"))


@pytest.fixture(scope="module")
def eighty(tmp_path_factory):
    """Genomes that all call their proteins p and q, with imported clusters. Every tenth lacks q."""
    folder, names = tmp_path_factory.mktemp("eighty"), [f"g{number:02d}" for number in range(80)]
    for number, name in enumerate(names):
        write(
            folder / f"genomes/{name}.faa",
            f">p\nMKLVW{'A' * number}\n" + f">q\nMDEEH{'G' * number}\n" * bool(number % 10),
        )
    lines = [["Orthogroup", *names], ["group_P", *["p"] * 80], ["group_Q", *("q" * bool(n % 10) for n in range(80))]]
    warehouse = Warehouse(folder / "warehouse")
    warehouse.load("proteome", folder / "genomes")
    warehouse.load("clusters", write(folder / "Orthogroups.tsv", "".join("\t".join(line) + "\n" for line in lines)))
    return warehouse


def test_a_cluster_among_many_genomes_lists_those_that_lack_it(eighty):
    app = visit(eighty, "cluster", cluster="group_Q", tab="Genomes")
    assert len(rows(app)) == 80 and "The 8 that lack it" in app.selectbox[0].options
    app.selectbox[0].set_value("lacking").run()
    assert [row["Genome"] for row in rows(app)] == [f"g{number}0" for number in range(8)]


def test_search_finds_an_imported_cluster_and_a_family(eighty, complete):
    app = visit(eighty, "search", q="GROUP_q")
    assert ("cluster", {"cluster": "group_Q", "run": "Orthogroups"}) in links(app) and "No protein fits" not in text(
        app
    )
    assert ("family", {"family": "sf3"}) in links(visit(complete, "search", q="sf3"))


def test_a_self_join_links_no_protein_to_the_wrong_genome(eighty):
    for source in ("proteins as a join proteins as b on true", "proteins a, proteins b"):
        query = f"select a.genome, b.protein from {source} where a.genome = 'g01' and b.genome = 'g02'"
        assert [to for page, to in links(visit(eighty, "sql", q=query)) if page == "protein" and "genome" in to] == []
    assert "Several proteins fit" in text(visit(eighty, "protein", protein="q"))
    app = visit(eighty, "sql", q="select genome, protein from proteins where genome = 'g10'")
    assert ("protein", {"genome": "g10", "protein": "p"}) in links(app)


def test_an_orthologue_links_to_its_own_genome(complete):
    app = visit(complete, "reports", command="query orthologues", protein="sim01_0001")
    assert {to["genome"] == to["protein"][:5] for page, to in links(app) if page == "protein"} == {True}


def test_the_sql_box_shows_values_as_they_are(complete):
    query = "select 99.95 as a, 0.99951 as b, 2026 as c, 99.95::float as d, 1e-300 as e, true as f"
    assert list(rows(visit(complete, "sql", q=query))[0].values()) == [
        "99.95",
        "0.99951",
        "2026",
        "99.95",
        "1e-300",
        "true",
    ]
    kinds = "1 as a, 2 as a, {'b': 1}, map {1: 2}, 'x'::blob, 3::hugeint, 1.5, 'nan'::double, uuid(), interval 1 day"
    said = text(visit(complete, "sql", q=f"select {kinds}, [[1], null], null, now(), 'infinity'::date"))
    assert "1 row" in said and "nan" in said
    assert [*map(rounded, [99.95, 0.99951, 1.0, 100.0, 0.123456, 2026.4])] == [
        "99.95",
        "0.9995",
        "1",
        "100",
        "0.123",
        "2,026",
    ]


def test_the_sql_box_refuses_to_write(complete, tmp_path):
    assert "only a SELECT" in text(visit(complete, "sql", q=f"copy genomes to '{tmp_path}/out.csv'"))
    assert not list(tmp_path.iterdir())


def test_a_share_of_95_is_refused_and_messages_keep_their_case(complete):
    assert "--share must be from 0 to 1" in text(visit(complete, "reports", command="query core-clusters", share="95"))
    said = text(visit(complete, "reports", command="query neighbours", protein="sim05_0001"))
    assert "no position is known for sim05_0001" in said
    assert "'fam0A' fits" in text(visit(complete, "reports", command="query relatives", protein="fam0A"))


def test_a_visitor_cannot_name_a_file_of_the_server(complete, tmp_path):
    private = write(tmp_path / "private.txt", "unseen\n")
    said = text(visit(complete, "reports", command="query enriched-in-proteins", file=str(private)))
    assert "unseen" not in said and "choose proteins" in said


def test_users_text_stays_text(warehouse, tmp_path):
    name, description = 'a"><i>&x=1', "<img src=x onerror=f()> ![x](y.png) **bold**"
    warehouse.load("proteome", write(tmp_path / "g.faa", f">{name} {description}\nMKLVWEEHHLK\n"))
    found = visit(warehouse, "search", q="bold")
    assert ("protein", {"genome": "g", "protein": name}) in links(found)
    for app in (found, visit(warehouse, "protein", protein=name), visit(warehouse, "genome", genome=description)):
        assert "<img" not in html(app) and "<i>" not in html(app) and not app.markdown
        assert description in text(app)


def test_a_reference_and_its_proteins_have_pages(clustered, tmp_path):
    clustered.load("proteome", write(tmp_path / "known.faa", ">r1 A known one\nMKLVWEEHHLK\n"), reference="known")
    assert ("protein", {"genome": "known", "protein": "r1"}) in links(visit(clustered, "genome", genome="known"))
    for app in every_tab(clustered, "protein", protein="r1"):
        assert "A known one" in text(app) and "fh-error" not in html(app)
