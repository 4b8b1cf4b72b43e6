"""GO terms for unannotated proteins, learned from annotated ones."""
