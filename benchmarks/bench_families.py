"""Families: the leave-one-out test on SCOP, and the scan against hmmsearch."""

import time
from collections import Counter, defaultdict
from unittest.mock import patch

import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from benchmarks.harness import DATA, THREADS, Figure, cached, copy_of, famhouse, speed_up, timed
from famhouse import Warehouse
from famhouse.analyses import Families
from famhouse.analyses.families import scan
from famhouse.analyses.families.scan import Scan
from famhouse.core.sql import Sql
from famhouse.methods.families.domains import find_domains
from famhouse.methods.families.hits import hmmer_hits

PROTEOMES = DATA / "genomes" / "prokaryotes"
METHODS = ["auto", "hybrid", "best-hit", "best-hmm"]
RUN = ("run", "families", "--hierarchy", "scop")
# By method: the must and the goal for top-1, and for the true positives at 1% error.
BOUNDS = {"auto": ((94.3, 95.8), (3950, 4140)), "hybrid": ((92.5, None), (None, None))}


def scop_library(folder, release="astral95"):
    """A private warehouse of an ASTRAL release as the hierarchy `scop`, with its library built and calibrated."""

    def make(path):
        famhouse(path, "load", "hierarchy", DATA / "scop" / f"{release}.fa.gz", "--name", "scop")
        famhouse(path, "run", "family-calibration", "--hierarchy", "scop")

    path = cached(f"library_{release}", make)
    # If the code has changed since the cache was filled, the rebuilding must not be timed as part of a scan.
    famhouse(path, "run", "family-calibration", "--hierarchy", "scop")
    return copy_of(path, folder)


def _tested(folder, release, methods, *, is_judged):
    summary = Warehouse(scop_library(folder, release)).evaluate("families", hierarchy="scop", methods=methods).df()
    for row in summary.itertuples():
        top_1, strict = BOUNDS.get(row.method, ((), ())) if is_judged else ((), ())
        yield Figure(f"`{row.method}`: top-1", 100 * row.top_1, "%", *top_1, detail=f"{row.queries:,} queries")
        yield Figure(f"`{row.method}`: true positives at 1% error", row.true_at_1_percent, "", *strict)
        if row.method == "auto":
            least, most = (70, 2) if is_judged else (None, None)
            yield Figure("`auto`: queries with a confidence of 0.99", 100 * row.confident, "%", least)
            what = "`auto`: wrong among such calls, with unseen families mixed in"
            yield Figure(what, 100 * row.confident_wrong, "%", most, at_most=True)


def bench_astral95(folder):
    yield from _tested(folder, "astral95", METHODS, is_judged=True)


def bench_scope206(folder):
    yield from _tested(folder, "astral40_2.06", METHODS, is_judged=False)


def bench_ecoli(folder):
    """Both sides start from a library that is built already."""
    base, fasta, hmms, table = scop_library(folder), folder / "ecoli.faa", folder / "scop.hmm", folder / "hits.tbl"
    with xopen(PROTEOMES / "ecoli.faa.gz") as file:
        fasta.write_text(file.read())
    famhouse(base, "load", "proteome", fasta)
    famhouse(base, "export", "hmms", "-o", hmms)
    shares = _cpu_by_stage(Warehouse(copy_of(base, folder)))
    options = ["--cpu", THREADS, "-Z", 1, "-E", 1e-5, "--noali", "-o", "/dev/null", "--tblout", table]
    theirs, ours = timed("hmmsearch", *options, hmms, fasta), famhouse(base, *RUN)
    yield speed_up("`run families` on E. coli", ours, theirs, "hmmsearch", must=2, goal=5)
    yield Figure("The same in CPU time", theirs.cpu / ours.cpu, "x as fast", detail=f"{ours.cpu:.1f} s")

    with Warehouse(base).session() as session:
        session.register("exhaustive", _exhaustive_domains(session, table))
        kept, total = session.rows(
            "select count(*) filter (exists ("
            "   from store.family_domains as ours where ours.digest = it.digest and ours.superfamily = it.superfamily"
            "   and 2 * (least(ours.stop, it.stop) - greatest(ours.start, it.start)) >= it.stop - it.start"
            ")), count(*) from exhaustive as it"
        )[0]
    detail = f"of {total:,}: the same superfamily over half of the domain"
    yield Figure("Domains kept, of those from hmmsearch's hits", 100 * kept / total, "%", must=98, detail=detail)
    what, detail = "The family step against the scan, in CPU time", f"{shares['family']:.2f} s"
    yield Figure(what, 100 * shares["family"] / shares["scan"], "%", must=10, at_most=True, detail=detail)


def _cpu_by_stage(warehouse):
    spent = Counter()

    def clocked(stage, function):
        def call(*arguments, **options):
            started = time.process_time()
            result = function(*arguments, **options)
            spent[stage] += time.process_time() - started
            return result

        return call

    with (
        patch.object(Scan, "domains", clocked("scan", Scan.domains)),
        patch.object(Families, "classified", clocked("family", Families.classified)),
    ):
        warehouse.run("families", hierarchy="scop")
    return spent


def _exhaustive_domains(session, table):
    """The domains that every pair reported by hmmsearch gives. Its table has no alignments, so they are made again."""
    rows = session.rows("select protein, digest, sequence from store.proteins join store.sequences using (digest)")
    proteins = {row[0]: row[1:] for row in rows}
    targets = defaultdict(dict)
    for line in table.read_text().splitlines():
        if not line.startswith("#"):
            protein, _, name = line.split()[:3]
            targets[name].update([proteins[protein]])
    models = [
        {"model": model, "hmm": hmm, "digests": list(targets[name]), "sequences": list(targets[name].values())}
        for name, model, hmm in session.rows("select distinct on (model) name, model, hmm from store.family_models")
        if name in targets
    ]
    hits = hmmer_hits(pa.Table.from_pylist(models)).filter(pc.field("start") > 0)
    library = session.arrow(Sql.beside(scan.__file__, "library", library="family-library-scop", loaded="scop"))
    return find_domains(library, dict(proteins.values()), hits, 1e-4)


def bench_prokaryotes(folder):
    path = scop_library(folder)
    famhouse(path, "load", "proteome", *sorted(PROTEOMES.iterdir()))
    cost = famhouse(path, *RUN)
    domains = Warehouse(path).sql("select count(*) from family_assignments").rows()[0][0]
    detail = f"{cost.seconds:.0f} s; {domains:,} domains"
    yield Figure(
        "`run families` on 32 prokaryotes: peak memory", cost.memory, "GB", must=4, at_most=True, detail=detail
    )

    def screened():
        return Warehouse(path).sql("select count(*) from store.screened_sequences").rows()[0][0]

    before = screened()
    famhouse(path, "load", "proteome", PROTEOMES / "ecoli.faa.gz", "--genome", "copy")
    again = famhouse(path, "update")
    what, detail = "Sequences scanned again for a copy of a genome", f"the update took {again.seconds:.1f} s"
    yield Figure(what, screened() - before, must=0, at_most=True, detail=detail)
