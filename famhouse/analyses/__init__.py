"""The step runner, and a folder per analysis."""

from famhouse.core.commands import public_classes

__getattr__, __dir__ = public_classes("analyses")
