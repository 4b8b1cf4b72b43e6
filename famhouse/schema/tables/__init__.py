"""The stored tables, a module per subject."""
