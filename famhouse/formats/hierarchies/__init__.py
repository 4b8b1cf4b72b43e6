"""Classifications of sequences, a module per format. Each reader adds what its file says to one `Outline`."""
