"""Domains, and their superfamilies and families."""
