"""Queries of phylogenetic profiles that SQL alone can answer."""
