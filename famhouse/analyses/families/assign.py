"""Finds and classifies the domains of the sequences that a run has not yet covered, a batch at a time."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from famhouse.analyses.families.calibration import Calibration
from famhouse.analyses.families.classify import classify
from famhouse.analyses.families.domains import Rules, residues_of
from famhouse.analyses.families.hits import Hit, Model
from famhouse.analyses.families.pieces import in_shards
from famhouse.analyses.families.scan import Scan
from famhouse.analyses.runner.step import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.sql import Sql
from famhouse.store.session import Session

if TYPE_CHECKING:
    from famhouse.analyses.families.run_families import Families

# A batch's hits and domains are in memory together: about 50 bytes for each of its residues.
BATCH_RESIDUES = 12_000_000

DOMAINS = pa.schema(
    {
        "digest": pa.int64(),
        **dict.fromkeys(["start", "stop"], pa.int32()),
        **dict.fromkeys(["segments", "superfamily", "model", "residues"], pa.string()),
        **dict.fromkeys(["evalue", "bitscore"], pa.float64()),
        "alignments": pa.list_(pa.list_(pa.string())),
    }
)


def assign(work: Work, step: "Families") -> None:
    """Write a families run's tables."""
    session = work.session
    above = "select fingerprint from store.runs where run in (select unnest($runs::varchar[])) order by analysis"
    basis = digest_of(step.version, step.evalue, session.column(above, runs=work.upstream))
    session.keep("wanted", step.scope().within("select distinct digest, length from {}"))
    if skipped := session.value("select count(*) from wanted where length > $n", n=MAX_LENGTH):
        log.warning(f"Skipping {counted(skipped, 'sequence')} of over {MAX_LENGTH:,} residues")
    residues = min(BATCH_RESIDUES, session.resources.memory // 200)
    names = {"run": work.run, "basis": basis, "longest": MAX_LENGTH, "residues": residues}
    session.keep("batches", Sql.beside(__file__, "batches"), **names)
    kept = "select * from store.family_domains semi join (from batches where batch is null) using (digest)"
    work.write("family_domains", Sql(f"{kept} where run = $run", run=work.run))
    work.write("family_sequences", Sql("select digest, $basis as basis from batches", basis=basis))
    work.write_genomes()
    work.programs["pyhmmer"] = version("pyhmmer")

    scan = Scan(work, work.upstream[0], step.hmms or str(step.hierarchy))
    for batch in session.column("select distinct batch from batches where batch is not null order by batch"):
        sequences = (
            "select digest, sequence from store.sequences semi join (from batches where batch = $b) using (digest)"
        )
        session.keep("batch", sequences, b=batch)
        hits = scan.hits(with_rivals=step.method == "hybrid")
        session.register("found", pa.Table.from_pylist(list(find_domains(session, hits, step.evalue)), DOMAINS))
        if step.hmms:
            work.write("family_domains", Sql("select *, model as family, evalue as family_evalue from found"))
        else:
            session.keep("calls", classify_found(work, step))
            work.write("family_domains", Sql.beside(__file__, "classified"))


def find_domains(session: Session, hits: Sql, cutoff: float) -> Iterator[dict[str, Any]]:
    """The domains among some rows of `model_hits`, for the temporary tables `batch` and `library`."""
    described = session.rows(
        "select name, superfamily, family, length, tau, slope, profile, sequence_cutoff, domain_cutoff, "
        "count(*) over (partition by superfamily) from library"
    )
    models = {row[0]: Model(*row) for row in described}
    rules = Rules(cutoff, len(models), len({model.superfamily for model in models.values()} - {None}))
    sequences = dict(session.rows("select digest, sequence from batch"))
    rows = session.rows(hits.within(Sql.beside(__file__, "named_hits").text))
    for digest, its_rows in groupby(rows, key=lambda row: row[0]):
        sequence = sequences[digest]
        domains = rules.domains([Hit(models[name], *rest) for _, name, *rest in its_rows])
        for domain in domains:
            hit = domain.hit
            yield {
                "digest": digest,
                "start": hit.start,
                "stop": hit.stop,
                "segments": ",".join(f"{start}-{stop}" for start, stop in hit.segments),
                "superfamily": hit.model.superfamily,
                "model": hit.model.name,
                "evalue": rules.evalue(domain),
                "bitscore": hit.bits,
                "residues": residues_of(domain, domains, sequence),
                "alignments": [
                    [each.model.name, each.whole_path, each.residues] for each in filter(None, [hit, domain.rival])
                ],
            }


def classify_found(work: Work, step: "Families") -> Sql:
    """The calls on the domains in the temporary table `found`."""
    session, (library, calibration) = work.session, work.upstream
    learned = session.rows("select parameter, numbers from store.family_calibrations where run = $r", r=calibration)
    session.keep("wanted_models", "select distinct unnest(alignments)[1] as name from found")
    superfamilies = Sql.beside(
        __file__, "superfamilies", library=library, loaded=None, with_models=step.method == "hybrid"
    )
    rows = session.arrow(superfamilies.within(Sql.beside(__file__, "with_domains").text))
    weights = Calibration(**{name: np.array(numbers) for name, numbers in sorted(learned)})
    seconds = 5e-4 + rows["cells"].to_numpy() * 1e-10
    return in_shards(work, "Classifying", partial(classify, step.method, step.weighting, weights), rows, seconds)
