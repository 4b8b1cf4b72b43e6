"""The alignment of a clustering's single-copy core, and its tree."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from famhouse.core.console import progress
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.pangenome.copies import Copies, read_copies
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.arrays import Floats
    from famhouse.methods.trees import Tree

# A gene of the core is single-copy in this share of the genomes.
CORE_SHARE = 0.75
# Unless more are asked for, genes are taken until so many columns vary: many for strains, and a hundred for phyla.
ENOUGH_VARIABLE = 30_000
BATCH_GENES = 400


def core_alignments(session: Session, run: str, copies: Copies, genes: int | None = None) -> dict[str, list[str]]:
    """By cluster of the single-copy core, a row per genome. Columns that most of a cluster lacks are left out.

    A genome that has no copy, or several, has gaps.
    """
    import numpy as np

    from famhouse.methods.orthology.core import single_copy_core
    from famhouse.methods.residues import GAP
    from famhouse.methods.star_alignment import align_to_centre

    core = single_copy_core(copies.counts, CORE_SHARE).tolist()
    # Ties go by content, since the clusters' names depend on the warehouse's history.
    least = dict(session.rows("select cluster, min(digest) from clusters where run = $run group by cluster", run=run))
    having = (copies.counts == 1).sum(axis=1)
    keys = {row: (-having[row], least[name]) for row in core if (name := copies.clusters[row]) in least}
    core = sorted(keys, key=keys.__getitem__)[:genes]
    alignments, variable = {}, 0
    for cluster, single in progress(_single_copies(session, run, copies, core), "Aligning the core", len(core)):
        if len(single) < 2:
            continue
        distinct, places = np.unique(np.array(list(single.values()), object), return_inverse=True)
        aligned = align_to_centre(distinct.tolist())
        is_filled = (aligned.codes != GAP)[places].mean(axis=0) >= 0.5
        letters, codes = aligned.letters()[:, is_filled], aligned.codes[:, is_filled]
        spelt = [row.tobytes().decode() for row in letters]
        rows = {genome: spelt[place] for genome, place in zip(single, places.tolist(), strict=True)}
        alignments[cluster] = [rows.get(genome, "-" * codes.shape[1]) for genome in copies.genomes]
        variable += int(np.count_nonzero(codes.min(axis=0) < np.where(codes == GAP, 0, codes).max(axis=0)))
        if genes is None and variable >= ENOUGH_VARIABLE:
            break
    if not alignments:
        raise DataError(f"{run} has no single-copy core with sequences: use `famhouse run orthogroups`")
    return alignments


def _single_copies(session: Session, run: str, copies: Copies, rows: list[int]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each of some clusters, with its sequence in each genome that has one copy. They are read as they are wanted."""
    for start in range(0, len(rows), BATCH_GENES):
        batch = {copies.clusters[row]: row for row in rows[start : start + BATCH_GENES]}
        members = session.rows(Sql.beside(__file__, "core_members"), run=run, clusters=list(batch))
        sequences = {cluster: dict(zip(genomes, texts, strict=True)) for cluster, genomes, texts in members}
        for cluster, row in batch.items():
            having_one = set(compress(copies.genomes, copies.counts[row] == 1))
            yield cluster, {genome: text for genome, text in sequences[cluster].items() if genome in having_one}


def concatenated(alignments: dict[str, list[str]], genomes: Sequence[str]) -> list[str]:
    """A row per genome. One that has none of the genes cannot be placed, and is refused."""
    rows = ["".join(pieces) for pieces in zip(*alignments.values(), strict=True)]
    for genome in (genome for genome, row in zip(genomes, rows, strict=True) if not row.strip("-")):
        raise DataError(f"{genome} has no gene of the single-copy core: leave it out of the run with --genomes")
    return rows


def core_tree(session: Session, run: str, replicates: int, seed: int = 0) -> tuple["Tree", "Floats", list[str]]:
    """The tree of a clustering's core, the support of each node, and the genome of each row."""
    from famhouse.methods.orthology.phylogeny import tree_with_support
    from famhouse.methods.residues import encode_rows

    copies = read_copies(session, run)
    is_alone = len(copies.genomes) == 1 and not replicates
    rows = ["-"] if is_alone else concatenated(core_alignments(session, run, copies), copies.genomes)
    return *tree_with_support(encode_rows(rows), replicates, seed), copies.genomes
