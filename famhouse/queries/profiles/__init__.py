"""Queries, figures and exports of phylogenetic profiles."""
