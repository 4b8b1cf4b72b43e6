"""Queries and exports of the warehouse as a whole."""
