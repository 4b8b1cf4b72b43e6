"""The summary views agree with the views that they sum up."""

import shutil

from famhouse import Warehouse
from tests.support import column, value, write

TRUSTED = "confidence >= 0.5 and not is_novel"


def by_protein(warehouse, query):
    found = {}
    for genome, protein, item in warehouse.sql(query).rows():
        found.setdefault((genome, protein), []).append(item)
    return found


def summarised(warehouse, name):
    rows = warehouse.sql(f"select genome, protein, {name} from protein_summary where {name} is not null").rows()
    return {(genome, protein): item if isinstance(item, list) else [item] for genome, protein, item in rows}


def test_each_column_of_protein_summary_is_its_own_views(analysed):
    for name, query in {
        "cluster": "select genome, protein, cluster from clusters",
        "families": f"select genome, protein, if({TRUSTED}, family, superfamily) from family_assignments "
        "order by start",
        "superfamilies": "select genome, protein, superfamily from family_assignments order by start",
        "subgroup": "select genome, protein, subgroup from subgroup_proteins",
        "profile_group": "select genome, protein, profile_group from profile_groups where profile_group is not null",
        "known_go": "select genome, protein, term from annotations order by term",
        "known_functions": "select genome, protein, name from annotations join terms using (term) order by term",
    }.items():
        assert summarised(analysed, name) == by_protein(analysed, query) != {}, name


def test_predicted_terms_are_those_of_query_go_terms(analysed):
    listed = analysed.query("go-terms").df().sort_values(["score", "term"], ascending=[False, True])
    for name, source in {"predicted_go": "term", "predicted_functions": "name"}.items():
        assert summarised(analysed, name) == listed.groupby(["genome", "protein"])[source].agg(list).to_dict() != {}


def test_one_row_per_protein_however_many_runs(analysed, tmp_path):
    warehouse = Warehouse(shutil.copytree(analysed.path, tmp_path / "warehouse", symlinks=True))
    warehouse.run("profiles", focus=["sim01", "sim02"])
    newest = warehouse.run("clusters", inflation=6)
    cluster = value(warehouse, "select cluster from cluster_summary order by proteins desc, cluster limit 1")
    warehouse.run("subgroups", cluster=cluster)
    warehouse.load("proteome", write(tmp_path / "known.faa", ">r1\nMKLVWEEHHLK\n"), reference="known")
    rows = warehouse.sql("from protein_summary").df()
    assert sorted(zip(rows.genome, rows.protein, strict=True)) == sorted(
        warehouse.sql("select genome, protein from proteins").rows()
    )
    own = f"select genome, protein, cluster from clusters where run = '{newest}'"
    assert summarised(warehouse, "cluster") == by_protein(warehouse, own)


def test_uncharacterised_proteins(small):
    assert column(small, "select protein from protein_summary where is_uncharacterised order by 1") == [
        *("a4", "b3", "c1", "c2")
    ]


def test_genome_summary_counts_and_leaves_null_what_was_not_run(small):
    assert small.sql(
        "select genome, proteins, uncharacterised, clusters, core_proteins, unique_proteins, with_domains, "
        "with_known_go, with_predicted_go from genome_summary order by genome"
    ).rows() == [
        ("a", 5, 1, 4, 2, 1, None, 0, None),
        ("b", 3, 1, 3, 2, 0, None, 0, None),
        ("c", 2, 2, 2, 2, 0, None, 0, None),
    ]


def test_genome_summary_agrees_with_protein_summary(analysed):
    counts = "select genome, count(domains), count(known_go), count(predicted_go) from protein_summary group by 1"
    ours = "select genome, with_domains, with_known_go, with_predicted_go from genome_summary"
    assert sorted(analysed.sql(ours).rows()) == sorted(analysed.sql(counts).rows())


def test_family_summary(analysed):
    domains = analysed.sql(f"from family_assignments where {TRUSTED}").df().groupby("family")
    summary = analysed.sql("from family_summary").df().set_index("family")
    assert summary.domains.to_dict() == domains.size().to_dict() != {}
    assert summary.genome_share.to_dict() == (domains.genome.nunique() / 12).to_dict()
    assert summary.protein_name["fam0"] == "Simulated family 0 protein"


def test_a_doubtful_family_is_not_summarised_as_found(analysed):
    with analysed.session() as session:
        # The same domains, with every call in one genome made doubtful.
        session.keep("calls", "from store.family_domains")
        session.keep("own", "select digest from proteins where genome = 'sim01'")
        session.execute(
            "create or replace view store.family_domains as "
            "select * replace (if(digest in (from own), 0.2, confidence) as confidence) from calls"
        )
        listed = session.rows(
            "select families, superfamilies from protein_summary where genome = 'sim01' and domains > 0"
        )
        assert listed and all(families == superfamilies for families, superfamilies in listed)
        assert session.value("select families from genome_summary where genome = 'sim01'") == 0
        assert session.value("select max(genomes) from family_summary") == 11
        assert session.value("select sum(doubtful) from family_summary") > 0
