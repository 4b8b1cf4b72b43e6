"""The proteins of a genome, from FASTA, GenBank or GFF3. `forms.read_proteome` reads any of them."""
