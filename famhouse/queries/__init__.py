"""Named queries, figures and exports, a folder per subject."""
