"""The distances between genomes that runs of profiles give, and their tree by balanced minimum evolution."""

from collections.abc import Iterator

import numpy as np

from famhouse.methods.arrays import Floats
from famhouse.methods.orthology.phylogeny import MAX_MINIMUM_EVOLUTION, tree_of
from famhouse.methods.profiles.ancestry import profile_distances
from famhouse.methods.profiles.matrix import ProfileMatrix
from famhouse.methods.trees import Tree, average_linkage
from famhouse.pangenome.loaded_trees import loaded_tree
from famhouse.store.session import Session


def normalised_distances(session: Session, run: str) -> tuple[list[str], Floats] | None:
    """A run's genomes and the distances between them, each the mean of its two directions.

    None if some pair has neither. A pair that was searched and shares no conserved protein is as far as the farthest.
    """
    rows = session.arrays(
        "select genome, reference_genome, coalesce(distance, max(distance) over (), 1) as distance "
        "from store.profile_references where run = $run and genome <> '' and place is not null",
        run=run,
    )
    genomes, numbers = np.unique(np.concatenate([rows["genome"], rows["reference_genome"]]), return_inverse=True)
    sums, counts = np.zeros((len(genomes), len(genomes))), np.eye(len(genomes))
    pairs = tuple(numbers.reshape(2, -1))
    sums[pairs], counts[pairs] = rows["distance"], 1
    if not len(genomes) or not (counts + counts.T).all():
        return None
    return genomes.tolist(), (sums + sums.T) / (counts + counts.T)


def current_distances(session: Session) -> Iterator[tuple[str, list[str], Floats]]:
    """Each run that has all its distances, with its genomes and those: the current and the newest first."""
    runs = "select run from runs where analysis = 'profiles' order by is_current desc, snapshot desc"
    return ((run, *found) for run in session.column(runs) if (found := normalised_distances(session, run)))


def tree_for(session: Session, profiles: ProfileMatrix) -> Tree:
    """The tree of the profiles' genomes: a loaded or computed species tree that has them, else their own."""
    if loaded := loaded_tree(session, profiles.genomes):
        return loaded if loaded.is_rooted() else loaded.rooted_at_midpoint()
    covering = (found[1:] for found in current_distances(session) if set(profiles.genomes) <= set(found[1]))
    found = next(covering, None)
    genomes, distances = found or (profiles.genomes, profile_distances(profiles))
    if not found and len(genomes) > MAX_MINIMUM_EVOLUTION:
        return average_linkage(distances)
    row_of = {genome: row for row, genome in enumerate(profiles.genomes)}
    tree = tree_of(distances).rooted_at_midpoint()
    return tree.renumbered(np.array([row_of.get(genome, -1) for genome in genomes]))
