"""Reads a whole clustering, for steps and reports alike: its matrix of copies, and its aligned core."""
