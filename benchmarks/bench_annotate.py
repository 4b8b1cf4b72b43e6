"""Annotating a new genome: EC numbers and GO terms against Swiss-Prot, names, stability, and `identify`."""

import timeit

import numpy as np
import pandas as pd

from benchmarks import new_genomes
from benchmarks.bench_go import ASPECTS, ECOLI, ONTOLOGY, scan_with_pfam
from benchmarks.bench_search import diamond, sequences
from benchmarks.harness import DATA, THREADS, Figure, cached, copy_of, famhouse, prokaryotes, timed
from famhouse import Warehouse
from famhouse.formats.fasta import write_fasta
from famhouse.methods.go.metrics import Metrics
from famhouse.methods.matrices import sparse

CONSTRAINTS = [
    DATA / "references" / name for name in ("only_in_taxon.tsv", "never_in_taxon.tsv", "go-taxon-groupings.obo")
]
CYANOBACTERIA = ["synechocystis", "synechococcus"]
MONODERMS = """bsubtilis alicyclobacillus exiguobacterium listeria caldanaerobacter enterococcus aerococcus salinicoccus
    mycoplasma pyrococcus haloferax""".split()  # noqa: SIM905
WITH_ANCESTORS = """
    select distinct protein, ancestor as term, aspect
    from given join store.current_terms on given_term = given.go
    join term_ancestors using (term) join terms on terms.term = ancestor
    where ancestor not in ('GO:0003674', 'GO:0008150', 'GO:0005575')
"""


def _fasta(path, entries):
    with path.open("w") as file:
        write_fasta(file, entries[["accession", "sequence"]].to_numpy())
    return path


def against_swiss_prot(folder):
    """The two genomes, bare, beside the reference; and the entries of Swiss-Prot, with which are in the reference."""
    entries = new_genomes.swiss_prot()
    entries["is_kept"] = ~np.any([new_genomes.too_close(name, entries) for name in new_genomes.TESTED], axis=0)

    def make(path):
        warehouse, kept = Warehouse(path), entries[entries.is_kept]
        warehouse.load("ontology", *ONTOLOGY[:1], *CONSTRAINTS)
        warehouse.load("proteome", _fasta(folder / "swissprot.faa", kept), reference="swissprot")
        terms = kept[["accession", "go"]].explode("go").rename(columns={"go": "term"})
        terms = pd.concat([terms, new_genomes.ec_numbers(kept)]).rename(columns={"accession": "protein"})
        warehouse.load("annotations", terms, genome="swissprot")
        for name in new_genomes.TESTED:
            warehouse.load("proteome", _fasta(folder / f"{name}.faa", new_genomes.proteome(name)))
        warehouse.run("go-search")

    return Warehouse(copy_of(cached("against_swiss_prot", make), folder)), entries


def _best_hits(warehouse, genome, most):
    hits = warehouse.sql(
        "select query as protein, subject, bitscore, evalue, (query_stop - query_start + 1) / length as coverage "
        "from hits join proteins on genome = query_genome and protein = query "
        "where query_genome = $genome and subject_genome = 'swissprot' "
        "qualify row_number() over (partition by query order by bitscore desc, subject) <= $most",
        genome=genome,
        most=most,
    )
    return hits.df()


def bench_ec(folder):
    """Precision and recall are over pairs of a protein and a full number, among the proteins that Swiss-Prot has."""
    warehouse, entries = against_swiss_prot(folder)
    cost = famhouse(warehouse.path, "run", "annotate")
    numbers = new_genomes.ec_numbers(entries)
    for genome, recall in zip(new_genomes.TESTED, (0.7, 0.6), strict=True):
        judged = set(new_genomes.proteome(genome).accession) & set(entries.accession)
        truth = set(numbers[numbers.accession.isin(judged)].itertuples(index=False, name=None))

        def scored(found, judged=judged, truth=truth):
            pairs = {
                pair for pair in found[["protein", "term"]].itertuples(index=False, name=None) if pair[0] in judged
            }
            return len(pairs & truth) / len(pairs), len(pairs & truth) / len(truth)

        found = warehouse.sql(
            "from inferred_annotations where kind = 'ec' and not is_general and genome = $g", g=genome
        ).df()
        best = _best_hits(warehouse, genome, 1).merge(numbers, left_on="subject", right_on="accession")
        ours, peers = scored(found), (scored(best), scored(best.query("evalue <= 1e-9 and coverage >= 0.8")))
        details = [f"best hit {peers[0][i]:.3f}; Prokka's rule {peers[1][i]:.3f}" for i in range(2)]
        yield Figure(f"EC numbers of {genome}: precision", ours[0], "", 0.87, 0.93, detail=details[0])
        yield Figure(f"EC numbers of {genome}: recall", ours[1], "", recall, detail=details[1])
        gap = abs(found.confidence[found.protein.isin(judged)].mean() - ours[0])
        yield Figure(f"EC numbers of {genome}: mean confidence, distance from precision", gap, must=0.05, at_most=True)
    yield Figure(
        "`run annotate` on the two, after the search", cost.memory, "GB", 4, None, True, f"{cost.cpu:.0f} CPU s"
    )


