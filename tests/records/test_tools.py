"""The results of other tools, in their versions and dialects."""

import pytest
from Bio import SearchIO

from famhouse.errors import InputError
from tests.records.samples import problems, rows
from tests.support import SHARED, column, value, write

TOOLS = SHARED / "formats/tools"
TERMS = "select concat_ws(' ', protein, kind, term) from annotations order by 1"


@pytest.fixture
def two(warehouse, tmp_path):
    warehouse.load("proteome", write(tmp_path / "g.faa", ">a\nMKWLE\n>b\nMKWLD\n"))
    return warehouse


@pytest.mark.parametrize(
    "cells",
    [
        ["eno", "GO:0000001", "K00001", "", "bactNOG[38]", "COG0148@NOG", "NA|NA|NA", "G, F", "Enolase"],
        ["Bacteria", "eno", "GO:0000001", "", "ko:K00001", *[""] * 8, "Bacteria", "COG0148@1", "NA|NA|NA", "GF", "x"],
        ["COG0148@1|root", "a", "S", "b", "c", "GF", "d", "eno", "GO:0000001", "-", "ko:K00001", *["-"] * 9],
        ["COG0148@1|root", "2|Bacteria", "GF", "Enolase", "eno", "GO:0000001", "-", "ko:K00001", *["-"] * 9],
        ["COG0148@1|root", "2|Bacteria", "GF", "Enolase", "eno", "GO:0000001", "-", "ko:K00001", *["-"] * 9, "0" * 32],
        ["-", "Prokaryota", "1;2", "GF", "eno", "GO:0000001", "-", "K00001", *["-"] * 9, "hh-h---------"],
    ],
    ids=["1", "2.0", "2.0.2", "2.1", "2.1 with md5", "3"],
)
def test_eggnog_mapper_with_no_header(two, tmp_path, cells):
    two.load("annotations", write(tmp_path / "x", "\t".join(["a", "511145.b2779", "1e-50", "180.0", *cells]) + "\n"))
    assert column(two, TERMS) == ["a cog_category F", "a cog_category G", "a go GO:0000001", "a ko K00001"]


@pytest.mark.parametrize(
    "text",
    [
        "protein\tgo\tec\tko\na\tGO:0000001\t-\tK00001,K00002\nb\t\tEC:1.1.1.1\t\n",
        "From,Entry,Gene Ontology (GO),EC number,KO\na,P00001,x [GO:0000001],,K00001;K00002\n\nb,P00002,,1.1.1.1,",
        "a\tGO:0000001\na\tK00001\tK00002\nc\nb\t1.1.1.1\n",
    ],
)
def test_a_table_may_have_a_column_for_each_kind_or_no_header(two, tmp_path, text):
    two.load("annotations", write(tmp_path / "x", text))
    assert column(two, TERMS) == ["a go GO:0000001", "a ko K00001", "a ko K00002", "b ec 1.1.1.1"]
    assert problems(two) == [("column not read", "entry")] * text.startswith("From")


@pytest.mark.parametrize(
    "text",
    [
        "# gene name KO thrshld score E-value KO definition\n#--- --- ---\n* a    K00001  340.20  401.1  1.1e-120"
        " dehydrogenase\n  a    K00002  433.83   60.0   1e-17 other\n  b    K00003          22.5   0.01 no threshold\n",
        '#\tgene name\tKO\tthrshld\tscore\tE-value\t"KO definition"\n*\ta\tK00001\t340.20\t401.1\t0\t"x"\n'
        '\tb\tK00003\t\t22.5\t0.01\t"y"\n',
        "a\tK00001\nb\n",
    ],
)
def test_kofamscan_gives_the_kos_that_reach_their_thresholds(two, tmp_path, text):
    two.load("annotations", write(tmp_path / "x", text))
    assert column(two, TERMS) == ["a ko K00001"]


def test_an_entry_that_several_names_map_to_annotates_them_all(two, tmp_path):
    table = "From\tEntry\tEC number\na\tP00001\t1.1.1.1\nb\tP00001\t1.1.1.1\n"
    two.load("uniprot", write(tmp_path / "idmapping.tsv", table))
    assert (column(two, TERMS), problems(two)) == (["a ec 1.1.1.1", "b ec 1.1.1.1"], [])


def test_a_clusterings_columns_fit_their_genomes(two, tmp_path):
    text = "Gene,Non-unique Gene name,Annotation,G.gff,h_genomic\nx,,,cds-a;b_pseudo,0_refound_1\n"
    two.load("clusters", write(tmp_path / "pan.csv", text))
    two.load("proteome", write(tmp_path / "h_protein.faa", ">a\nMKE\n"))
    assert rows(two, "select genome, protein from clusters") == [("g", "a"), ("g", "b")]
    assert two.query("cluster-matrix").arrow().to_pylist() == [{"cluster": "x", "g": 2, "h_protein": 1}]


