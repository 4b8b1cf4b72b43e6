"""Computes a run of profiles, and writes its tables."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.analyses.profiles.hit_reader import HitReader
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import counted, log, progress, some
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Indices, Singles
from famhouse.methods.profiles.matrix import ProfileMatrix, cluster_profiles, standardised
from famhouse.methods.profiles.partners import neighbours, quantised, whitened
from famhouse.methods.profiles.presence import Focus, Method, profile_focus

ROWS_PER_SHARD = 2500
GROUP_DIGITS = 10


def profile_genomes(
    work: Work, step: ReadsHits, chosen: Sequence[str], method: Method, partners: int, traits: Sql
) -> None:
    """Profile each chosen genome, or else every one, against the others."""
    genomes = work.session.column(step.scope().within("select distinct genome from {} order by genome"))
    reader, foci, skipped = HitReader(work.session, step, genomes), chosen or genomes, []
    for name in progress(foci, "Profiling", len(foci)):
        focus = reader.focus(name)
        if not focus.genomes:
            skipped.append(name)
            if chosen or skipped == genomes:
                raise DataError(
                    f"the hit set {step.hits!r} has no hits with {name} as the query against another genome. "
                    "Choose another --focus, load hits that cover it, or run `famhouse run search`."
                )
            continue
        if unsearched := sorted(set(genomes) - {name, *focus.genomes}):
            log.warning(f"{step.hits!r} has no hits of {name} against {some(unsearched, 'genome')}: left as unknown")
        if method.name == "procom" and np.isnan(focus.best.evalues).any():
            raise DataError(f"procom needs E-values, which the hit set {step.hits!r} lacks: choose another --method")
        _profile(work, method, reader, focus, unsearched, partners, traits)
    if skipped:
        log.warning(f"{step.hits!r} has no queries from {some(skipped, 'genome')}: not profiled")


def _profile(
    work: Work, method: Method, reader: HitReader, focus: Focus, unsearched: list[str], partners: int, traits: Sql
) -> None:
    best, cells, is_partial = focus.best, focus.best.cells, reader.is_cut_short(focus)
    if is_partial.any():
        log.warning(
            f"{counted(int(is_partial.sum()), 'protein')} of {focus.name} reached the search's cap on hits, and are "
            "unknown wherever they have none: search with no cap (DIAMOND: --max-target-seqs 0)"
        )

    def whole(values: Any) -> Any:
        table = cells.table(values)
        table[is_partial] = 0
        return table

    def call_presence() -> ProfileMatrix:
        profiled = profile_focus(method, focus, reader.is_reciprocal)
        _write_references(work, profiled.profiles, unsearched, distance=pa.array(profiled.distances, from_pandas=True))
        _write_items(work, profiled.profiles, is_partial, digest=focus.digests, is_conserved=profiled.is_conserved)
        evalues = cells.lists(pa.array(best.evalues, from_pandas=True))
        _write_entries(work, profiled.profiles, subjects=cells.lists(best.subjects), evalues=evalues)
        _write_traits(work, traits, profiled.profiles, is_partial)
        return profiled.profiles

    def compare_scores() -> list[Path]:
        # A hit that another focus protein fits better is that one's, at least in part.
        return _neighbours(work, partners, whitened(whole(best.bitscores * np.sqrt(best.reciprocity))))

    if method.name == "auto":
        # The first is mostly on one thread, and only it uses the session.
        _, nearest = work.map("Weighing hits", [call_presence, compare_scores])
    else:
        nearest = _neighbours(work, partners, standardised(whole(call_presence().presence)))
    _write_partners(work, focus.name, nearest, csls=method.name == "auto")


def profile_clusters(work: Work, name: str, copies: Sql, partners: int, traits: Sql) -> None:
    """Profile each cluster over the genomes that were clustered."""
    profiles, items = cluster_profiles(work.session.arrow(copies), work.session.resources.memory)
    genomes = work.session.column(work.step.scope().within("select distinct genome from {}"))
    if unclustered := sorted(set(genomes) - set(profiles.genomes)):
        log.warning(f"{name!r} has no proteins of {some(unclustered, 'genome')}: left as unknown")
    _write_references(work, profiles, unclustered)
    is_partial = np.zeros(len(items), np.bool_)
    _write_items(work, profiles, is_partial, cluster=items["cluster"])
    _write_entries(work, profiles)
    directions = whitened(profiles.cells.table(np.log2(1 + profiles.amounts)))
    _write_partners(work, "", _neighbours(work, partners, directions), csls=True)
    _write_traits(work, traits, profiles, is_partial)


def _write(work: Work, table: str, focus: str, rows: Any) -> None:
    work.write(table, Sql("select $focus as genome, * from of_focus", focus=focus).using(of_focus=rows))


def _write_references(work: Work, profiles: ProfileMatrix, unsearched: list[str], **more: Any) -> None:
    known = {"reference_genome": profiles.genomes, "place": range(len(profiles.genomes)), "factor": profiles.factors}
    parts = [pa.table(known | more), pa.table({"reference_genome": unsearched})]
    _write(work, "profile_references", profiles.focus, pa.concat_tables(parts, promote_options="default"))


def _write_items(work: Work, profiles: ProfileMatrix, is_partial: Flags, **more: Any) -> None:
    """A group is named by the sum of its genomes' hashes, so it keeps its name when others come and go."""
    cells = profiles.cells
    hashes = np.array([int(hashlib.sha256(name.encode()).hexdigest()[:GROUP_DIGITS], 16) for name in profiles.genomes])
    sums = np.zeros(cells.shape[0], np.int64)
    np.add.at(sums, cells.items, hashes[cells.places] * profiles.presence)
    counts = cells.sums(profiles.presence)
    groups = pa.array(
        [f"P{total:0{GROUP_DIGITS}x}" for total in (sums % 16**GROUP_DIGITS).tolist()], mask=(counts == 0) | is_partial
    )
    columns = {"item": np.arange(len(counts)), "profile_group": groups, "present_in": pa.array(counts, mask=is_partial)}
    _write(work, "profile_items", profiles.focus, columns | more)


