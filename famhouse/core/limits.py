"""Limits that several layers keep to."""

# Longer proteins are loaded, but neither searched nor scanned: HMMER refuses them.
MAX_LENGTH = 100_000
