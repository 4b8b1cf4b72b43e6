"""Tables, views and the version of the format."""
