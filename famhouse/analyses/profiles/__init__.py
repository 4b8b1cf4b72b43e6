"""Phylogenetic profiles: the proteins that evolve together, and those that follow a trait."""
