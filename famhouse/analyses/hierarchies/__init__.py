"""Scores and infers domain hierarchies by Bayesian partitioning with pattern selection (Neuwald 2014)."""
