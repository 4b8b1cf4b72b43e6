"""Opens pages in Streamlit's own test runner, and reads them."""

import re
from html import unescape
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

SCRIPT = """
from famhouse import Warehouse
from famhouse.dashboard.app import show
show({page!r}, Warehouse({path!r}))
"""


def visit(warehouse, page, /, **parameters):
    app = AppTest.from_string(SCRIPT.format(page=page, path=str(warehouse.path)), default_timeout=120)
    app.query_params.update(parameters)
    app.run()
    assert not app.exception
    return app


def every_tab(warehouse, page, /, **parameters):
    first = visit(warehouse, page, **parameters)
    yield first
    for tab in first.tabs[1:]:
        yield visit(warehouse, page, **parameters, tab=tab.label)


def html(app):
    return "\n".join(element.proto.body for element in app.get("html") if not element.proto.body.startswith("<style>"))


def plain(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def text(app):
    return plain(html(app))


def links(app):
    found = (unescape(href).partition("?") for href in re.findall(r'href="([^"]*)"', html(app)))
    return [(page, dict(parse_qsl(query))) for page, _, query in found]


def facts(app):
    return {plain(name): plain(value) for name, value in re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", html(app))}


def rows(app, table=0):
    """The shown rows of one of a page's tables, by their headings."""
    head, body = re.findall(r"<thead>(.*?)</thead><tbody>(.*?)</tbody>", html(app), re.S)[table]
    names = [plain(name) for name in re.findall(r"<th[^>]*>(.*?)</th>", head)]
    lines = (re.findall(r"<td[^>]*>(.*?)</td>", line, re.S) for line in body.split("</tr>")[:-1])
    return [dict(zip(names, map(plain, cells), strict=True)) for cells in lines]


def commands(app):
    """The command lines that a page shows, in its messages and in blocks of code."""
    shown = [*map(unescape, re.findall(r"<code>(.*?)</code>", html(app))), *(block.value for block in app.code)]
    return [line for line in shown if line.startswith("famhouse")]


def charts(app):
    return [chart.proto.spec for chart in app.get("vega_lite_chart")]
