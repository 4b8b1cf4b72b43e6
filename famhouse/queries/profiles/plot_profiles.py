from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import YES
from famhouse.queries.profiles.labels import Labelled, trait_scores
from famhouse.queries.profiles.stored import TRAITS_AND_TREE, OfRun, Source, Unprofiled, find_source
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

MAX_COLUMNS = 200
# The best by the run's own scores, if those are of the same labels.
_STORED = """
    select item from store.trait_scores semi join (from runs where not is_stale) using (run)
    where run = $run and trait = $trait and [positives, positives + negatives] = $sides
    order by score desc, item limit $top
"""


class PlotProfiles(Labelled, OfRun, Figure):
    """A heat map of profiles, with the genomes in the order of their tree and a trait beside them.

    It shows the proteins that are named; or else those that best follow the trait; or else the closest partners.
    """

    focus: Annotated[str | None, "The genome whose proteins to show."] = None
    proteins: Annotated[Sequence[str], "These proteins or clusters. One alone is shown with its partners."] = ()
    top: Annotated[int, "How many to show, unless several are named.", Between(1, MAX_COLUMNS)] = 40

    def chart(self, session: Session) -> Any:
        from famhouse.queries.profiles.heat_map import heat_map
        from famhouse.queries.profiles.species_tree import tree_for

        if len(self.proteins) > MAX_COLUMNS:
            raise UsageError(f"--proteins takes at most {MAX_COLUMNS} names")
        labels, named = (
            self.numbers(session) or self.labels(session),
            [self.find(session, name, self.focus) for name in self.proteins],
        )
        if len({(source.run, source.focus) for source, _, _ in named}) > 1:
            raise UsageError("--proteins must all be of one genome: name it with --focus")
        source = named[0][0] if named else find_source(session, self.run, self.focus, self.clusters, TRAITS_AND_TREE)
        profiles = source.profiles
        items = self._items(session, source, labels, [item for _, item, _ in named])
        captions = source.named_items(items).within(
            "select item, if(count(*) over (partition by gene) = 1 and gene is not null, gene, "
            "concat_ws(' ', gene, name)) from "
            "(select item, min(name) as name, min(gene) as gene from {} where item in $items group by item)",
            items=items,
        )
        tree, caption_of = tree_for(session, profiles), dict(session.rows(captions))
        columns = {item: caption_of[item] for item in items if item in caption_of}
        title = f"Profiles of {source.focus or 'clusters'}: {source.run}"
        return heat_map(profiles, columns, tree, labels, self.trait or "Trait", self.sides()).properties(title=title)

    def _items(self, session: Session, source: Source, labels: Mapping[str, float], named: list[int]) -> list[int]:
        if len(named) > 1:
            return list(dict.fromkeys(named))
        if named:
            return [*named, *dict(source.partners(named[0]))][: self.top]
        if not source.focus and self.threshold is None and all(word.lower() in YES for word in self.positive):
            sides = {"sides": [sum(labels.values()), len(labels)], "trait": self.trait}
            if stored := session.column(_STORED, top=self.top, run=source.run, **sides):
                return stored
        if labels:
            merit = "score" if self.numbers(session) is None else "abs(score)"
            best = Sql(f"select item from scores order by {merit} desc, item limit $top", top=self.top)
            return session.column(best.using(scores=trait_scores(session, source, labels)))
        if isinstance(source, Unprofiled):
            raise UsageError(f"name a --trait or --proteins, or use `famhouse run profiles --clusters {source.run}`")
        pairs = session.rows(
            "select item, partners[1] from store.profile_partners where run = $run and genome = $focus "
            "order by scores[1] desc, item",
            **source.key,
        )
        whole = sorted(set(range(source.profiles.cells.shape[0])) - set(source.partial_items()))
        return list(dict.fromkeys([*(item for pair in pairs for item in pair), *whole]))[: self.top]
