"""`run go`."""

import re

import pandas as pd
import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.analyses.go import reads_go
from tests.support import CASES, DATA, column, value, write

STUDIED = [f"sim{number:02}" for number in range(1, 13, 2)]


def predictions(warehouse, run="go"):
    return warehouse.sql("select * exclude (run) from go_evidence where run = $run order by all", run=run).rows()


def table(path, rows):
    return write(path, "".join("\t".join(row) + "\n" for row in [("protein", "kind", "term", "evidence"), *rows]))


def true_terms(warehouse, simulated):
    """(protein, term) for the proteins of every genome: those of the annotated copies of its gene."""
    genes = pd.read_csv(simulated.truth, sep="\t").dropna(subset="subfamily")[["protein", "subfamily"]]
    known = warehouse.sql(
        "select protein, ancestor as term from annotations join term_ancestors using (term) "
        "where kind = 'go' and starts_with(ancestor, 'GO:9')"
    ).df()
    terms = known.merge(genes)[["subfamily", "term"]].drop_duplicates()
    return {(protein, term) for _, protein, term in genes.merge(terms)[["subfamily", "protein", "term"]].values}


def likely(warehouse, run="go"):
    return set(
        warehouse.sql("select protein, term from go_predictions where run = $run and score >= 0.5", run=run).rows()
    )


def test_planted_terms_are_found_for_the_unannotated_only(annotated, simulated):
    known = set(column(annotated, "select protein from annotations"))
    wanted, found = {pair for pair in true_terms(annotated, simulated) if pair[0] not in known}, likely(annotated)
    assert len(found & wanted) > 0.97 * max(len(found), len(wanted))
    assert known.isdisjoint(column(annotated, "select protein from go_predictions"))
    assert not annotated.sql(
        "from go_predictions as child join term_ancestors using (term) "
        "left join go_predictions as parent on parent.protein = child.protein and parent.term = ancestor "
        "where starts_with(ancestor, 'GO:9') and coalesce(parent.score, 0) < child.score"
    ).rows()
    assert value(annotated, "select count(distinct matrix) from store.go_weights") >= 12


def test_a_new_genome_is_scored_alone_and_moves_no_other(annotated, simulated, monkeypatch):
    from famhouse.analyses.go import predict

    whole, scored, score = predictions(annotated), set(), predict._score
    monkeypatch.setattr(predict, "_score", lambda *given: scored.update(given[2].digests.tolist()) or score(*given))
    own = set(column(annotated, "select digest from store.proteins where genome = 'sim02'"))
    annotated.remove(genome="sim02")
    annotated.update()
    assert not scored and predictions(annotated) == [row for row in whole if row[0] != "sim02"]
    annotated.load("proteome", simulated.proteomes[1])
    annotated.update()
    assert scored and scored <= own and predictions(annotated) == whole


def test_new_sequences_are_scored_by_the_stored_weights_as_by_fresh_ones(annotated, simulated, tmp_path, monkeypatch):
    from famhouse.methods.go.regression import Regression

    changed = write(tmp_path / "strain.faa", simulated.proteomes[1].read_text().replace("\n>", "W\n>"))
    annotated.load("proteome", changed)
    with monkeypatch.context() as patch:
        patch.setattr(Regression, "fit", lambda *_: pytest.fail("the weights were fitted again"))
        annotated.update()
    updated = predictions(annotated)
    annotated.remove(run="go")
    annotated.run("go")
    assert any(row[0] == "strain" for row in updated) and predictions(annotated) == updated


def test_threads_and_history_make_no_difference(annotated, simulated, tmp_path):
    grown = Warehouse(tmp_path / "grown", threads=1)
    grown.load("annotations", simulated.annotations)
    grown.load("ontology", simulated.ontology)
    grown.load("proteome", *simulated.proteomes[8:])
    grown.run("go", name="go")
    grown.load("proteome", *simulated.proteomes[:8])
    assert "go" in grown.update()
    assert predictions(grown) == predictions(annotated)
    # No two unannotated sequences were ever compared.
    others = "select distinct subject_genome from hits where query_genome not in $studied"
    assert set(column(grown, others, studied=list(STUDIED))) == set(STUDIED)


