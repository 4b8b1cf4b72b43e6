"""Protein families by Markov clustering of the similarity graph."""
