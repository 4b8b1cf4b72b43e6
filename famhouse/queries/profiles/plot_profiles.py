from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from famhouse.core.options import Between
from famhouse.errors import UsageError
from famhouse.queries.profiles.labels import Labelled, trait_scores
from famhouse.queries.profiles.stored import OfRun, Source, find_source
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.methods.profiles.matrix import ProfileMatrix

MAX_COLUMNS = 200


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
        labels, named = self.labels(session), [self.find(session, name, self.focus) for name in self.proteins]
        if len({source for source, _, _ in named}) > 1:
            raise UsageError("--proteins must all be of one genome: name it with --focus")
        source = named[0][0] if named else find_source(session, self.run, self.focus, self.clusters)
        profiles = source.profiles(session)
        items = self._items(session, source, profiles, labels, [item for _, item, _ in named])
        captions = source.named_items().within(
            "select item, if(count(*) over (partition by gene) = 1 and gene is not null, gene, "
            "concat_ws(' ', gene, name)) from "
            "(select item, min(name) as name, min(gene) as gene from {} where item in $items group by item)",
            items=items,
        )
        tree, caption_of = tree_for(session, profiles), dict(session.rows(captions))
        columns = {item: caption_of[item] for item in items if item in caption_of}
        title = f"Profiles of {source.focus or 'clusters'}: {source.run}"
        return heat_map(profiles, columns, tree, labels, self.trait or "Trait").properties(title=title)

    def _items(
        self, session: Session, source: Source, profiles: "ProfileMatrix", labels: dict[str, bool], named: list[int]
    ) -> list[int]:
        if len(named) > 1:
            return list(dict.fromkeys(named))
        if labels and not named:
            ranked = trait_scores(profiles, labels, source.partial_items(session)).sort_by(
                [("score", "descending"), ("item", "ascending")]
            )
            return list(ranked["item"][: self.top].to_pylist())
        partners = dict(
            session.rows(
                "select item, partners from store.profile_partners where run = $run and genome = $focus "
                "order by scores[1] desc, item",
                **vars(source),
            )
        )
        if named:
            return [*named, *partners.get(named[0], ())][: self.top]
        paired = [each for item, its in partners.items() for each in (item, its[0])]
        whole = sorted(set(range(profiles.cells.shape[0])) - set(source.partial_items(session)))
        return list(dict.fromkeys([*paired, *whole]))[: self.top]
