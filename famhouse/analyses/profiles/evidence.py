"""Adds to a focus's best hits what orthogroups, gene order and searches with profiles say."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from famhouse.analyses.runner.shards import Shard, digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.arrays import Flags, Indices
from famhouse.methods.profiles.best_hits import BestHits, Hits
from famhouse.methods.profiles.gene_order import GeneOrder, Synteny
from famhouse.methods.profiles.presence import ORTHOGROUP_SUPPORT, SYNTENY_SUPPORT, Focus, Method, profile_focus
from famhouse.methods.residues import packed
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.profiles.remote import Batch

# From this certainty up, in percent, a hit is taken into its protein's profile, and anchors its neighbours.
CERTAIN = 50
PROTEINS_PER_SHARD = 150


def read_gene_orders(session: Session, genomes: Sequence[str]) -> dict[str, GeneOrder]:
    """Of those of some genomes that came with the positions of their genes."""
    if not session.manifest.owners("genes"):
        return {}
    chosen = Sql("from store.proteins where genome in (select unnest($names))", names=genomes)
    genes = Sql.beside(__file__, "gene_order").using(chosen=chosen)
    lists = "list(digest order by contig, start, digest), list(hash(contig) order by contig, start, digest)"
    return {
        genome.as_py(): GeneOrder(digests.values.to_numpy(), contigs.values.to_numpy())
        for genome, digests, contigs in zip(
            *session.arrow(genes.within(f"select genome, {lists} from {{}} group by genome")).columns, strict=True
        )
    }


def synteny_of(focus: Focus, orders: dict[str, GeneOrder]) -> Synteny | None:
    """None unless the focus and some other genome have a gene order."""
    others = {place: orders[genome] for place, genome in enumerate(focus.genomes) if genome in orders}
    if focus.name not in orders or not others:
        return None
    own = orders[focus.name]
    was_searched = np.isin(own.digests, focus.digests)
    return Synteny(focus.digests, GeneOrder(own.digests[was_searched], own.contigs[was_searched]), others)


def with_more_evidence(
    work: Work,
    method: Method,
    focus: Focus,
    is_partial: Flags,
    synteny: Synteny | None,
    orthogroups: str | None,
    rounds: int,
) -> Focus:
    """The focus with remote hits in cells that had none, and with support for the hits that are likely orthologues."""
    if not (rounds or synteny or orthogroups):
        return focus
    is_certain = profile_focus(method, focus).profiles.certainties >= CERTAIN
    places = {"genome": focus.genomes, "place": np.arange(len(focus.genomes), dtype=np.int32)}
    mates = beside = np.zeros((0, 3), np.int64)
    if orthogroups:
        query = Sql.beside(__file__, "orthogroup_mates", run=orthogroups, focus=focus.name)
        items = {"digest": focus.digests, "item": np.arange(len(focus.digests))}
        mates = np.column_stack([*work.session.arrays(query.using(places=places, focus_items=items)).values()])
    if synteny:
        beside = synteny.likely_orthologues(focus.best, is_certain)
    best = focus.best
    if rounds:
        best = _with_remote(work, focus, places, is_certain, is_partial, np.vstack([mates, beside]), rounds)
    return replace(focus, best=best.supported(mates, ORTHOGROUP_SUPPORT).supported(beside, SYNTENY_SUPPORT))


def _with_remote(
    work: Work, focus: Focus, places: Any, is_certain: Flags, is_partial: Flags, likely: Indices, rounds: int
) -> BestHits:
    from famhouse.methods.profiles.remote import MAX_LENGTH, Batch, Lists, members_of

    session, best = work.session, focus.best
    is_lacking = ~best.cells.table(np.ones(len(best.subjects), np.bool_)) & ~is_partial[:, None]
    query = Sql.beside(__file__, "unclaimed", longest=MAX_LENGTH).using(places=places, hit={"digest": focus.hit})
    unclaimed = session.arrow(query)
    members = members_of(best, is_certain & is_lacking.any(axis=1)[best.cells.items])
    known, numbers = np.unique(members.values, return_inverse=True)
    in_order = "select sequence from store.sequences semi join wanted using (digest) order by digest"
    own, theirs = (session.column(Sql(in_order).using(wanted={"digest": each})) for each in (focus.digests, known))
    digests, genomes = unclaimed["digest"].to_numpy(), unclaimed["places"].combine_chunks()
    candidate = pc.index_in(likely[:, 2], unclaimed["digest"]).fill_null(-1).to_numpy()
    is_open = (candidate >= 0) & is_lacking[likely[:, 0], likely[:, 1]]
    owners, candidates = np.unique([likely[is_open, 0], candidate[is_open]], axis=1)
    plan = Batch(
        queries=Lists(*packed(own)),
        members=Lists(numbers + len(digests), members.ends),
        likely=Lists.of(owners, candidates, len(own)),
        is_lacking=is_lacking,
        subjects=Lists(*packed([*unclaimed["sequence"].to_pylist(), *theirs])),
        places=Lists(genomes.flatten().to_numpy(), genomes.offsets.to_numpy().astype(np.int64)),
    )
    shards = []
    for items in plan.in_batches(PROTEINS_PER_SHARD):
        batch, subjects = plan.part(items)
        arrays = [array for field in batch for array in (field if isinstance(field, tuple) else [field])]
        key = digest_of(rounds, *(array.tobytes() for array in (items, subjects, *arrays)))
        shards.append(Shard(key, partial(_shard, batch, items, subjects, rounds)))
    if not shards:
        return best
    found = pa.concat_tables(map(pq.read_table, work.shards("Searching with profiles", shards)))
    item, subject, bitscore, evalue = (column.to_numpy() for column in found.columns)
    where = plan.places.take(subject)
    rows = np.arange(len(item)).repeat(np.diff(where.ends))
    hits = Hits(item[rows].astype(np.int32), where.values, digests[subject[rows]], bitscore[rows], evalue[rows])
    return best.with_remote(hits.take(is_lacking[hits.item, hits.place]))


def _shard(batch: "Batch", items: Indices, subjects: Indices, rounds: int, _threads: int) -> pa.Table:
    from famhouse.methods.profiles.remote import search

    found = search(batch, rounds)
    return found.set_column(0, "item", [items[found["query"]]]).set_column(1, "subject", [subjects[found["subject"]]])
