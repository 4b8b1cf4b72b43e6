"""Other programs' hits and clusters."""
