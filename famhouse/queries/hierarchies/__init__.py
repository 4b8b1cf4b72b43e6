"""Queries, figures and exports of hierarchies and their scores."""
