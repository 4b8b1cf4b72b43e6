from pathlib import Path

from famhouse.errors import DataError
from famhouse.formats.newick import write_newick
from famhouse.lookup import current_run
from famhouse.queries.profiles.stored import OfRun, find_source
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportSpeciesTree(OfRun, Export):
    """The tree of the genomes as Newick, from the normalised distances of `run profiles --focus all`.

    From the profiles of clusters, it is a tree of gene content.
    """

    def write(self, session: Session, path: Path) -> None:
        from famhouse.methods.profiles.ancestry import profile_distances
        from famhouse.methods.trees import minimum_evolution
        from famhouse.queries.profiles.species_tree import current_distances, normalised_distances

        if self.is_over_clusters(session):
            profiles = find_source(session, self.run, None, self.clusters).profiles(session)
            genomes, distances = profiles.genomes, profile_distances(profiles)
        else:
            whole = self.run or next((run for run, *_ in current_distances(session)), None)
            found = normalised_distances(session, current_run(session, "profiles", whole))
            if found is None:
                raise DataError(
                    "a species tree needs the distance between every two genomes: run `famhouse run profiles "
                    "--focus all` on hits that cover them, or take a tree of gene content with --clusters"
                )
            genomes, distances = found
        tree = minimum_evolution(distances).rooted_at_midpoint()
        path.write_text(write_newick(tree.parents, tree.labels(genomes), tree.lengths.round(6)), encoding="utf-8")
