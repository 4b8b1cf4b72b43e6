"""Runs the rounds that gather a library's homologues from a reference, a batch of the reference at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from famhouse.analyses.families.pieces import in_shards
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.methods.families.enrichment import ROUNDS, align_homologues, find_homologues
from famhouse.methods.families.homologues import MAX_CANDIDATES, REACH
from famhouse.methods.families.models import domain_of

BATCH_RESIDUES = 100_000_000
# CPU seconds for a residue of the members against one of the reference, and for each of the reference's alone.
_PER_PAIR, _PER_RESIDUE = 2.5e-13, 6e-8


def enriched(work: Work, superfamilies: pa.Table, reference: Sql) -> pa.Table:
    """The rows of `references.sql`, with `enrichment`: for each member, its `odds` and its `homologues`."""
    session, nested = work.session, superfamilies["members"].combine_chunks()
    sequences = [domain_of(row) for row in nested.flatten().field("row").to_pylist()]
    groups = pc.list_parent_indices(nested)
    members = pa.table({"member": np.arange(len(sequences)), "superfamily": groups, "sequence": sequences})
    lengths = np.fromiter(map(len, sequences), np.int64)
    residues = min(BATCH_RESIDUES, session.resources.memory // 20)
    batched = "select *, sum(length) over (order by digest) // $residues as batch from {} where length <= $longest"
    session.keep("reference_batches", reference.within(batched, residues=residues, longest=MAX_LENGTH))

    rounds: list[pa.Table] = []
    for number in range(1, ROUNDS + 1):
        queries = members.append_column("profile", rounds[-1]["profile"]) if rounds else members
        session.keep(
            "reference_hits", "select 0 as member, 0::bigint as digest, 0 as start, 0 as stop, 0e0 as bits limit 0"
        )
        for batch in session.column("select distinct batch from reference_batches order by batch"):
            subjects = session.arrow(
                "select digest, sequence, length from store.sequences join reference_batches using (digest) "
                "where batch = $batch order by digest",
                batch=batch,
            )
            seconds = subjects["length"].to_numpy() * (_PER_RESIDUE + _PER_PAIR * lengths.sum())
            description = f"Searching the reference, round {number} of {ROUNDS}"
            hits = in_shards(work, description, find_homologues, subjects, seconds, queries, per_worker=1)
            session.execute(hits.within("insert into reference_hits by name from {}"))
        pieces = Sql.beside(__file__, "homologue_pieces", limit=MAX_CANDIDATES, reach=REACH).using(queries=queries)
        rows = session.arrow(pieces)
        seconds = 3e-4 + pc.list_value_length(rows["pieces"]).fill_null(0).to_numpy() * lengths**2 * 1e-9
        aligned = in_shards(work, "Aligning homologues", align_homologues, rows, seconds)
        rounds = [*rounds[:1], session.arrow(aligned.within("from {} order by member"))]

    # The nearer homologues of the first round tell families apart better.
    odds, homologues = rounds[0]["odds"].combine_chunks(), rounds[-1]["homologues"].combine_chunks()
    found = np.count_nonzero(pc.list_value_length(homologues).to_numpy())
    log.info(f"The reference has homologues for {found:,} of {counted(len(members), 'member')}")
    by_member = pa.StructArray.from_arrays([odds, homologues], ["odds", "homologues"])
    return superfamilies.append_column("enrichment", pa.ListArray.from_arrays(nested.offsets, by_member))
