"""Domains, and their superfamilies and families: the scan, the classifiers and their leave-one-out test."""
