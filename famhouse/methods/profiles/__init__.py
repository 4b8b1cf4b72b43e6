"""Phylogenetic profiles: which genomes have each protein, which profiles are alike, and which follow a trait."""
