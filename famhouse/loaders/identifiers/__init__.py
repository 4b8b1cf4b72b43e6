"""Links the names that files use to proteins."""
