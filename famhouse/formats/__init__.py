"""File formats, a module each. They turn files into records and know nothing of the warehouse."""
