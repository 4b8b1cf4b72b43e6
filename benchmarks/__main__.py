"""Runs benchmarks and prints their rows. With `--write`, it records them, and refreshes those that the manual shows."""

import csv
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import CACHE

RESULTS = Path(__file__).with_name("results.tsv")
PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
COLUMNS = ["benchmark", "what", "measured", "required", "goal", "detail"]


def _number(value):
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}" if 0.99 < value < 1 else f"{value:.3g}"


def _verdict(figure, bound):
    if bound is None:
        return ""
    is_met = figure.value <= bound if figure.at_most else figure.value >= bound
    return f"{'<=' if figure.at_most else '>='} {_number(bound)}: {'met' if is_met else 'missed'}"


def _row(name, figure):
    measured = f"{_number(figure.value)} {figure.unit}".strip()
    return [name, figure.what, measured, _verdict(figure, figure.must), _verdict(figure, figure.goal), figure.detail]


def as_markdown(row):
    name, what, measured, required, goal, detail = row
    bounds = (bound.replace("missed", "**missed**") for bound in (required, goal))
    return f"| {' | '.join([f'`{name}`', what, measured, *bounds, detail])} |"


def recorded():
    with RESULTS.open(newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def record(name, rows):
    """Replace one benchmark's rows. A row of the page is known by its first two cells."""
    kept = [row for row in recorded() if row[0] != name]
    with RESULTS.open("w", newline="") as file:
        ordered = sorted(kept + rows, key=lambda row: row[0])
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([COLUMNS, *ordered])
    fresh = {tuple(as_markdown(row).split(" | ")[:2]): as_markdown(row) for row in rows}
    lines = (fresh.get(tuple(line.split(" | ")[:2]), line) for line in PAGE.read_text().splitlines())
    PAGE.write_text("".join(f"{line}\n" for line in lines))


def _benchmarks(wanted):
    for file in sorted(Path(__file__).parent.glob("bench_*.py")):
        subject = file.stem.removeprefix("bench_")
        if not wanted or any(each.partition(":")[0] == subject for each in wanted):
            for key, function in list(vars(import_module(f"benchmarks.{file.stem}")).items()):
                name = f"{subject}:{key.removeprefix('bench_')}"
                if key.startswith("bench_") and (not wanted or subject in wanted or name in wanted):
                    yield name, function


def main(arguments):
    CACHE.mkdir(parents=True, exist_ok=True)
    for name, function in _benchmarks([each for each in arguments if each != "--write"]):
        rows = []
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            for figure in function(Path(folder)):
                rows.append(_row(name, figure))
                print(as_markdown(rows[-1]), flush=True)
        if "--write" in arguments:
            record(name, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