def _measures(scores, truth):
    """CAFA's measures of (protein, term, score) against (protein, term)."""
    proteins, terms = pd.Index(truth.protein.unique()), pd.Index(pd.concat([truth.term, scores.term]).unique())
    scores, metrics = scores[scores.protein.isin(proteins)], Metrics(np.ones(len(terms)))

    def matrix(rows, values=None):
        return sparse(
            proteins.get_indexer(rows.protein), terms.get_indexer(rows.term), (len(proteins), len(terms)), values
        )

    metrics.add(matrix(scores, scores.score), matrix(truth))
    return metrics.measures()


def bench_go(folder):
    yield from _go_figures(*against_swiss_prot(folder))


def bench_go_with_pfam(folder):
    """With a seventh of Pfam and pfam2go too, which the best hit does not have."""
    warehouse, entries = against_swiss_prot(folder)
    scan_with_pfam(warehouse)
    yield from _go_figures(warehouse, entries)


def _go_figures(warehouse, entries):
    """The best hit is of those with terms in the aspect: 50 of them, weighted by (bits / the best's bits)^60."""
    cost, errors = famhouse(warehouse.path, "run", "go"), []

    def terms_of(proteins):
        given = entries[entries.accession.isin(proteins)].rename(columns={"accession": "protein"})
        return warehouse.sql(WITH_ANCESTORS, given=given[["protein", "go"]].explode("go")).df()

    for genome in new_genomes.TESTED:
        truth, hits = terms_of(new_genomes.proteome(genome).accession), _best_hits(warehouse, genome, 50)
        known = terms_of(hits.subject).rename(columns={"protein": "subject"})
        for aspect in ASPECTS:
            terms = known[known.aspect == aspect]
            votes = hits[hits.subject.isin(terms.subject)]
            weight = (votes.bitscore / votes.groupby("protein").bitscore.transform("max")).astype(float) ** 60
            votes = votes.assign(score=weight / weight.groupby(votes.protein).transform("sum")).query("score > 1e-4")
            best = votes.merge(terms).groupby(["protein", "term"], as_index=False).score.sum()
            found = warehouse.sql("from go_predictions where genome = $g and aspect = $a", g=genome, a=aspect).df()
            ours, peer = (_measures(each, truth[truth.aspect == aspect]) for each in (found, best))
            errors.append(ours["calibration_error"])
            yield Figure(
                f"GO terms of {genome}: Fmax, {aspect}",
                ours["fmax"],
                "",
                peer["fmax"],
                peer["fmax"] + 0.04,
                detail="The bound is the best hit's",
            )
    detail = ", ".join(f"{error:.3f}" for error in errors)
    yield Figure("Their calibration error, the worst of the six", max(errors), must=0.05, at_most=True, detail=detail)
    yield Figure("`run go` on the two, after the search", cost.memory, "GB", 4, None, True, f"{cost.cpu:.0f} CPU s")


def bench_second_genome(folder):
    warehouse, _ = against_swiss_prot(folder)
    warehouse.run("annotate")
    warehouse.run("go")
    genome = Warehouse(folder / "plain")
    genome.load("proteome", DATA / "genomes/prokaryotes/helicobacter.faa.gz")
    with (new := folder / "new.faa").open("w") as file:
        write_fasta(file, sequences(genome.path))
    warehouse.load("proteome", new)
    search = famhouse(warehouse.path, "run", "go-search") + famhouse(warehouse.path, "run", "annotate-search")
    rest = famhouse(warehouse.path, "update")
    peer, _ = diamond(folder, sequences(genome.path), sequences(warehouse.path, "reference_proteins"))
    detail = f"{rest.seconds:.0f} s, after a search of {search.seconds:.0f} s; DIAMOND {peer.seconds:.0f} s"
    what = "Names and GO terms for Helicobacter too: all but the search, as a share of DIAMOND's time"
    yield Figure(what, rest.seconds / peer.seconds, must=0.25, at_most=True, detail=detail)
    yield Figure("The memory of both", (search + rest).memory, "GB", 4, at_most=True)


