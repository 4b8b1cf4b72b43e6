from typing import TYPE_CHECKING

from famhouse.analyses.common.upstream import runs_that_wrote
from famhouse.analyses.families.uses_hierarchy import UsesLibrary
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.errors import DataError
from famhouse.store.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


MIN_MEMBER_LENGTH, MAX_MEMBER_LENGTH = 10, 4_000
# A superfamily keeps this many members, or one for each node if that is more, up to the limit.
MAX_REFERENCES, REFERENCE_LIMIT = 1_024, 5_000


class FamilyLibrary(UsesLibrary):
    """Build a hierarchy's profile HMMs. `run families` does this when it must."""

    is_internal = True
    analysis = "family-library"
    version = 2
    outputs = ("family_models", "family_references", "family_alignments", "family_profiles", "family_homologues")

    def upstream(self, session: Session) -> list[Step | str]:
        return runs_that_wrote(session, self.hierarchy)

    def inputs(self) -> dict[str, Sql]:
        # Their files' checksums stand for the models, which take seconds to read.
        models = (
            "select model, seed, checksums from store.hmms join store.sources using (source) where library = $library"
        )
        inputs = {"the loaded models": Sql(models, library=self.hmms or self.hierarchy)}
        if self.enrich_from:
            inputs["the sequences that enrich it"] = self.reference()
        return inputs if self.hmms else inputs | {"the hierarchy": self.members()}

    def reference(self) -> Sql:
        return Sql(
            "select distinct digest, length from store.proteins where genome in (select unnest($names::varchar[]))",
            names=self.enrich_from,
        )

    def members(self) -> Sql:
        return Sql.beside(__file__, "members", hierarchy=self.hierarchy, depth=self.superfamily_depth)

    def compute(self, work: Work) -> None:
        from importlib.metadata import version

        import numpy as np

        from famhouse.analyses.families.enrich import enriched
        from famhouse.analyses.families.pieces import in_shards
        from famhouse.methods.families.models import MAX_SEEDS, PARTS, build_superfamilies, describe_loaded

        work.programs["pyhmmer"] = version("pyhmmer")
        if self.hmms:
            models = "select model as name, hmm from store.hmms where library = $library order by model"
            rows = work.session.arrow(models, library=self.hmms)
            built = in_shards(work, "Reading models", describe_loaded, rows, [3e-4] * len(rows))
        else:
            rows = self.references(work.session)
            sizes, residues = rows["size"].to_numpy(), rows["residues"].to_numpy()
            seconds = np.minimum(sizes, MAX_SEEDS) * residues / sizes * 6e-5 + residues**2.0 * 2e-10
            if self.enrich_from:
                rows = enriched(work, rows, self.reference())
            built = in_shards(work, "Building models", build_superfamilies, rows, seconds)
        for part in PARTS:
            work.write(
                f"family_{part}", built.within(f'select superfamily, "{part}".* from {{}} where "{part}" is not null')
            )

    def references(self, session: Session) -> "pa.Table":
        """A row per superfamily, with the members that are chosen to stand for it."""
        session.keep("members", self.members())
        bounds = {"min_length": MIN_MEMBER_LENGTH, "max_length": MAX_MEMBER_LENGTH}
        lengths = f"{MIN_MEMBER_LENGTH} to {MAX_MEMBER_LENGTH:,} residues"
        rows = session.arrow(
            Sql.beside(__file__, "references"), hierarchy=self.hierarchy, max_size=MAX_REFERENCES, **bounds
        )
        if not len(rows):
            raise DataError(
                f"no member of {self.hierarchy} lies in a superfamily and has a sequence of {lengths}. Load the "
                "hierarchy with its sequences or with --alignment, or say which nodes are superfamilies with "
                "--superfamily-depth."
            )
        odd = "select count(*) from members where length(replace(row, '-', '')) not between $min_length and $max_length"
        if skipped := session.value(odd, **bounds):
            log.warning(f"Skipping {counted(skipped, 'member')} of {self.hierarchy}: a member must have {lengths}")
        if (sizes := rows["size"].to_numpy()).max() > REFERENCE_LIMIT:
            raise DataError(
                f"{rows['superfamily'][int(sizes.argmax())]} has {sizes.max():,} nodes or seeds, and the limit for a "
                f"superfamily is {REFERENCE_LIMIT:,}: choose deeper nodes with --superfamily-depth"
            )
        log.info(f"Building models for {counted(len(rows), 'superfamily', 'superfamilies')} of {self.hierarchy}")
        return rows

    def summary(self, run: str) -> Sql:
        return Sql(
            "select count(distinct superfamily) as superfamilies, count(*) as models, "
            '(select count(*) from store.family_references where run = $run) as "references" '
            "from store.family_models where run = $run",
            run=run,
        )
