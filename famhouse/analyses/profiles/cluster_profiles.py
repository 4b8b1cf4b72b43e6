"""The profiles of clusters or orthogroups: how many proteins each has in each genome."""

import numpy as np

from famhouse.analyses.profiles.profile import Cells, ProfileMatrix, check_size
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session


def cluster_profiles(session: Session, copies: Sql) -> ProfileMatrix:
    """Profiles from (cluster, genome, copies). Leaves the temporary table `cluster_items` (cluster, item).

    A genome with no protein in any cluster was not clustered, and is left out rather than read as lacking all.
    """
    session.keep("copies", copies)
    numbered = "select {0}, (row_number() over (order by {0}) - 1)::int as {1} from (select distinct {0} from copies)"
    session.keep("cluster_items", numbered.format("cluster", "item"))
    session.keep("cluster_places", numbered.format("genome", "place"))
    genomes = session.column("select genome from cluster_places order by place")
    if len(genomes) < 2:
        raise DataError(f"profiles need two genomes or more, and the clusters have proteins of {len(genomes)}")
    shape = (session.value("select count(*) from cluster_items"), len(genomes))
    check_size("clusters", *shape, session.resources.memory)
    rows = session.arrays(
        "select item, place, copies::float as copies "
        "from copies join cluster_items using (cluster) join cluster_places using (genome) order by item, place"
    )
    cells, presence = Cells(shape, rows["item"], rows["place"]), rows["copies"] > 0
    return ProfileMatrix("", genomes, np.ones(len(genomes)), cells, rows["copies"], presence * np.int16(100), presence)
