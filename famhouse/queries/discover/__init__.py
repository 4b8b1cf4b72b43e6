"""Queries of discovered subfamilies."""
