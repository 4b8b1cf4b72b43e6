"""The manual's figures are the recorded ones."""

from benchmarks.__main__ import PAGE, as_markdown, recorded


def test_each_row_of_the_page_is_a_row_of_the_data_file():
    shown = [line for line in PAGE.read_text().splitlines() if line.startswith("| `")]
    assert len(shown) > 20
    assert set(shown) <= set(map(as_markdown, recorded()))
