"""The vocabularies that are not OBO.

external2go   InterPro:IPR000003 Retinoid X receptor > GO:DNA binding ; GO:0003677, and so for ec2go and others
entry.list    InterPro's table of ENTRY_AC, ENTRY_TYPE and ENTRY_NAME
keywlist      UniProt's keywords. A keyword's term is its name, since flat files give no other; KW-0001 leads to it
"""

import re
from collections import defaultdict
from itertools import pairwise

from famhouse.formats.files import InputFile
from famhouse.formats.obo import is_obo, read_obo
from famhouse.formats.tables import read_table
from famhouse.formats.taxon_constraints import read_constraints
from famhouse.formats.vocabulary import Term, Vocabulary

_MAPPING = re.compile(r"^([\w-]+):(\S+) ?(.*?) ?> .*; (GO:\d{7})\s*$", re.M)


def read_vocabulary(file: InputFile) -> Vocabulary:
    """A file of any of these formats, or of OBO."""
    head = file.head()
    if is_obo(head):
        return read_obo(file)
    if _MAPPING.search(head):
        return _read_mappings(file)
    if re.search(r"^AC   KW-\d+", head, re.M):
        return _read_keywords(file)
    if re.search(r"\bentry[_ ]ac\b", head, re.I):
        return _read_entry_list(file)
    if re.search(r"\bdefined_class\b", head):
        return read_constraints(file)
    raise file.error(1, "this is not OBO, interpro2go, InterPro's entry.list or UniProt's keywlist")


def _read_mappings(file: InputFile) -> Vocabulary:
    vocabulary = Vocabulary(file)
    with file.text() as text:
        for line, content in enumerate(map(str.strip, text), 1):
            if match := _MAPPING.match(content):
                vocabulary.mappings.add((match[3] if match[2].startswith("KW-") else match[2], match[4]))
            elif content and not content.startswith(("!", "#")):
                raise file.error(line, "this is not a mapping such as `InterPro:IPR000003 NAME > GO:NAME ; GO:0003677`")
    return vocabulary


def _read_entry_list(file: InputFile) -> Vocabulary:
    vocabulary = Vocabulary(file)
    for line, row in read_table(file, ["entry_ac", "entry_type", "entry_name"]):
        if not re.fullmatch(r"IPR\d{6}", row["entry_ac"]) or not row["entry_name"]:
            raise file.error(line, "this is not an InterPro accession with a type and a name")
        vocabulary.add(Term(row["entry_ac"], line, row["entry_name"], row["entry_type"]))
    return vocabulary


def _read_keywords(file: InputFile) -> Vocabulary:
    vocabulary, start = Vocabulary(file), 0
    fields: dict[str, list[str]] = defaultdict(list)
    with file.text() as text:
        for line, content in enumerate(text, 1):
            if content.startswith("ID   "):
                start, fields = line, defaultdict(list)
            fields[content[:2]].append(content[5:].strip())
            if start and content.startswith("//"):
                name = " ".join(fields["ID"]).removesuffix(".")
                # A path such as `Ligand: Iron; Iron-sulfur; 2Fe-2S.` may wrap, and ends with a full stop.
                paths = [path.split("; ") for path in re.findall(r": (.*?)\.(?: |$)", " ".join(fields["HI"]))]
                parents = [parent for path in paths for parent, child in pairwise(path) if child == name]
                category = " ".join(fields["CA"]).removesuffix(".")
                vocabulary.add(Term(name, start, name, category, parents=parents, other_ids=fields["AC"]))
                vocabulary.mappings |= {(name, term) for term in re.findall(r"GO:\d{7}", " ".join(fields["GO"]))}
                start = 0
    if start:
        raise file.error(start, "this keyword has no closing `//`: the file is cut short")
    return vocabulary
