"""Computes a run of profiles, and writes its tables."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from famhouse.analyses.common.reads_hits import ReadsHits
from famhouse.analyses.profiles.evidence import read_gene_orders, synteny_of, with_more_evidence
from famhouse.analyses.profiles.hit_reader import HitReader
from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log, progress, some
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.methods.arrays import Flags, Floats, Indices, Singles
from famhouse.methods.profiles.gene_order import Synteny
from famhouse.methods.profiles.matrix import ProfileMatrix, standardised
from famhouse.methods.profiles.partners import (
    cluster_directions,
    hit_strengths,
    neighbours,
    quantised,
    ranked,
    whitened,
)
from famhouse.methods.profiles.presence import Focus, Method, profile_focus
from famhouse.pangenome.copies import read_copies
from famhouse.pangenome.loaded_trees import loaded_tree

ROWS_PER_SHARD = 2500
GROUP_DIGITS = 10


@dataclass(frozen=True)
class Settings:
    """What a run asks for besides its method. `traits` are rows of (trait, genome, has_trait)."""

    partners: int
    traits: Sql
    rounds: int
    orthogroups: str | None


def profile_genomes(work: Work, step: ReadsHits, chosen: Sequence[str], method: Method, settings: Settings) -> None:
    """Profile each chosen genome, or else every one, against the others."""
    genomes = work.session.column(step.scope().within("select distinct genome from {} order by genome"))
    reader, foci, skipped = HitReader(work.session, step, genomes), chosen or genomes, []
    orders = read_gene_orders(work.session, genomes) if method.name == "auto" else {}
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
        _profile(work, method, reader, focus, synteny_of(focus, orders), unsearched, settings)
    if skipped:
        log.warning(f"{step.hits!r} has no queries from {some(skipped, 'genome')}: not profiled")


def _profile(
    work: Work,
    method: Method,
    reader: HitReader,
    focus: Focus,
    synteny: Synteny | None,
    unsearched: list[str],
    settings: Settings,
) -> None:
    is_partial = reader.is_cut_short(focus)
    if method.name == "auto":
        focus = with_more_evidence(work, method, focus, is_partial, synteny, settings.orthogroups, settings.rounds)
    best, cells = focus.best, focus.best.cells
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
        _write(
            work,
            "remote_hits",
            focus.name,
            {"item": cells.items[best.is_remote], "place": cells.places[best.is_remote]},
        )
        _write_traits(work, settings.traits, profiled.profiles, is_partial)
        return profiled.profiles

    def compare_scores() -> pa.Table | None:
        pairs = synteny.conserved_neighbours(best, best.reciprocity == 1) if synteny else None
        return _partners(work, settings.partners, whitened(whole(hit_strengths(best))), csls=True, pairs=pairs)

    if method.name == "auto":
        # The first is mostly on one thread, and only it uses the session.
        _, partners = work.map("Weighing hits", [call_presence, compare_scores])
    else:
        partners = _partners(work, settings.partners, standardised(whole(call_presence().presence)), csls=False)
    _write(work, "profile_partners", focus.name, partners)


def profile_clusters(work: Work, name: str, chosen: Sequence[str], settings: Settings) -> None:
    """Profile each cluster over the genomes that were clustered, or each gene of a matrix."""
    copies = read_copies(work.session, name, chosen)
    profiles, clusters = copies.profiles(), copies.clusters
    genomes = work.session.column(work.step.scope().within("select distinct genome from {}"))
    if unclustered := sorted(set(genomes) - set(profiles.genomes)):
        log.warning(f"{name!r} has no proteins of {some(unclustered, 'genome')}: left as unknown")
    _write_references(work, profiles, unclustered)
    is_partial = np.zeros(len(clusters), np.bool_)
    _write_items(work, profiles, is_partial, cluster=clusters)
    _write_entries(work, profiles)
    directions = cluster_directions(profiles, loaded_tree(work.session, profiles.genomes))
    _write(work, "profile_partners", "", _partners(work, settings.partners, directions, csls=True))
    _write_traits(work, settings.traits, profiles, is_partial)


def _write(work: Work, table: str, focus: str, rows: Any) -> None:
    if rows is not None:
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


def _partners(
    work: Work, count: int, directions: Singles, *, csls: bool, pairs: tuple[Indices, Floats] | None = None
) -> pa.Table | None:
    """None if no two profiles vary. `pairs` are the items that have stayed neighbours, and how well."""
    items, points = quantised(directions)
    if len(items) < 2:
        return None
    key, firsts = digest_of(items.tobytes(), points.tobytes(), count), range(0, len(items), ROWS_PER_SHARD)
    shards = [Shard(digest_of(key, first), partial(_shard, items, points, count, first)) for first in firsts]
    nearest = pa.concat_tables(map(pq.read_table, work.shards("Finding partners", shards)))
    return ranked(nearest, csls=csls, neighbouring=pairs)


def _shard(items: Indices, points: Any, count: int, first: int, _threads: int) -> pa.Table:
    return neighbours(items, points, count, np.arange(first, min(first + ROWS_PER_SHARD, len(items))))


def _write_traits(work: Work, answers: Sql, profiles: ProfileMatrix, is_partial: Flags) -> None:
    traits = work.session.rows(answers.within("select trait, list((genome, has_trait)) from {} group by trait"))
    if not traits:
        return
    from famhouse.methods.profiles.association import TraitScorer

    # The profiles' own tree rests on distances that take long among many genomes, so its scorer serves every trait.
    tables, by_own_tree = [], TraitScorer(profiles)
    tree_with = cache(partial(loaded_tree, work.session, profiles.genomes))
    for trait, labels in traits:
        tree = tree_with(frozenset(dict(labels)))
        scorer = by_own_tree if tree is None else TraitScorer(profiles, tree)
        if len(set(scorer.usable(dict(labels)).values())) > 1:
            scores = scorer.scores(dict(labels), is_partial)
            tables.append(scores.append_column("trait", pa.repeat(trait, len(scores))))
    if tables:
        _write(work, "trait_scores", profiles.focus, pa.concat_tables(tables))
