from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.queries.profiles.labels import Labelled, trait_scores
from famhouse.queries.profiles.stored import TRAITS_AND_TREE, OfRun, find_source
from famhouse.queries.reports import Query
from famhouse.store.session import Session

COUNTS = "positives_with, positives, negatives_with, negatives"


class Trait(Labelled, OfRun, Query):
    """The proteins of a focus genome, the clusters or a presence matrix's genes, by how well they follow a trait.

    One row for each, best first. `score` and `p_value` allow for shared ancestry, on the tree of `load species-tree`
    if there is one; `q_value` allows for the number of tests too. A trait of numbers is tested as numbers. Clusters
    of one `pattern` are in the same genomes, so no test tells them apart. The focus itself, and genomes with no
    label, are left out.
    """

    focus: Annotated[str | None, "The genome whose proteins to score."] = None
    strict: Annotated[bool, "Only those in every genome with the trait and in none without."] = False

    def rows(self, session: Session) -> Sql:
        numbers = self.numbers(session)
        if not (labels := numbers or self.labels(session)) and self.trait is None:
            raise UsageError("name a --trait, or the genomes on either side with --present and --absent")
        if numbers and self.strict:
            raise UsageError(f"--strict needs two sides, and {self.trait} has numbers: add --threshold")
        source = find_source(session, self.run, self.focus, self.clusters, TRAITS_AND_TREE)
        scores = trait_scores(session, source, labels)
        ranked = Sql.beside(__file__, "ranked").text
        ranked = ranked.replace("{merit}", "abs(score)" if numbers else "score")
        counts = "genomes_with, genomes, median_with, median_without" if numbers else COUNTS
        columns = f"score, {counts}, p_value, q_value, gene, description"
        shown = (
            f"name as protein, {columns}"
            if source.focus
            else f"name as cluster, least_copies, {columns}, pattern, pattern_size"
        )
        kept = "positives_with = positives and negatives_with = 0" if self.strict else "true"
        query = Sql(ranked).using(names=source.named_items(), scored_items=scores)
        return query.within(f"select {shown} from {{}} where {kept} order by place")
