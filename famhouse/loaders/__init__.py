"""The `load` commands: `load_KIND.py` each, over the readers in `famhouse.formats`."""
