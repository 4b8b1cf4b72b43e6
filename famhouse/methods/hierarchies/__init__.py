"""Scores and infers hierarchies of subgroups by Bayesian partitioning with pattern selection (Neuwald 2014)."""
