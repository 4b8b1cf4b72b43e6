from pathlib import Path

from famhouse.queries.clusters.clustering import OfCluster
from famhouse.queries.lines import write_records
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportAlignment(OfCluster, Export):
    """Write the alignment of an orthogroup's or a cluster's proteins as FASTA, with the names GENOME|PROTEIN."""

    def write(self, session: Session, path: Path) -> None:
        write_records(path, *self.aligned(session))
