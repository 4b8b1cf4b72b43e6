"""Orthogroups and orthologues from a graph of hits, and the species tree of their single-copy core."""
