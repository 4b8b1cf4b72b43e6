"""Annotations of proteins, a file per format. `layout.layout_of` tells them apart."""
