from famhouse.analyses.common.own_search import OwnSearch
from famhouse.analyses.go.reads_go import ReadsGo
from famhouse.core.sql import Sql


class GoSearch(OwnSearch, ReadsGo):
    """Search the genomes' sequences against the annotated ones. `run go` does this itself.

    It extends the same hit set as `run search`, so no pair of sequences is searched twice.
    """

    analysis = "go-search"

    def sequences(self) -> Sql:
        return Sql("select * exclude (is_sampled) from corpus").using(**self.selections())
