"""What the current runs would say of sequences that are not loaded."""
