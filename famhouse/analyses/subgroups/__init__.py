"""Splits a protein family into functional subgroups."""
