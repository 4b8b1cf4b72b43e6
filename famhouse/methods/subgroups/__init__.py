"""Splits an aligned family into functional subgroups, and picks their representatives."""
