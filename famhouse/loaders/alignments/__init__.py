"""Alignments, hierarchies, HMMs and labels, and the proteins that their rows are."""
