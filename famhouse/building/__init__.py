"""`famhouse build`: from a folder of genomes to all the results that the loaded data allows."""
