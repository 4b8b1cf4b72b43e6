"""The tree of the genomes."""
