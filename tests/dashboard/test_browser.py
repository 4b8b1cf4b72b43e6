"""The real server in a real browser. The tests share both, and only the last changes the warehouse."""

import codecs
import csv
import os
import shutil
import socket
import subprocess
import sys
import time

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from famhouse import Warehouse
from tests.support import column, write

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
PATIENCE = 25_000
browsing = pytest.mark.program("chromium")


@pytest.fixture(scope="module")
def served(complete, tmp_path_factory):
    return Warehouse(shutil.copytree(complete.path, tmp_path_factory.mktemp("served") / "warehouse", symlinks=True))


@pytest.fixture(scope="module")
def address(served):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "famhouse", "-w", served.path, "dashboard", "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            while not _answers(port):
                assert server.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def _page(address):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(base_url=address, viewport={"width": 1280, "height": 900}, color_scheme="dark")
        page.set_default_timeout(PATIENCE)
        yield page


@pytest.fixture
def page(_page, address):
    """No visit may need the network, or show an exception."""
    requested = []
    _page.on("request", lambda request: requested.append(request.url))
    yield _page
    assert not _page.get_by_test_id("stException").count()
    assert [url for url in requested if not url.startswith((address, "data:", "blob:"))] == []


def settled(page):
    page.locator("[data-test-script-state=notRunning]").wait_for()
    return page


def first_cell(page):
    return page.locator("td").first


def follow(page, kind):
    """Click the first link to a kind of page, once the page has stopped changing."""
    link = page.locator(f".stHtml a[href^='{kind}?']").first
    link.wait_for()
    settled(page)
    link.click()
    page.wait_for_url(f"**/{kind}?*")


def pick(page, label, option):
    settled(page).get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def download(page, label):
    with page.expect_download() as file:
        settled(page).get_by_role("button", name=label).first.click()
    return file.value


@browsing
def test_every_edit_of_a_query_or_a_form_is_taken(page):
    page.goto("/sql")
    for query, answer in [("selct 1", None), ("select 11", "11"), ("select 22", "22"), ("select 33", "33")]:
        page.get_by_label("Query").fill(query)
        page.get_by_role("button", name="Run").click()
        expect(first_cell(page) if answer else page.locator(".fh-error")).to_contain_text(answer or "syntax error")
    page.go_back()
    expect(first_cell(page)).to_have_text("22")
    expect(page.get_by_label("Query")).to_have_value("select 22")

    page.goto("/reports?command=query+search")
    for name in ("sim01_0001", "sim02_0002", "sim03_0003"):
        page.get_by_label("--text", exact=True).fill(name)
        page.get_by_role("button", name="Show").click()
        expect(page.locator("td").nth(1)).to_have_text(name)


@browsing
def test_back_a_reload_and_the_sidebar_keep_the_place(page, served):
    by_length = column(
        served, "select protein from proteins where gene is not null order by length desc, genome, protein"
    )
    page.goto("/search")
    page.get_by_label("Identifier, gene").fill("simulated")
    page.keyboard.press("Enter")
    pick(page, "Sort by", "Length, descending")
    named = page.locator("td:nth-child(2)").first
    expect(named).to_have_text(by_length[0])
    settled(page).get_by_role("button", name="Page 2").click()
    expect(named).to_have_text(by_length[200])
    page.reload()
    expect(named).to_have_text(by_length[200])

    follow(page, "genome")
    for tab in ("Paralogues", "Traits"):
        settled(page).get_by_role("tab", name=tab).click()
        page.wait_for_url(f"**tab={tab}")
    expect(page.locator("td:visible").first).to_have_text("motile")
    page.go_back()
    expect(page.get_by_role("tab", name="Paralogues")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_text("several copies")).to_be_visible()
    settled(page).get_by_test_id("stSidebar").get_by_text("Genomes").click()
    expect(page.locator("h1")).to_have_text("Genomes")

    for heading, name in [(None, None), (None, None), ("Search", by_length[200]), ("Search", by_length[0])]:
        settled(page).go_back()
        if heading:
            expect(named).to_have_text(name)
        else:
            expect(page.locator("h1")).to_contain_text("sim")


