"""The science, on arrays and plain values. Nothing here knows of a warehouse."""
