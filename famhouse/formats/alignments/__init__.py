"""Multiple alignments, a module per format. `detect.read_records` reads any of them."""
