from pathlib import Path
from typing import Annotated

from famhouse.core.options import Between
from famhouse.errors import DataError
from famhouse.formats.newick import write_newick
from famhouse.lookup import current_run, serving_as
from famhouse.queries.clusters.clustering import newick_of, species_tree
from famhouse.queries.profiles.stored import OfRun, find_source
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportSpeciesTree(OfRun, Export):
    """The tree of the genomes as Newick: from the single-copy core of the orthogroups, with bootstrap support.

    Without orthogroups, or with --run of a profiles run, it is from the normalised distances of `run profiles --focus
    all`. With --clusters, it is a tree of gene content.
    """

    bootstrap: Annotated[int, "How many replicates to draw, for a tree from the core.", Between(0, 10_000)] = 100

    def write(self, session: Session, path: Path) -> None:
        clusterings = (
            "from runs where if($run::varchar is null, analysis = 'orthogroups', run = $run and analysis in $kinds)"
        )
        if self.clusters is None and session.rows(clusterings, run=self.run, kinds=serving_as("clusters")):
            tree, support, genomes = species_tree(session, current_run(session, "clusters", self.run), self.bootstrap)
            newick = newick_of(tree, support if self.bootstrap else None, genomes)
        else:
            newick = self._from_profiles(session)
        path.write_text(newick, encoding="utf-8")

    def _from_profiles(self, session: Session) -> str:
        from famhouse.methods.profiles.ancestry import profile_distances
        from famhouse.methods.trees import minimum_evolution
        from famhouse.queries.profiles.species_tree import current_distances, normalised_distances

        if self.is_over_clusters(session):
            profiles = find_source(session, self.run, None, self.clusters).profiles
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
        return write_newick(tree.parents, tree.labels(genomes), tree.lengths.round(6))
