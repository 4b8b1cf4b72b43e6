"""The output of similarity searches: tables of any columns, and BLAST's XML."""
