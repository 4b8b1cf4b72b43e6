"""Queries and figures of clusters."""
