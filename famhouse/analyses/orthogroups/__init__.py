"""Orthogroups and orthologues."""
