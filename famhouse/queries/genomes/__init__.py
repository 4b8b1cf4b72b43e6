"""Questions across genomes, which join the results of several analyses."""
