"""The real server in a real browser."""

import csv
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import write

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
PATIENCE = 60_000


@pytest.fixture
def address(clustered):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "famhouse", "-w", clustered.path, "dashboard", "--port", str(port)]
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


def follow(page, kind):
    """Click the first link to a kind of page, once the page has stopped changing."""
    link = page.locator(f"a[href^='{kind}?']").first
    link.wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    link.click()
    page.wait_for_url(f"**/{kind}?*")


@pytest.mark.program("chromium")
def test_a_visit_needs_no_network_and_outlasts_a_load(clustered, address, tmp_path):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.set_default_timeout(PATIENCE)
        requested = []
        page.on("request", lambda request: requested.append(request.url))

        page.goto(address)
        page.get_by_test_id("stSidebarNavLink").filter(has_text="Search").click()
        page.get_by_label("Identifier, gene or description").fill("fam0A")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{address}/search?q=fam0A")
        follow(page, "protein")
        expect(page.locator("h1")).to_have_text("fam0A")
        follow(page, "cluster")
        expect(page.get_by_test_id("stVegaLiteChart").locator("svg.marks, canvas")).to_be_visible()
        with page.expect_download() as fasta:
            page.get_by_role("button", name="FASTA").click()
        assert "[gene=fam0A]" in fasta.value.path().read_text()

        # A writer holds the lock all the while that it publishes.
        with clustered.folder.lock():
            page.get_by_role("tab", name="Subfamilies").click()
            expect(page.get_by_text("famhouse run discover")).to_be_visible()
        clustered.load("proteome", write(tmp_path / "new.faa", ">p1 =1+1 <b>bold</b>\nMKLVWEEHHLK\n"))

        page.goto(f"{address}/sql")
        expect(page.get_by_text("stale run")).to_be_visible()
        page.get_by_label("Query").fill("select description from proteins where genome = 'new'")
        page.get_by_role("button", name="Run").click()
        expect(page.locator("td").first).to_have_text("=1+1 <b>bold</b>")
        with page.expect_download() as table:
            page.get_by_role("button", name="CSV").first.click()
        assert list(csv.reader(table.value.path().read_text().splitlines()))[1] == ["'=1+1 <b>bold</b>"]

    assert [url for url in requested if not url.startswith((address, "data:", "blob:"))] == []


def test_a_port_in_use_and_a_missing_warehouse_are_refused(famhouse, clustered):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --port" in famhouse("dashboard", "--port", taken.getsockname()[1], status=2).stderr
    assert "no warehouse" in famhouse("-w", "nowhere", "dashboard", status=2).stderr
