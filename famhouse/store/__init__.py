"""Immutable Parquet files under atomic snapshots. Knows no biology."""
