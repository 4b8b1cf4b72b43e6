"""Queries, figures and exports of domains and families."""