def test_what_is_not_learned_from_makes_nothing_stale(annotated, tmp_path):
    orphan = value(annotated, "select min(protein) from proteins where gene is null")
    annotated.load(
        "annotations", table(tmp_path / "a.tsv", [(orphan, "go", "GO:9400001", "IEA"), (orphan, "ec", "1.1.1.1", "")])
    )
    assert annotated.update(dry_run=True) == {}
    run = annotated.run("go", evidence="all")
    assert (
        column(
            annotated,
            "select distinct aspect from go_predictions where run = $run and protein = $p and aspect = 'CC'",
            run=run,
            p=orphan,
        )
        == []
    )
    annotated.load("annotations", table(tmp_path / "b.tsv", [(orphan, "go", "GO:9400001", "IMP")]))
    assert "go" in annotated.update(dry_run=True)


def test_a_term_that_a_protein_is_known_not_to_have_is_not_predicted(annotated, tmp_path):
    protein, term = min(pair for pair in likely(annotated) if pair[1].startswith("GO:91"))
    cells = [
        "X",
        protein,
        protein,
        "NOT|enables",
        term,
        "X:1",
        "IDA",
        "",
        "F",
        "",
        "",
        "protein",
        "taxon:1",
        "20200101",
        "X",
    ]
    annotated.load("annotations", write(tmp_path / "not.gaf", "!gaf-version: 2.2\n" + "\t".join(cells) + "\t\t\n"))
    annotated.update()
    assert {its[:5] for name, its in likely(annotated) if name == protein} == {"GO:93", "GO:94"}


def test_a_reference_is_sampled_and_an_identical_sequence_inherits(warehouse, simulated, monkeypatch, tmp_path):
    monkeypatch.setattr(reads_go, "MAX_EXAMPLES", 40)
    warehouse.load("proteome", *simulated.proteomes[:6:2], reference="known")
    warehouse.load("ontology", simulated.ontology)
    warehouse.load("annotations", simulated.annotations)
    original, sequence = warehouse.sql("select protein, sequence from reference_proteins order by 1").rows()[0]
    warehouse.load("proteome", simulated.proteomes[1], write(tmp_path / "copy.faa", f">twin\n{sequence}\n"))
    warehouse.run("go", name="go")
    # Only a query is compared with itself.
    queries = (
        "select count(*) from store.searched_hits semi join reference_proteins on digest = query and digest = subject"
    )
    assert 40 <= value(warehouse, queries) <= 42
    wanted = true_terms(warehouse, simulated)
    found = {pair for pair in likely(warehouse) if pair[0] != "twin"}
    of_genome = {pair for pair in wanted if pair[0].startswith("sim02")}
    assert len(found & of_genome) > 0.9 * max(len(found), len(of_genome))
    assert warehouse.sql("select term, score, hit from go_evidence where protein = 'twin' order by 1").rows() == [
        (term, 1, original) for name, term in sorted(wanted) if name == original
    ]


@pytest.mark.parametrize("method", ["auto", "consensus"])
def test_one_annotated_protein_is_enough(clustered, simulated, tmp_path, method):
    relatives = column(clustered, "select protein from proteins where gene = 'fam20A' order by 1")
    clustered.load("ontology", simulated.ontology)
    clustered.load("annotations", table(tmp_path / "a.tsv", [(relatives[0], "go", "GO:9400002", "IDA")]))
    run = clustered.run("go", method=method, cutoff=1, features="none")
    assert {(protein, "GO:9400002") for protein in relatives[1:]} == likely(clustered, run)


def test_nothing_in_common_gives_no_predictions(warehouse, simulated, tmp_path):
    warehouse.load("proteome", write(tmp_path / "g.faa", ">a\nMKVLAAGIWHEDRSTPQNYF\n>b\nMPPPEEEWWWCCCHHHRRR\n"))
    warehouse.load("ontology", simulated.ontology)
    warehouse.load("annotations", table(tmp_path / "a.tsv", [("a", "go", "GO:9400002", "IDA")]))
    for method in ("auto", "consensus"):
        run = warehouse.run("go", method=method)
        assert warehouse.summary(run).rows() == [("g", None, 1, 0, 0)]
        assert warehouse.query("go-terms").rows() == []


