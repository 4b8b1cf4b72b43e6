"""Names, gene symbols, EC numbers and KOs for proteins, from their annotated homologues."""
