"""Runs steps: what a step declares, the record of runs, and shards."""
