"""Reads the hits of some genomes at once, since that scans the whole hit set, and annotates each of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from famhouse.analyses.runner.work import Work
from famhouse.core.sql import Sql
from famhouse.methods.annotation.transfer import annotate
from famhouse.methods.annotation.votes import Hits
from famhouse.methods.arrays import Indices

# A protein has some 300 hits in Swiss-Prot, which take about this much while they are read.
BYTES_PER_PROTEIN, MAX_BATCH = 30_000, 40_000
_BATCHES = """
    select list(genome order by genome)
    from (select genome, (sum(count(*)) over (order by genome) - count(*)) // $size as batch from {} group by genome)
    group by batch order by batch
"""
_ROUNDED = "select * replace (round(100 * identity, 1) as identity, round(coverage, 3) as coverage) from inferred"


def annotate_genomes(work: Work, proteins: Sql, hits: Sql, sources: Sql, min_confidence: float) -> Iterator[Sql]:
    """Rows of `inferred_annotations` for some (genome, digest, length). Those of no genome are each taken alone.

    `sources` are numbered from 0, and `hits` has one row for a pair.
    """
    session = work.session
    size = min(MAX_BATCH, session.resources.memory // 4 // BYTES_PER_PROTEIN)
    batches = session.column(proteins.within(_BATCHES), size=size)
    annotated = session.arrow(sources.within("from {} order by number")) if batches else None
    for genomes in batches:
        chosen = (
            "select genome, digest, length from {} where genome is null or list_contains($names::varchar[], genome)"
        )
        own = session.arrow(proteins.within(chosen), names=genomes)
        digests, first, numbers = np.unique(own["digest"].to_numpy(), return_index=True, return_inverse=True)
        distinct = {"digest": digests, "length": own["length"].take(first), "number": np.arange(len(digests))}
        found = session.arrays(Sql.beside(__file__, "source_hits").using(found=hits, own=distinct, annotated=sources))
        calls = [
            partial(_infer, genome, digests, numbers[_are(own, genome)], found, annotated, min_confidence)
            for genome in genomes
        ]
        yield Sql(_ROUNDED).using(inferred=pa.concat_tables(work.map("Annotating", calls)))


def _are(rows: pa.Table, genome: str | None) -> Any:
    return pc.is_in(rows["genome"], pa.array([genome], pa.string())).to_numpy()


def _infer(
    genome: str | None,
    digests: Indices,
    own: Indices,
    hits: dict[str, NDArray[Any]],
    sources: pa.Table,
    min_confidence: float,
) -> pa.Table:
    """`own` are the genome's places in `digests`, by which `hits` knows its proteins."""
    (rows,) = np.nonzero((np.bincount(own, minlength=len(digests)) > 0)[hits["protein"]])
    rows = rows[~_are(sources, genome)[hits["source"][rows]]]
    found = annotate(
        Hits.of(*(column[rows] for column in hits.values())), sources, min_confidence, is_genome=genome is not None
    )
    named = {f"source_{name}": sources[name].take(found["source"]) for name in ("genome", "protein")}
    named |= {"genome": pa.repeat(pa.scalar(genome, pa.string()), len(found))}
    named |= {name: found[name] for name in found.column_names if name not in ("protein", "source")}
    return pa.table(named | {"digest": digests[found["protein"].to_numpy()]})
