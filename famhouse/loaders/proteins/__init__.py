"""Proteomes, UniProt's entries, and what is known of genomes."""
