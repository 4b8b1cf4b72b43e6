"""Annotations of proteins, and the vocabularies of their terms."""
