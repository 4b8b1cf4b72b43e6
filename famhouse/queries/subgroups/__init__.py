"""Questions about subgroups, and their curves."""