def bench_prokaryotes(folder):
    """Learning GO from UniProt's entries of E. coli and Synechocystis, with no taxon constraints."""
    warehouse = Warehouse(prokaryotes(folder))
    warehouse.load("ontology", *ONTOLOGY)
    warehouse.load("uniprot", ECOLI, DATA / "uniprot/synechocystis_UP000001425.dat.gz")
    warehouse.run("go", evidence="all", name="go")
    given = "select list(distinct genome) from go_predictions join terms using (term) "
    given += "where score >= 0.5 and name like $name"
    for name, never in [("%thylakoid%", None), ("%periplasmic space", MONODERMS)]:
        found = set(warehouse.sql(given, name=name).rows()[0][0] or ())
        wrong = found & set(never) if never else found - set(CYANOBACTERIA)
        what = f"32 prokaryotes: genomes wrongly given a {name.strip('%')}"
        yield Figure(what, len(wrong), must=0, at_most=True, detail=f"{len(found)} are given one")

    scores = "select genome, coalesce(accession, protein) as protein, term, score "
    scores += "from go_predictions join proteins using (genome, protein)"
    before = warehouse.sql(scores).arrow()
    warehouse.load(
        "proteome", next(DATA.glob("genomes/releases/ecoli_uniprot_later*")), genome="ecoli", release="later"
    )
    warehouse.update()
    # A term that is not stored scores under 0.1, and is taken to have been just under.
    moved = "avg((abs(coalesce(old.score, 0.1) - coalesce(new.score, 0.1)) >= 0.1)::int), count(*)"
    joined = f"select {moved} from before as old full join ({scores}) as new using (genome, protein, term)"
    ((share, count),) = warehouse.sql(joined, before=before).rows()
    yield Figure(
        "Predictions that a release of E. coli moves by 0.1", 100 * share, "%", 0.5, None, True, f"of {count:,}"
    )


def bench_ligases(folder):
    warehouse = Warehouse(prokaryotes(folder))
    bacteria = [name for (name,) in warehouse.sql("select genome from genomes where domain = 'Bacteria'").rows()]
    warehouse.run("annotate", genomes="pyrococcus", learn_from=bacteria)
    pairs = warehouse.sql(
        "select lower(description), lower(inferred_product) from protein_summary "
        "where genome = 'pyrococcus' and description ilike '%yl-tRNA synthetase%' and inferred_product is not null"
    ).rows()
    named = [(own, ours) for own, ours in pairs if new_genomes.amino_acid_of(ours)]
    wrong = sum(new_genomes.amino_acid_of(own) != new_genomes.amino_acid_of(ours) for own, ours in named)
    detail = f"{len(named)} of {len(pairs)} are named for an amino acid"
    yield Figure("tRNA ligases of Pyrococcus that bacteria name for the wrong one", wrong, "", 0, None, True, detail)


def bench_identify(folder):
    path = prokaryotes(folder)
    famhouse(path, "run", "annotate", "--genomes", "mycoplasma")
    with (folder / "all.faa").open("w") as file:
        write_fasta(file, sequences(path))
    with (folder / "one.faa").open("w") as file:
        ((_, reca),) = sequences(path, where="genome = 'ecoli' and gene = 'recA'")
        write_fasta(file, [("unknown", reca[1:])])
    timed("makeblastdb", "-in", "all.faa", "-dbtype", "prot", cwd=folder)
    peer = timed(
        "blastp", "-query", "one.faa", "-db", "all.faa", "-num_threads", THREADS, "-outfmt", 6, cwd=folder, repeat=3
    )
    ours = famhouse(path, "identify", folder / "one.faa", repeat=3)
    detail = f"{ours.seconds:.2f} s; blastp {peer.seconds:.2f} s"
    what = "`identify`, one protein among 32 prokaryotes"
    yield Figure(what, ours.seconds / peer.seconds, "x the time", 3, None, True, detail)
    again = min(timeit.repeat(lambda: Warehouse(path).identify(folder / "one.faa").rows(), number=1, repeat=3))
    yield Figure(
        "The same in Python, after the imports", again / peer.seconds, "x the time", 3, None, True, f"{again:.2f} s"
    )