@pytest.mark.shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("formats/hmmer3_domtblout/*[1346].*")), ids=lambda path: path.name)
def test_domtblout_equals_biopython(warehouse, path):
    is_scan, right = "hmmscan" in path.name, []
    for query in SearchIO.parse(path, "hmmscan3-domtab" if is_scan else "hmmsearch3-domtab"):
        for hsp in query.hsps:
            hit = query[hsp.hit_id]
            protein, model, (start, stop) = (query, hit, hsp.query_range) if is_scan else (hit, query, hsp.hit_range)
            right.append((protein.id, model.accession.partition(".")[0], start + 1, stop, hsp.evalue))
    warehouse.load("annotations", path)
    assert rows(warehouse, "select name, signature, start, stop, evalue from store.domain_matches") == sorted(
        right, key=repr
    )


@pytest.mark.shared
def test_real_eggnog_mapper_and_goatools(warehouse):
    warehouse.load("proteome", *TOOLS.glob("eggnog/*/*.fa"))
    warehouse.load("annotations", *TOOLS.glob("eggnog/*/*.annotations"))
    own = "select kind, list(term order by term) from annotations where protein = $name and kind <> 'go' group by 1"
    assert dict(rows(warehouse, own, name="444158.MmarC6_0803")) == {
        "cog": ["COG1348"],
        "kegg_module": ["M00175"],
        "kegg_pathway": ["map00910", "map01100", "map01120"],
        "ko": ["K02588"],
        "pfam": ["Fer4_NifH"],
    }
    older = {"cog_category": ["J"], "ko": ["K06942"], "pfam": ["MMR_HSR1", "YchF-GTPase_C"]}
    assert (dict(rows(warehouse, own, name="1000565.METUNv1_03812")), problems(warehouse)) == (older, [])
    path = TOOLS / "goatools/small_association"
    assert warehouse.load("annotations", path).rows["annotations"] == path.read_text().count("GO:")
    assert warehouse.load("hits", TOOLS / "eggnog/v3/test_diamond.emapper.hits").rows == {"imported_hits": 20}


@pytest.mark.shared
def test_real_interproscan_6(warehouse):
    warehouse.load("annotations", *(paths := list(TOOLS.glob("interproscan6/*.tsv"))))
    assert value(warehouse, "select count(*) from store.domain_matches") == sum(
        len(p.read_text().splitlines()) for p in paths
    )
    with_evalues = "select distinct library from store.domain_matches where evalue is not null order by 1"
    assert column(warehouse, with_evalues) == ["PANTHER", "PFAM"]


@pytest.mark.shared
def test_real_orthofinder(warehouse):
    folder = TOOLS / "orthofinder"
    warehouse.load("proteome", folder / "proteomes")
    warehouse.load("clusters", folder / "Orthogroups.csv", folder / "Orthogroups_UnassignedGenes.csv", name="csv")
    warehouse.load("clusters", folder / "Orthogroups.txt", name="txt")
    found = [
        rows(warehouse, "select cluster, protein from clusters where run = $run", run=run) for run in ("csv", "txt")
    ]
    assert (found[0], len(found[0]), problems(warehouse)) == (found[1], 1970, [])
    with pytest.raises(InputError, match="these are not orthogroups"):
        warehouse.load("clusters", folder / "Statistics_Overall.csv")


@pytest.mark.shared
def test_real_roary_and_panaroo(warehouse):
    warehouse.load("proteome", *TOOLS.glob("roary/*.faa"))
    warehouse.load("clusters", TOOLS / "roary/genbank_gene_presence_absence.csv", name="plain")
    assert (value(warehouse, "select count(*) from clusters"), problems(warehouse)) == (14, [])
    for name, file in [
        ("verbose", "roary/expected_group_statitics_verbose.csv"),
        ("p", "panaroo/TestSet1.gene_presence_absence.csv"),
    ]:
        warehouse.load("clusters", TOOLS / file, name=name)
    scopes = "select distinct scope from store.imported_clusters where source = 'clusters:verbose' order by 1"
    assert column(warehouse, scopes) == ["query_1.fa", "query_2.fa", "query_3.fa"]
    assert value(warehouse, "select genomes from cluster_summary where run = 'p' and cluster = 'group_2350'") == 5
    assert warehouse.load("clusters", TOOLS / "roary/clustered_proteins").sources
