from functools import partial
from typing import TYPE_CHECKING, Annotated, Self

from famhouse.analyses.families.run_family_alignments import FamilyAlignments
from famhouse.analyses.families.run_family_calibration import FamilyCalibration
from famhouse.analyses.families.run_family_library import FamilyLibrary
from famhouse.analyses.families.uses_hierarchy import Method, UsesLibrary, Weighting
from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.limits import MAX_LENGTH
from famhouse.core.options import Between
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import require_any_genome
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

    from famhouse.analyses.families.scan import Scan


# A batch's hits and domains are in memory together: about 50 bytes for each of its residues.
BATCH_RESIDUES = 12_000_000


class Families(UsesLibrary):
    """Find the domains of the genomes' proteins, and give each its superfamily and family, with a confidence."""

    method: Method = "auto"
    weighting: Weighting = 0.0
    evalue: Annotated[float, "The largest superfamily E-value to report.", Between(0, 0.01)] = 1e-4

    analysis = "families"
    version = 4
    outputs = ("family_domains", "family_spans", "family_sequences")

    def bind(self, session: Session) -> Self:
        require_any_genome(session)
        if self.hmms and (self.method != "auto" or self.weighting):
            raise UsageError("a plain library has no members to compare with: leave out --method and --weighting")
        if self.weighting and self.method != "hybrid":
            raise UsageError("--weighting goes with --method hybrid")
        return super().bind(session)

    def upstream(self, session: Session) -> list[Step | str]:
        library = FamilyLibrary(hmms=self.hmms, **self.hierarchy_options)
        if self.hmms:
            return [library]
        calibration = FamilyCalibration(method=self.method, weighting=self.weighting, **self.hierarchy_options)
        return [
            library,
            calibration,
            *([FamilyAlignments(**self.hierarchy_options)] if self.method == "hybrid" else []),
        ]

    def inputs(self) -> dict[str, Sql]:
        clans = Sql("select model, clan, is_once from store.hmm_clans where library = $library", library=self.hmms)
        return self.scope_inputs() | ({"the library's clans": clans} if self.hmms else {})

    def compute(self, work: Work) -> None:
        """Scan, a batch at a time, the sequences that the run has not yet covered."""
        session = work.session
        above = "select fingerprint from store.runs where run in (select unnest($runs::varchar[])) order by analysis"
        clans = session.rows("select model, clan from store.hmm_clans where library = $name order by 1", name=self.hmms)
        basis = digest_of(self.version, self.evalue, session.column(above, runs=work.upstream), clans)
        wanted = self.scope().within("select distinct digest, length from {}")
        if skipped := session.value(wanted.within("select count(*) from {} where length > $n"), n=MAX_LENGTH):
            log.warning(f"Skipping {counted(skipped, 'sequence')} of over {MAX_LENGTH:,} residues")
        residues = min(BATCH_RESIDUES, session.resources.memory // 200)
        names = {"run": work.run, "basis": basis, "max_length": MAX_LENGTH, "residues": residues}
        session.keep("batches", Sql.beside(__file__, "batches", **names).using(wanted=wanted))
        for table in ("family_domains", "family_spans"):
            kept = f"from store.{table} semi join (from batches where batch is null) using (digest) where run = $run"
            work.write(table, Sql(kept, run=work.run))
        work.write("family_sequences", Sql("select digest, $basis as basis from batches", basis=basis))

        scan = self.scan(work)
        for batch in session.column("select distinct batch from batches where batch is not null order by batch"):
            sequences = Sql("from store.sequences join batches using (digest) where batch = $batch", batch=batch)
            found = scan.domains(sequences)
            work.write("family_spans", found)
            work.write("family_domains", self.classified(work, found))

    def examine(self, work: Work, sequences: Sql, hits: Sql) -> Sql:
        called = self.classified(work, self.scan(work).domains(sequences))
        return Sql.beside(__file__, "described", run=work.run).using(called=called)

    def scan(self, work: Work) -> "Scan":
        from famhouse.analyses.families.scan import Scan

        loaded = self.hmms or str(self.hierarchy)
        return Scan(work, work.upstream[0], loaded, self.evalue, with_rivals=self.method == "hybrid")

    def classified(self, work: Work, found: "pa.Table") -> Sql:
        """Some domains, with their families."""
        if self.hmms:
            return Sql("select *, model as family, evalue as family_evalue from found").using(found=found)

        import numpy as np

        from famhouse.analyses.families.pieces import in_shards
        from famhouse.methods.families.calibration import Calibration
        from famhouse.methods.families.classify import classify

        session, library = work.session, work.upstream[0]
        fitted = session.rows(
            "select parameter, numbers from store.family_calibrations where run in $runs", runs=work.upstream
        )
        calibration = Calibration(**{name: np.array(numbers) for name, numbers in sorted(fitted)})
        superfamilies = Sql.beside(
            __file__,
            "superfamilies",
            library=library,
            runs=work.upstream,
            loaded=None,
            with_models=self.method == "hybrid",
            with_homologues=False,
        ).using(wanted_models=Sql("select distinct unnest(alignments)[1] as name from found"))
        rows = session.arrow(Sql.beside(__file__, "with_domains").using(found=found, superfamilies=superfamilies))
        seconds = 5e-4 + rows["cells"].to_numpy() * 1e-10
        calls = in_shards(
            work, "Classifying", partial(classify, self.method, self.weighting, calibration), rows, seconds
        )
        return Sql(
            "select *, evalue as superfamily_evalue, lineage[-1] as family, confidences[-1] as confidence "
            "from found join calls using (digest, start, model)"
        ).using(found=found, calls=calls)

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "summary", run=run)
