"""GO's taxon constraints, as its tables only_in_taxon.tsv and never_in_taxon.tsv have them.

The two have the same columns, so only a file's name says which it is. The same constraints in OBO are read by `obo`.
"""

import re

from famhouse.formats.files import InputFile
from famhouse.formats.tables import read_table
from famhouse.formats.vocabulary import Vocabulary, taxon_of


def read_constraints(file: InputFile) -> Vocabulary:
    if not (relation := re.search("only|never", file.stem.lower())):
        raise file.error(
            None, "call this only_in_taxon.tsv or never_in_taxon.tsv, since nothing in it says which it is"
        )
    vocabulary = Vocabulary(file)
    for line, row in read_table(file, ["defined_class", "taxon"]):
        if not row["defined_class"].startswith("GO:") or not (taxon := taxon_of(row["taxon"])):
            raise file.error(line, "this is not a GO term with a taxon such as NCBITaxon:2")
        vocabulary.rules.add((row["defined_class"], relation[0], taxon))
    return vocabulary
