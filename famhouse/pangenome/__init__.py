"""Reads a whole clustering, for steps and reports alike: its copies, its aligned core, and species trees."""
