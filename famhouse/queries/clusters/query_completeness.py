from typing import Any

from famhouse.pangenome.copies import read_copies
from famhouse.queries.clusters.clustering import OfClustering
from famhouse.queries.reports import Query
from famhouse.store.session import Session


class Completeness(OfClustering, Query):
    """How much of the other genomes' single-copy core each genome has.

    One row per genome, the least complete first. `duplication` is the share that it has more than once, which
    suggests contamination. The shares are null where the others have no core.
    """

    def rows(self, session: Session) -> Any:
        import numpy as np
        import pyarrow as pa

        from famhouse.methods.orthology.core import completeness

        copies = read_copies(session, self.chosen_run(session))
        found = completeness(copies.counts)
        expected, is_unknown = np.maximum(found.expected, 1), found.expected == 0
        columns = {
            "genome": copies.genomes,
            "completeness": pa.array(found.found / expected, mask=is_unknown),
            "duplication": pa.array(found.duplicated / expected, mask=is_unknown),
            "expected": found.expected,
            "missing": found.expected - found.found,
            "is_partial": pa.array(np.isin(np.arange(len(expected)), found.partial), mask=is_unknown),
        }
        return pa.table(columns).sort_by("completeness")