@browsing
def test_downloads_hold_what_is_shown_and_are_named_for_it(page, served):
    page.goto("/genome?genome=sim01")
    page.get_by_label("Filter").fill("family fam0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 rows")).to_be_visible()
    fasta = download(page, "FASTA")
    names = [line[1:].split()[0] for line in fasta.path().read_text().splitlines() if line.startswith(">")]
    assert (
        names == page.locator("td:first-child").all_inner_texts() and fasta.suggested_filename == "sim01-proteins.faa"
    )
    page.get_by_role("tab", name="Unique").click()
    expect(page.get_by_text("no other genome has")).to_be_visible()
    fasta = download(page, "FASTA")
    assert (fasta.suggested_filename, fasta.path().read_text().count(">")) == ("sim01-unique.faa", 2)


@browsing
def test_a_wide_figure_fits_the_window_and_the_theme_is_the_browsers(page, served):
    deepest = "select hierarchy, node from node_llrs order by depth desc, hierarchy, node limit 1"
    page.goto("/hierarchy?tab=Contributions&hierarchy={}&node={}".format(*served.sql(deepest).rows()[0]))
    figure = page.locator(".marks")
    expect(figure).to_be_visible()
    page.set_viewport_size({"width": 800, "height": 900})
    page.wait_for_function("document.querySelector('.marks').getBoundingClientRect().right <= 800")
    page.set_viewport_size({"width": 1280, "height": 900})
    expect(page.locator(".fh-facts a, .fh-table a, h1").first).to_have_css("color-scheme", "dark")


@pytest.mark.program("chromium", "soffice")
def test_it_outlasts_a_load_and_its_csv_opens_as_text(page, served, tmp_path):
    # A writer holds the lock all the while that it publishes.
    with served.folder.lock():
        page.goto("/cluster?cluster=OG000001")
        expect(page.locator("h1")).to_have_text("Orthogroup OG000001")
    descriptions = ["=1+1 <b>bold</b>", "β-Galactosidase de Müller, café"]
    served.load("proteome", write(tmp_path / "new.faa", ">p1 {}\nMKLVWEEHHLK\n>p2 {}\nMKKW\n".format(*descriptions)))

    page.goto("/genome?genome=new")
    expect(page.get_by_text("Stale:")).to_be_visible()
    expect(page.locator("td").nth(1)).to_have_text(descriptions[0])
    download(page, "CSV").save_as(file := tmp_path / "proteins.csv")
    assert [row["description"] for row in csv.DictReader(file.read_text("utf-8-sig").splitlines())][1] == descriptions[
        1
    ]
    own_profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # With no window, LibreOffice goes by the locale. The byte-order mark is for its dialog, and for Excel.
    words = ["soffice", own_profile, "--headless", "--infilter=CSV:44,34", "--convert-to", "xlsx", file]
    subprocess.run(words, cwd=tmp_path, env=os.environ | {"LC_ALL": "C.UTF-8"}, check=True)
    assert file.read_bytes().startswith(codecs.BOM_UTF8)
    head, *lines = openpyxl.load_workbook(file.with_suffix(".xlsx")).active.iter_rows()
    assert [cell.value for cell in head[:3]] == ["protein", "gene", "description"]
    assert [(line[2].data_type, line[2].value.lstrip("'")) for line in lines] == [("s", text) for text in descriptions]


def test_a_port_in_use_and_a_missing_warehouse_are_refused(famhouse, clustered):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --port" in famhouse("dashboard", "--port", taken.getsockname()[1], status=2).stderr
    assert "no warehouse" in famhouse("-w", "nowhere", "dashboard", status=2).stderr