def _write_entries(work: Work, profiles: ProfileMatrix, **more: Any) -> None:
    cells = profiles.cells
    lists = {name: cells.lists(getattr(profiles, name)) for name in ("amounts", "certainties", "presence")}
    columns = {"item": np.arange(cells.shape[0]), "places": cells.lists(cells.places)}
    _write(work, "profile_entries", profiles.focus, columns | lists | more)


def _neighbours(work: Work, count: int, directions: Singles) -> list[Path]:
    items, points = quantised(directions)
    key = digest_of(items.tobytes(), points.tobytes(), count)
    firsts = range(0, len(items), ROWS_PER_SHARD) if len(items) > 1 else []
    shards = [Shard(digest_of(key, first), partial(_shard, items, points, count, first)) for first in firsts]
    return work.shards("Finding partners", shards)


def _shard(items: Indices, points: Any, count: int, first: int, _threads: int) -> pa.Table:
    return neighbours(items, points, count, np.arange(first, min(first + ROWS_PER_SHARD, len(items))))


def _write_partners(work: Work, focus: str, nearest: list[Path], *, csls: bool) -> None:
    if nearest:
        _write(
            work,
            "profile_partners",
            focus,
            Sql.beside(__file__, "partners", csls=csls).using(neighbours=rows_in(nearest)),
        )


def _write_traits(work: Work, answers: Sql, profiles: ProfileMatrix, is_partial: Flags) -> None:
    traits = work.session.rows(answers.within("select trait, list((genome, has_trait)) from {} group by trait"))
    if not traits:
        return
    from famhouse.methods.profiles.association import TraitScorer

    scorer, tables = TraitScorer(profiles), []
    for trait, labels in traits:
        if scorer.has_both_sides(dict(labels)):
            scores = scorer.scores(dict(labels), is_partial)
            tables.append(scores.append_column("trait", pa.repeat(trait, len(scores))))
    if tables:
        _write(work, "trait_scores", profiles.focus, pa.concat_tables(tables))
