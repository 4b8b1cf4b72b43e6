"""`load ontology`, `load taxonomy` and `load genomes`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from famhouse.errors import InputError, UsageError
from famhouse.formats.files import InputFile
from famhouse.formats.term_lists import read_vocabulary
from tests.records.samples import counted_files, problems, rows
from tests.support import CASES, DATA, column, expected, value, write

NODES = {
    1: (1, "no rank", "root"),
    2: (1, "domain", "Bacteria"),
    1224: (2, "phylum", "Pseudomonadota"),
    562: (1224, "species", "Escherichia coli"),
    83333: (562, "strain", "Escherichia coli K-12"),
}


def vocabulary(path):
    return read_vocabulary(InputFile.of(path))


def test_obsolete_chain(warehouse):
    right, found = expected("obsolete_chain.obo"), vocabulary(CASES / "obsolete_chain.obo")
    assert len(found.terms) == right["terms"]
    assert {old: min(new, default=None) for old, new in found.replacements().items()} == right["resolve"]
    warehouse.load("ontology", CASES / "obsolete_chain.obo")
    assert column(warehouse, "select aspect from terms") == ["MF"] * right["live"]
    assert value(warehouse, "select count(*) from term_ancestors where is_parent") == right["is_a"]


@pytest.mark.parametrize(("path", "count", "details"), counted_files("obo"))
def test_obo_of_other_projects(path, count, details):
    terms = vocabulary(path).terms.values()
    assert len(terms) == count
    assert sum(len(term.parents) for term in terms) == details["is_a"] + details["part_of"]
    assert sum(len(term.other_ids) for term in terms) == details["alt_id"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    aspects=st.lists(st.sampled_from("ab"), min_size=9, max_size=9),
    edges=st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8), st.sampled_from(["is_a", "part_of", "regulates"]))),
)
def test_the_closure_equals_a_search_from_each_term(tmp_path_factory, aspects, edges):
    edges = {edge for edge in edges if edge[0] > edge[1]}
    tags = {"is_a": "is_a:", "part_of": "relationship: part_of", "regulates": "relationship: regulates"}
    stanzas = [
        f"[Term]\nid: X:{term}\nname: a\\, {{b}} ! c\nnamespace: {aspect}\n"
        + "".join(f'{tags[how]} X:{parent} {{source="x"}} ! x\n' for child, parent, how in edges if child == term)
        for term, aspect in enumerate(aspects)
    ]

    def above(term):
        parents = [p for child, p, how in edges if child == term and how != "regulates" and aspects[p] == aspects[term]]
        return {f"X:{term}"}.union(*map(above, parents))

    found = vocabulary(write(tmp_path_factory.getbasetemp() / "round.obo", "\n".join(stanzas[::-1])))
    assert {term: ancestors for term, _, ancestors in found.ancestors()} == {f"X:{n}": above(n) for n in range(9)}
    assert {term.name for term in found.terms.values()} == {"a, {b}"}


@pytest.mark.shared
def test_the_shared_vocabularies(warehouse, tmp_path):
    names = ["go/go-basic_2021-12-15.obo.xz", "go/interpro2go_2022-10.xz", "go/interpro_entry.list.xz"]
    paths = [DATA / name for name in [*names, "uniprot/keywlist_2022_03.txt.xz"]]
    warehouse.load("ontology", *paths)
    go, mappings, entries, keywords = (xopen(path, threads=0).read() for path in paths)
    counts = "select count(*) filter (term like 'GO:%'), count(*) filter (term like 'IPR%'), count(*) from terms"
    live, interpro = go.count("[Term]") - go.count("is_obsolete: true"), entries.count("\nIPR")
    assert rows(warehouse, counts) == [(live, interpro, live + interpro + keywords.count("\nID   "))]
    assert value(warehouse, "select count(*) from store.term_mappings where term like 'IPR%'") == mappings.count(
        " > GO:"
    )
    above = "select ancestor from term_ancestors where term = $term order by 1"
    assert column(warehouse, above, term="GO:0003677") == [
        f"GO:{number:07d}" for number in (3674, 3676, 3677, 5488, 97159, 1901363)
    ]
    assert column(warehouse, above, term="2Fe-2S") == ["2Fe-2S", "Iron", "Iron-sulfur", "Metal-binding"]

    warehouse.load("proteome", write(tmp_path / "a.faa", ">a\nMKW\n"))
    warehouse.load("annotations", write(tmp_path / "a.tsv", "protein\tterm\na\tKW-0001\n"))
    assert rows(warehouse, "select term, go_term from annotations join term_mappings using (term)") == [
        ("2Fe-2S", "GO:0051537")
    ]
    assert problems(warehouse) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Term]\nid: A:1\nis_a: A:2\n[Term]\nid: A:2\nis_a: A:1\n", r"line \d: A:\d is its own ancestor"),
        ("[Term]\nid: A:1\n[Term]\nid: A:1\n", "line 3: A:1 is defined twice"),
        ("[Term]\nid: A:1\nrelationship: part_of A:2\n", "line 3: the file ends here without defining A:2"),
        ("[Term]\nid: A:1\nnam", "line 3: .*cut short"),
        ("format-version: 1.2\n", r"no \[Term\]"),
        (
            "InterPro:IPR000003 X > GO:x ; GO:0003677\nInterPro:IPR000003 X > GO:x ; GO:00",
            "line 2: this is not a mapping",
        ),
        ("ID   Zinc.\nAC   KW-0862\n", "line 1: this keyword has no closing"),
        ("ENTRY_AC\tENTRY_TYPE\tENTRY_NAME\nIPR0001", "line 2: this is not an InterPro accession"),
        (">a\nMKW\n", "this is not OBO"),
    ],
)
def test_a_bad_ontology_is_refused(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("ontology", write(tmp_path / "bad", text))


def write_dump(folder, nodes=NODES):
    write(
        folder / "nodes.dmp",
        "".join(f"{n}\t|\t{parent}\t|\t{rank}\t|\t\t|\n" for n, (parent, rank, _) in nodes.items()),
    )
    classes = [
        (n, name, kind)
        for n, (*_, real) in nodes.items()
        for name, kind in [("x", "synonym"), (real, "scientific name")]
    ]
    write(folder / "names.dmp", "".join(f"{n}\t|\t{name}\t|\t\t|\t{kind}\t|\n" for n, name, kind in classes))
    write(folder / "merged.dmp", "12\t|\t562\t|\n")
    return folder


def test_taxonomy_fills_what_the_genome_table_leaves_out(warehouse, tmp_path):
    warehouse.load("taxonomy", write_dump(tmp_path / "dump"))
    warehouse.load("proteome", write(tmp_path / "a.faa", ">sp|P00001|X x OS=Escherichia coli (K12) OX=83333\nMKW\n"))
    warehouse.load("proteome", *(write(tmp_path / f"{name}.faa", f">{name}\nMKW\n") for name in "bcd"))
    warehouse.load("genomes", write(tmp_path / "g.csv", "Genome,Tax ID,Phylum\nb,12,\nc,562,Proteobacteria\nd,99,\n"))
    assert rows(warehouse, "select genome, taxid, species, phylum, domain from genomes") == [
        ("a", 83333, "Escherichia coli", "Pseudomonadota", "Bacteria"),
        ("b", 12, "Escherichia coli", "Pseudomonadota", "Bacteria"),
        ("c", 562, "Escherichia coli", "Proteobacteria", "Bacteria"),
        ("d", 99, None, None, None),
    ]
    with pytest.raises(UsageError, match="one taxonomy: to replace it, give --source ncbi"):
        warehouse.load("taxonomy", tmp_path / "dump", source="other")


def test_a_bad_taxonomy_is_refused(warehouse, tmp_path):
    with pytest.raises(UsageError, match=r"one nodes\.dmp and one names\.dmp"):
        warehouse.load("taxonomy", write_dump(tmp_path) / "nodes.dmp")
    with pytest.raises(InputError, match="line 6: this taxon's parents lead round in a circle"):
        warehouse.load("taxonomy", write_dump(tmp_path, NODES | {7: (8, "genus", "A"), 8: (7, "genus", "B")}))
    names = (write_dump(tmp_path) / "names.dmp").read_text()
    for cut, message in [
        (-8, r"names\.dmp, line 10: this is not a whole row"),
        (names.rindex("83333"), "line 5: .*no scientific name"),
    ]:
        write(tmp_path / "names.dmp", names[:cut])
        with pytest.raises(InputError, match=message):
            warehouse.load("taxonomy", tmp_path)


@pytest.mark.shared
def test_the_shared_taxonomy_equals_a_walk_to_the_root(warehouse):
    folder = DATA / "genomes/taxonomy"
    warehouse.load("taxonomy", folder / "names.dmp", folder / "nodes.dmp")
    nodes, names = (
        [line.split("\t|\t") for line in (folder / f"{n}.dmp").read_text().splitlines()] for n in ("nodes", "names")
    )
    nodes, names = {row[0]: row for row in nodes}, {row[0]: row[1] for row in names if row[3].startswith("scientific")}

    def phylum(taxid):
        return None if taxid == "1" else names[taxid] if nodes[taxid][2] == "phylum" else phylum(nodes[taxid][1])

    assert dict(rows(warehouse, "select taxid::varchar, phylum from taxa")) == {taxid: phylum(taxid) for taxid in nodes}


def test_genome_tables_merge_by_genome_and_column(warehouse, tmp_path):
    warehouse.load("genomes", write(tmp_path / "a.tsv", "genome\tphylum\tmotile\n007\tA\tyes\n7\tB\tno\n"))
    warehouse.load("genomes", write(tmp_path / "b.csv", "Traits;\n\nGenome;Motile;Spores\n007;NA;yes\n"))
    assert rows(warehouse, "select genome, phylum from genomes") == [("007", "A"), ("7", "B")]
    assert rows(warehouse, "select genome, trait, value from traits") == [
        ("007", "spores", "yes"),
        ("7", "motile", "no"),
    ]
    with pytest.raises(InputError, match=r"line 2: the taxid 'E\. coli' is not"):
        warehouse.load("genomes", write(tmp_path / "c.tsv", "genome\ttaxid\na\tE. coli\n"))