def test_consensus_needs_shared_features_and_lists_them(annotated, simulated, tmp_path, caplog):
    assert predictions(annotated, annotated.run("go", method="consensus")) == []
    assert "--features none" in caplog.text
    members = dict(annotated.sql("select protein, genome from proteins where gene = 'fam20A' order by 1").rows())
    odd = next(protein for protein, genome in members.items() if genome not in STUDIED)
    rows = [(protein, kind, term, "") for protein in members for kind, term in [("interpro", "IPR1"), ("keyword", "K")]]
    annotated.load("annotations", table(tmp_path / "a.tsv", [*rows, *((odd, "keyword", k, "") for k in "LM")]))
    run = annotated.run("go", method="consensus")
    queries = {protein for protein, genome in members.items() if genome not in STUDIED} - {odd}
    assert likely(annotated, run) == {pair for pair in true_terms(annotated, simulated) if pair[0] in queries}
    shared = "select kind from go_cluster_terms join go_clusters using (run, cluster) where protein = $p order by 1"
    assert column(annotated, shared, p=odd) == ["go", "go", "go", "interpro", "keyword"]
    assert odd in dict(likely(annotated, annotated.run("go", method="consensus", match=0.4)))
    assert not likely(annotated, annotated.run("go", method="consensus", cutoff=7))


def test_an_entry_or_its_mapping_is_evidence_without_a_hit(annotated, tmp_path):
    members = column(annotated, "select protein from proteins where gene = 'fam20A'")
    first, second = column(annotated, "select protein from proteins where gene is null and genome = 'sim02' order by 1")
    rows = [
        *((protein, "interpro", "IPR000001", "") for protein in [*members, first]),
        (second, "interpro", "IPR000002", ""),
    ]
    annotated.load("annotations", table(tmp_path / "a.tsv", rows))
    annotated.load("ontology", write(tmp_path / "interpro2go", "InterPro:IPR000002 Two > GO:place ; GO:9400001\n"))
    annotated.update()
    evidence = "select entry, mapped_from from go_evidence where protein = $p and term = $t and score > 0.2"
    assert annotated.sql(evidence, p=first, t="GO:9400002").rows() == [("IPR000001", None)]
    assert annotated.sql(evidence, p=second, t="GO:9400001").rows() == [(None, "IPR000002")]


def test_families_and_partners_are_used_where_they_have_run(annotated, simulated, tmp_path):
    some = column(annotated, "select protein from proteins where genome = 'sim02' order by 1")[::2]
    annotated.load("annotations", table(tmp_path / "a.tsv", [(name, "go", "GO:9400000", "IDA") for name in some]))
    annotated.update()
    annotated.load("hierarchy", simulated.library, simulated.classification, name="domains")
    used = [annotated.run("families", hierarchy="domains"), annotated.run("profiles", focus="sim02")]
    assert annotated.update(dry_run=True) == {}
    annotated.run("go")
    assert column(annotated, "select unnest((parameters -> 'using')::varchar[]) from runs where run = 'go'") == used
    assert re.fullmatch(r"(sf|fam).* \(families-domains\)", value(annotated, "select min(family) from go_evidence"))
    assert value(annotated, "select count(partner) from go_evidence") > 0
    run = annotated.run("go", using="none")
    assert value(annotated, "select count(family) from go_evidence where run = $run", run=run) == 0


def test_loaded_hits_serve_if_they_cover_the_annotated(annotated, simulated, tmp_path):
    hits = annotated.sql(
        "select query, subject, identity, 99, 0, 0, 1, 99, 1, 99, evalue, bitscore from hits "
        "where query_genome = 'sim01' and subject_genome in ('sim01', 'sim02')"
    ).rows()
    other = Warehouse(tmp_path / "other")
    other.load("proteome", *simulated.proteomes[:2])
    other.load("ontology", simulated.ontology)
    other.load("annotations", simulated.annotations)
    other.load("hits", write(tmp_path / "hits.tsv", "".join("\t".join(map(str, row)) + "\n" for row in hits)))
    other.run("go")
    assert len(likely(other) & true_terms(other, simulated)) > 100
    other.load("proteome", simulated.proteomes[3])
    with pytest.raises(DataError, match="no hits of sim04 against sim01"):
        other.run("go")


def test_with_nothing_to_learn_from_it_says_what_to_load(clustered, simulated, tmp_path):
    with pytest.raises(DataError, match="nothing to learn from: no protein has a GO term.*--reference"):
        clustered.run("go")
    protein = value(clustered, "select min(protein) from proteins")
    clustered.load("annotations", table(tmp_path / "a.tsv", [(protein, "go", "GO:9400002", "IEA")]))
    with pytest.raises(DataError, match="GO itself is not loaded"):
        clustered.run("go")
    clustered.load("ontology", simulated.ontology)
    with pytest.raises(DataError, match="--evidence all.*--reference"):
        clustered.run("go")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"evidence": "IDAA"}, "no evidence code 'IDAA'. Did you mean IDA"),
        ({"features": "go"}, "cannot include go"),
        ({"features": "keywords"}, "Did you mean keyword"),
        ({"using": "clusters"}, "no families or profiles run 'clusters'"),
        ({"learn_from": "sim1"}, "no genome 'sim1'"),
        ({"lineage": "sim02"}, "no annotated organism 'sim02'"),
    ],
)
def test_wrong_options_are_named(annotated, options, message):
    with pytest.raises(UsageError, match=message):
        annotated.run("go", **options)


