"""Writes a library's tables."""

from importlib.metadata import version

import numpy as np

from famhouse.analyses.families.models import MOST_SEEDS, PARTS, build_superfamilies, describe_loaded
from famhouse.analyses.families.pieces import in_shards
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import DataError

SHORTEST_MEMBER, LONGEST_MEMBER = 10, 4_000
# A superfamily keeps this many members, or one for each node if that is more, up to the limit.
MOST_REFERENCES, REFERENCE_LIMIT = 1_024, 5_000


def build_library(work: Work, hierarchy: str, members: Sql) -> None:
    """Choose references among a hierarchy's members, build models from them, and align them to the models."""
    session = work.session
    session.keep("members", members)
    bounds = {"shortest": SHORTEST_MEMBER, "longest": LONGEST_MEMBER}
    lengths = f"{SHORTEST_MEMBER} to {LONGEST_MEMBER:,} residues"
    rows = session.arrow(Sql.beside(__file__, "references"), hierarchy=hierarchy, most=MOST_REFERENCES, **bounds)
    if not len(rows):
        raise DataError(
            f"no member of {hierarchy} lies in a superfamily and has a sequence of {lengths}. Load the hierarchy "
            "with its sequences or with --alignment, or say which nodes are superfamilies with --superfamily-depth."
        )
    outside = "select count(*) from members where length(replace(row, '-', '')) not between $shortest and $longest"
    if skipped := session.value(outside, **bounds):
        log.warning(f"Skipping {counted(skipped, 'member')} of {hierarchy}: a member must have {lengths}")
    sizes, residues = rows["size"].to_numpy(), rows["residues"].to_numpy()
    if sizes.max() > REFERENCE_LIMIT:
        raise DataError(
            f"{rows['superfamily'][int(sizes.argmax())]} has {sizes.max():,} nodes or seeds, and the limit for a "
            f"superfamily is {REFERENCE_LIMIT:,}: choose deeper nodes with --superfamily-depth"
        )
    log.info(f"Building models for {counted(len(rows), 'superfamily', 'superfamilies')} of {hierarchy}")
    seconds = np.minimum(sizes, MOST_SEEDS) * residues / sizes * (5e-5 + residues * 1e-8) + residues**2.0 * 5e-11
    rows = rows.select(["superfamily", "is_aligned", "members", "loaded"])
    _write(work, in_shards(work, "Building models", build_superfamilies, rows, seconds))


def take_plain_library(work: Work, library: str) -> None:
    """Ready the models of a library that has no members for the scan."""
    models = "select model as name, hmm from store.hmms where library = $library order by model"
    rows = work.session.arrow(models, library=library)
    _write(work, in_shards(work, "Reading models", describe_loaded, rows, [3e-4] * len(rows)))


def _write(work: Work, built: Sql) -> None:
    work.programs["pyhmmer"] = version("pyhmmer")
    for part in PARTS:
        rows = f'select superfamily, "{part}".* from {{}} where "{part}" is not null'
        work.write(f"family_{part}", built.within(rows))
