"""Downloads reference data by name. Nothing else in famhouse uses the network."""
