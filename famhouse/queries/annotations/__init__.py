"""Inferred names and terms, beside those that were loaded."""
