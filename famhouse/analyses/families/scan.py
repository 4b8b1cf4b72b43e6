"""Scans sequences with a library, computing only the scores that the warehouse does not hold.

Both stages store their results by sequence and model. Which pairs go from the screen to HMMER depends on the
rest of the library, so that choice is made afresh each time: an updated result is exactly a fresh one.
"""

from importlib.metadata import version

import pyarrow as pa
import pyarrow.compute as pc

from famhouse.analyses.families.pieces import in_shards
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.methods.families.domains import find_domains
from famhouse.methods.families.hits import hmmer_hits
from famhouse.methods.families.screen import screen

# Raise this when either stage gives other scores.
SCAN = "scan:3"


class Scan:
    """One run's scan with the models of a `family-library` run. `loaded` names those in `store.hmms`.

    `cutoff` is the largest E-value. `with_rivals` also gives each domain the best model that another family seeded.
    """

    def __init__(self, work: Work, library: str, loaded: str, cutoff: float, *, with_rivals: bool) -> None:
        self.work, self.session, self.cutoff, self.with_rivals = work, work.session, cutoff, with_rivals
        work.programs["pyhmmer"] = version("pyhmmer")
        self.names = {"scan": SCAN, "library": library, "loaded": loaded}
        self.session.keep("library", Sql.beside(__file__, "library"), **self.names)
        self.is_enriched = bool(self.session.rows("from store.family_profiles where run = $run limit 1", run=library))
        self.models = self.session.arrays("select distinct model from library order by model")["model"]
        self.model_set = digest_of(self.models.tobytes())
        stored = "select count(*) from store.model_sets where scan = $scan and model_set = $set"
        if not self.session.value(stored, scan=SCAN, set=self.model_set):
            work.extend("model_sets", {"model_set": [self.model_set] * len(self.models), "model": self.models}, SCAN)

    def domains(self, sequences: Sql) -> pa.Table:
        """The domains of some sequences."""
        self.session.keep("batch", sequences.within("select digest, sequence from {}"))
        self._gather("screen_hits", self._screen())
        self.session.keep("chosen_pairs", Sql.beside(__file__, "chosen_pairs"), with_rivals=self.with_rivals)
        rows = self.session.arrow(Sql.beside(__file__, "unaligned_pairs"), **self.names)
        seconds = 2e-4 + rows["cells"].to_numpy() * 8e-9
        self._gather("model_hits", [in_shards(self.work, "Aligning", hmmer_hits, rows, seconds)] if len(rows) else [])
        hits = self.session.arrow(Sql.beside(__file__, "supported_hits"))
        library, residues = self.session.arrow("from library"), dict(self.session.rows("from batch"))
        return find_domains(library, residues, hits, self.cutoff, is_enriched=self.is_enriched)

    def _screen(self) -> list[Sql]:
        """Screen each group of sequences that has met the same models against the rest."""
        self.session.keep("histories", Sql.beside(__file__, "histories"), scan=SCAN)
        results = []
        for history in self.session.column("select distinct model_sets from histories order by 1"):
            models = self.session.arrow(Sql.beside(__file__, "unmet_models"), scan=SCAN, model_sets=history)
            if not len(models):
                continue
            cohort = "select digest, sequence from batch join histories using (digest) where model_sets = $history"
            sequences = self.session.arrow(f"{cohort} order by digest", history=history)
            log.info(f"Scanning {counted(len(sequences), 'sequence')} with {counted(len(models), 'model')}")
            residues = pc.sum(pc.binary_length(sequences["sequence"])).as_py()
            seconds = models["length"].to_numpy() * (4e-7 + residues * 1.5e-12)
            results.append(in_shards(self.work, "Screening", screen, models, seconds, sequences, per_worker=1))
            covered = {"model_set": [self.model_set] * len(sequences), "digest": sequences["digest"]}
            self.work.extend("screened_sequences", covered, SCAN)
        return results

    def _gather(self, table: str, new: list[Sql]) -> None:
        """Store new rows of a table, and hold them with the batch's old ones as `batch_TABLE`."""
        old = f"select * exclude (scan) from store.{table} semi join batch using (digest) where scan = $scan"
        self.session.keep(f"batch_{table}", old, scan=SCAN)
        for rows in new:
            self.work.extend(table, rows, SCAN)
            self.session.execute(rows.within(f"insert into batch_{table} by name from {{}}"))
