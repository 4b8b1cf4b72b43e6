"""The `load` commands: `load_KIND.py` each, over the readers in `famhouse.formats`."""

from famhouse.core.commands import public_classes

__getattr__, __dir__ = public_classes("loaders")
