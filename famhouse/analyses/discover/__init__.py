"""Subfamilies across genomes: subgroups and hierarchy scores, for every large cluster or superfamily."""
