from famhouse.analyses.annotate.reads_sources import ReadsSources
from famhouse.analyses.common.own_search import OwnSearch
from famhouse.core.sql import Sql


class AnnotateSearch(OwnSearch, ReadsSources):
    """Search the genomes' sequences against those with names, EC numbers or KOs. `run annotate` does this itself."""

    analysis = "annotate-search"

    def sequences(self) -> Sql:
        return Sql.beside(__file__, "sequences").using(chosen=self.chosen(), annotated=self.sources())
