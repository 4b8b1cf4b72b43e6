"""Similarity search between the sequences of the warehouse."""
