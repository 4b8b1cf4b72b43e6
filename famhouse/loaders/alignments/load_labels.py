from typing import Annotated

from famhouse.formats.labels import read_labels
from famhouse.loaders.loader import Load, NamedLoader


class LoadLabels(NamedLoader):
    """Load the known functions of a family's members, from a table: member, label. Subgroups are judged by them."""

    column: Annotated[str | None, "The column of labels. Default: label, function, path, or the first other."] = None

    kind = "labels"

    def read(self, load: Load) -> None:
        for file in load.files():
            source, _ = self.declare(load, [file])
            labels = read_labels(file, self.column)
            load.write("member_labels", {"member": list(labels), "label": list(labels.values())}, source)
