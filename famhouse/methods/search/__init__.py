"""Similarity search between two sets of protein sequences."""
