"""Named queries, figures and exports, a folder per subject."""

from famhouse.core.commands import public_classes

__getattr__, __dir__ = public_classes("queries")
