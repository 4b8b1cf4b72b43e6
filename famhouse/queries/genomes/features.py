"""What the two tests of enrichment share: the features that proteins have, and the test itself."""

import math
from typing import Annotated

from famhouse.core.console import log
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import DataError, unknown
from famhouse.lookup import NotRunError, current_run
from famhouse.queries.reports import Query
from famhouse.store.session import Session

# What each analysis finds: the analysis, its view, and the column that names the feature.
COMPUTED = {
    "cluster": ("clusters", "store.cluster_members", "cluster"),
    "family": ("families", "store.trusted_domains", "family"),
    "superfamily": ("families", "family_assignments", "superfamily"),
    "predicted-go": ("go", "go_predictions", "term"),
}
_NAMES = {
    "cluster": "select cluster as feature, description as name from store.cluster_names "
    "where run = $run and cluster in $listed::varchar[]",
    "family": "select family as feature, description as name from store.family_names where run = $run",
    "term": "select term as feature, name from terms",
}
_NAMES["superfamily"] = _NAMES["family"]


class Enrichment(Query):
    """A one-sided Fisher's exact test of each feature, with the false-discovery rate of Benjamini and Hochberg (1995).

    A unit with no feature of the kind at all is left out: not annotated is not the same as lacking the feature.
    """

    of: Annotated[
        str,
        "What to test: cluster, family, superfamily, predicted-go, or a kind of annotation such as go, ec or ko.",
    ] = "go"
    fdr: Annotated[float, "The largest false-discovery rate to list.", Between(0, 1)] = 0.05
    min_score: Annotated[float, "For predicted-go: the least score.", Between(0, 1)] = 0.3
    run: Annotated[str | None, "The run that gave the features. Default: the current one."] = None

    def features(self, session: Session) -> Sql:
        """(genome, protein, feature). Rows may repeat."""
        if self.of in COMPUTED:
            analysis, view, column = COMPUTED[self.of]
            likely = "score >= $min_score::float" if analysis == "go" else f"{column} is not null"
            query = f"select genome, protein, {column} as feature from {view} where run = $run and {likely}"
            return Sql(query, run=current_run(session, analysis, self.run), min_score=self.min_score)
        kinds = session.column("select distinct kind from store.annotations")
        if self.of == "go" and "go" not in kinds:
            raise NotRunError("no GO annotations are loaded: use `famhouse load annotations`, or try --of cluster")
        if self.of not in kinds:
            raise unknown("kind of feature", self.of, [*COMPUTED, *kinds])
        return Sql(
            "select genome, protein, term as feature from store.protein_annotations "
            "where kind = $kind and not is_negated",
            kind=self.of,
        )

    def test(self, session: Session, units: Sql, noun: str) -> Sql:
        """The enriched features, given the rows (unit, is_chosen, feature) of some genomes or proteins."""
        from famhouse.methods.statistics import benjamini_hochberg, fisher_greater

        session.keep("units", units.within("select distinct * from {}"))
        ((chosen, others),) = session.rows(
            "select count(*) filter (is_chosen), count(*) filter (not is_chosen) "
            "from (select distinct unit, is_chosen from units)"
        )
        if not chosen or not others:
            raise DataError(
                f"{chosen} of the chosen {noun} and {others} of the others have any {self.of}: "
                "at least one of each is needed"
            )
        compared = f"{chosen:,} of the chosen {noun} and {others:,} of the others have any {self.of}"
        if (least := 1 / math.comb(chosen + others, min(chosen, others, 20))) > self.fdr:
            raise DataError(f"only {compared}: too few to test, since no p-value could be under {least:.2g}")
        log.info(f"{compared[0].upper()}{compared[1:]}, and were tested")
        counts = session.arrow(Sql.beside(__file__, "feature_counts", is_annotation=self.of not in COMPUTED))
        p_values = fisher_greater(counts["chosen_with"], chosen, counts["others_with"], others)
        tested = counts.append_column("p_value", [p_values])
        tested = tested.append_column("q_value", [benjamini_hochberg(p_values)])
        passing = Sql("from tested where q_value <= $fdr and chosen_with > 0", fdr=self.fdr).using(tested=tested)
        significant, naming = session.arrow(passing), _NAMES.get(self.of, _NAMES["term"])
        return Sql.beside(__file__, "enriched", chosen=chosen, others=others).using(
            significant=significant,
            names=Sql(naming, listed=significant["feature"].to_pylist(), **self.features(session).parameters),
        )
