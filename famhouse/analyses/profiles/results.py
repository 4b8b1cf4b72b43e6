"""Computes a run of profiles, and writes its tables."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from famhouse.analyses.profiles.cluster_profiles import cluster_profiles
from famhouse.analyses.profiles.hit_reader import Focus, HitReader
from famhouse.analyses.profiles.methods import profile_focus
from famhouse.analyses.profiles.partners import neighbour_shards, whitened
from famhouse.analyses.profiles.profile import Matrix, ProfileMatrix, standardised
from famhouse.analyses.profiles.run_profiles import Profiles
from famhouse.analyses.runner.work import Work, rows_in
from famhouse.core.console import counted, log, progress
from famhouse.core.sql import Sql
from famhouse.errors import DataError

GROUP_DIGITS = 10


def profile_genomes(work: Work, step: Profiles) -> None:
    """Profile each focus genome against the others."""
    genomes = work.session.column(step.scope().within("select distinct genome from {} order by genome"))
    reader, foci, skipped = HitReader(work.session, step, genomes), step.focus or genomes, []
    for name in progress(foci, "Profiling", len(foci)):
        focus = reader.focus(name)
        if not focus.genomes:
            skipped.append(name)
            if step.focus or skipped == genomes:
                raise DataError(
                    f"the hit set {step.hits!r} has no hits with {name} as the query against another genome. "
                    "Choose another --focus, load hits that cover it, or run `famhouse run search`."
                )
            continue
        if unsearched := sorted(set(genomes) - {name, *focus.genomes}):
            log.warning(f"{step.hits!r} has no hits of {name} against {_some(unsearched)}: left as unknown")
        _profile(work, step, reader, focus, unsearched)
    if skipped:
        log.warning(f"{step.hits!r} has no queries from {_some(skipped)}: not profiled")


def _profile(work: Work, step: Profiles, reader: HitReader, focus: Focus, unsearched: list[str]) -> None:
    best, cells = focus.best, focus.best.cells

    def call_presence() -> ProfileMatrix:
        profiled = profile_focus(step, reader, focus)
        _write_references(work, profiled.profiles, unsearched, distance=pa.array(profiled.distances, from_pandas=True))
        _write_items(work, profiled.profiles, digest=focus.digests, is_conserved=profiled.is_conserved)
        evalues = cells.lists(pa.array(best.evalues, from_pandas=True))
        _write_entries(work, profiled.profiles, subjects=cells.lists(best.subjects), evalues=evalues)
        _write_traits(work, step, profiled.profiles)
        return profiled.profiles

    def compare_scores() -> list[Path]:
        # A hit that another focus protein fits better is that one's, at least in part.
        return _neighbours(work, step, whitened(cells.table(best.bitscores * np.sqrt(best.reciprocity))))

    if step.method == "auto":
        # The first is mostly on one thread, and only it uses the session.
        _, neighbours = work.map("Weighing hits", [call_presence, compare_scores])
    else:
        neighbours = _neighbours(work, step, standardised(cells.table(call_presence().presence)))
    _write_partners(work, step, focus.name, neighbours)


def profile_clusters(work: Work, step: Profiles) -> None:
    """Profile each cluster over the genomes that were clustered."""
    profiles = cluster_profiles(work.session, step.copies())
    genomes = work.session.column(step.scope().within("select distinct genome from {}"))
    if unclustered := sorted(set(genomes) - set(profiles.genomes)):
        log.warning(f"{step.clusters!r} has no proteins of {_some(unclustered)}: left as unknown")
    _write_references(work, profiles, unclustered)
    _write_items(work, profiles, cluster=work.session.column("select cluster from cluster_items order by item"))
    _write_entries(work, profiles)
    directions = whitened(profiles.cells.table(np.log2(1 + profiles.amounts)))
    _write_partners(work, step, "", _neighbours(work, step, directions))
    _write_traits(work, step, profiles)


def _some(genomes: list[str]) -> str:
    return ", ".join(genomes[:3]) + (f" and {counted(len(genomes) - 3, 'other genome')}" if genomes[3:] else "")


def _write(work: Work, table: str, focus: str, rows: Any) -> None:
    work.session.register("of_focus", rows)
    work.write(table, Sql("select $focus as genome, * from of_focus", focus=focus))


def _write_references(work: Work, profiles: ProfileMatrix, unsearched: list[str], **more: Any) -> None:
    known = {"reference_genome": profiles.genomes, "place": range(len(profiles.genomes)), "factor": profiles.factors}
    parts = [pa.table(known | more), pa.table({"reference_genome": unsearched})]
    _write(work, "profile_references", profiles.focus, pa.concat_tables(parts, promote_options="default"))


def _write_items(work: Work, profiles: ProfileMatrix, **more: Any) -> None:
    """A group is named by the sum of its genomes' hashes, so it keeps its name when others come and go."""
    cells = profiles.cells
    hashes = np.array([int(hashlib.sha256(name.encode()).hexdigest()[:GROUP_DIGITS], 16) for name in profiles.genomes])
    sums = np.zeros(cells.shape[0], np.int64)
    np.add.at(sums, cells.items, hashes[cells.places] * profiles.presence)
    counts = cells.sums(profiles.presence)
    groups = pa.array([f"P{total:0{GROUP_DIGITS}x}" for total in (sums % 16**GROUP_DIGITS).tolist()], mask=counts == 0)
    columns = {"item": np.arange(len(counts)), "profile_group": groups, "present_in": counts}
    _write(work, "profile_items", profiles.focus, columns | more)


def _write_entries(work: Work, profiles: ProfileMatrix, **more: Any) -> None:
    cells = profiles.cells
    lists = {name: cells.lists(getattr(profiles, name)) for name in ("amounts", "certainties", "presence")}
    columns = {"item": np.arange(cells.shape[0]), "places": cells.lists(cells.places)}
    _write(work, "profile_entries", profiles.focus, columns | lists | more)


def _neighbours(work: Work, step: Profiles, directions: Matrix) -> list[Path]:
    return work.shards("Finding partners", neighbour_shards(directions, step.partners))


def _write_partners(work: Work, step: Profiles, focus: str, neighbours: list[Path]) -> None:
    if neighbours:
        partners = rows_in(neighbours).within(Sql.beside(__file__, "partners").text, uncrowd=step.method == "auto")
        work.write("profile_partners", partners.within("select $focus as genome, * from {}", focus=focus))


def _write_traits(work: Work, step: Profiles, profiles: ProfileMatrix) -> None:
    traits = work.session.rows(step.traits().within("select trait, list((genome, has_trait)) from {} group by trait"))
    if not traits:
        return
    from famhouse.analyses.profiles.association import TraitScorer

    scorer, tables = TraitScorer(profiles), []
    for trait, labels in traits:
        if scorer.has_both_sides(dict(labels)):
            scores = scorer.scores(dict(labels))
            tables.append(scores.append_column("trait", pa.repeat(trait, len(scores))))
    if tables:
        _write(work, "trait_scores", profiles.focus, pa.concat_tables(tables))
