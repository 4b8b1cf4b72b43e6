"""Products, gene symbols, EC numbers and KOs, from references and annotated genomes."""
