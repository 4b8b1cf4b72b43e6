"""Runs benchmarks, prints their rows, and with `--write` puts them in docs/benchmarks.md."""

import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import CACHE

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def _number(value):
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}" if 0.99 < value < 1 else f"{value:.3g}"


def _verdict(figure, bound):
    if bound is None:
        return ""
    is_met = figure.value <= bound if figure.at_most else figure.value >= bound
    return f"{'<=' if figure.at_most else '>='} {_number(bound)}: {'met' if is_met else '**missed**'}"


def _row(name, figure):
    measured = f"{_number(figure.value)} {figure.unit}".strip()
    cells = [f"`{name}`", figure.what, measured, _verdict(figure, figure.must), _verdict(figure, figure.goal)]
    return f"| {' | '.join([*cells, figure.detail])} |"


def _benchmarks(wanted):
    for file in sorted(Path(__file__).parent.glob("bench_*.py")):
        subject = file.stem.removeprefix("bench_")
        if not wanted or any(each.partition(":")[0] == subject for each in wanted):
            for key, function in list(vars(import_module(f"benchmarks.{file.stem}")).items()):
                name = f"{subject}:{key.removeprefix('bench_')}"
                if key.startswith("bench_") and (not wanted or subject in wanted or name in wanted):
                    yield name, function


def _write(name, rows):
    """Replace one benchmark's rows in the page's table, which is its last part."""
    top, rule, body = re.split(r"(?m)^(\|[-| ]+\|\n)(?=(?:\| `.*\n)*\Z)", PAGE.read_text())
    kept = [line for line in body.splitlines() if not line.startswith(f"| `{name}` |")]
    ordered = sorted(kept + rows, key=lambda line: line.split("`")[1])
    PAGE.write_text(top + rule + "".join(f"{line}\n" for line in ordered))


def main(arguments):
    CACHE.mkdir(parents=True, exist_ok=True)
    for name, function in _benchmarks([each for each in arguments if each != "--write"]):
        rows = []
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            for figure in function(Path(folder)):
                rows.append(_row(name, figure))
                print(rows[-1], flush=True)
        if "--write" in arguments:
            _write(name, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
