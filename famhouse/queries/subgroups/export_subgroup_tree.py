from pathlib import Path

from famhouse.queries.reports import Export
from famhouse.queries.subgroups.of_subgroups import OfSubgroups
from famhouse.store.session import Session


class ExportSubgroupTree(OfSubgroups, Export):
    """Write the family's rooted tree as Newick. The largest clades that hold one subgroup are labelled with it."""

    def write(self, session: Session, path: Path) -> None:
        from famhouse.formats.newick import write_newick

        members, tree = self.tree(session)
        subgroups = members.subgroup.to_numpy()[tree.tips]
        is_pure, labels = tree.is_uniform(subgroups), tree.labels(members.member.tolist())
        for node, parent in enumerate(tree.parents):
            if is_pure[node] and labels[node] is None and (node == 0 or not is_pure[parent]):
                labels[node] = subgroups[tree.start[node]]
        path.write_text(write_newick(tree.parents, labels, tree.lengths.round(8)), encoding="utf-8")
