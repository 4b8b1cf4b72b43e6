"""The step runner, and a folder per analysis."""