@pytest.mark.shared
@pytest.mark.program("diamond")
def test_yeast_is_not_pressed_on_a_bacterium(warehouse):
    warehouse.load("proteome", DATA / "genomes/eukaryotes/saccharomyces.faa.gz", reference="yeast")
    warehouse.load("proteome", DATA / "genomes/prokaryotes/ecoli.faa.gz")
    warehouse.load("ontology", DATA / "go/go-basic_2021-12-15.obo.xz")
    warehouse.load("annotations", DATA / "go/yeast_annotations.tsv.gz")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reads_go, "MAX_EXAMPLES", 1500)
        warehouse.run("go")
    assert warehouse.sql("select lineage, is_eukaryote from go_genomes").rows() == [(None, False)]
    names = set(column(warehouse, "select distinct name from go_predictions join terms using (term)"))
    assert "ribosome" in names
    assert names.isdisjoint({"nucleus", "mitochondrion", "membrane-bounded organelle", "mitochondrial translation"})
    predicted = set(column(warehouse, "select distinct protein from go_predictions"))
    assert len(predicted) > 800 and predicted <= set(column(warehouse, "select query from hits"))
    enolase = "select score from go_predictions join proteins using (genome, protein) where gene = 'eno' and term = $t"
    assert value(warehouse, enolase, t="GO:0004634") > 0.8


def gaf_terms(warehouse, tmp_path):
    warehouse.export("gaf", tmp_path / "out.gaf", genome="bacterium", min_score=0.1)
    rows = [line.split("\t") for line in (tmp_path / "out.gaf").read_text().splitlines() if line[0] != "!"]
    return {row[4] for row in rows}


def test_what_go_forbids_is_neither_predicted_nor_exported(warehouse, tmp_path):
    case = CASES / "workflows" / "go_rules"
    allowed = "[Term]\nid: GO:0016020\nname: membrane\nnamespace: cellular_component\n\n"
    allowed += "[Term]\nid: GO:0016021\nname: pore\nnamespace: cellular_component\n"
    warehouse.load("proteome", case / "animal.faa", case / "bacterium.faa")
    warehouse.load("ontology", write(tmp_path / "go.obo", f"{(case / 'tiny.obo').read_text()}\n{allowed}"))
    warehouse.load(
        "annotations",
        case / "animal.gaf",
        table(tmp_path / "more.tsv", [("h1", "go", f"GO:001602{n}", "IDA") for n in (0, 1)]),
    )
    warehouse.load("genomes", case / "genomes.tsv")
    only = [f"{term}\tNCBITaxon:33208\n" for term in ("GO:0005921", "GO:0006954")]
    warehouse.load("ontology", write(tmp_path / "only_in_taxon.tsv", "defined_class\ttaxon\n" + "".join(only)))
    warehouse.run("go")
    predicted = set(column(warehouse, "select term from go_predictions"))
    assert predicted == {"GO:0005488", "GO:0005515", "GO:0009987", "GO:0016020", "GO:0016021"}
    assert gaf_terms(warehouse, tmp_path) == {"GO:0016020", "GO:0016021"}
    never = "[Term]\nid: GO:0016021\nproperty_value: RO:0002161 NCBITaxon_Union:0000004\n\n"
    never += "[Term]\nid: NCBITaxon_Union:0000004\nname: Prokaryota\nunion_of: NCBITaxon:2\nunion_of: NCBITaxon:2157\n"
    warehouse.load("ontology", write(tmp_path / "constraints.obo", never))
    assert "go" in warehouse.update()
    assert gaf_terms(warehouse, tmp_path) == {"GO:0016020"}


def test_every_term_has_evidence_to_look_up(annotated):
    kinds = "hit, entry, keyword, mapped_from, analogue, cluster, family, partner"
    assert annotated.sql(f"select bool_and(coalesce({kinds}) is not null) from go_evidence").rows() == [(True,)]
