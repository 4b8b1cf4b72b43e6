from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from uuid import uuid4

from famhouse.analyses.runner.shards import digest_of
from famhouse.analyses.runner.step import Step
from famhouse.analyses.runner.work import Work
from famhouse.analyses.subgroups.run_subgroups import Subgroups
from famhouse.core.sql import Sql
from famhouse.errors import DataError, UsageError, unknown
from famhouse.lookup import current_run
from famhouse.store.session import Session


class EvaluateSubgroups(Step):
    """Compare subgroups with known functions: ARI, purity, V-measure, and each subgroup's members by function."""

    labels: Annotated[Path | None, "A table of member and label."] = None
    column: Annotated[str | None, "Its column of labels. Default: label, function, path, or the first other."] = None
    label_set: Annotated[str | None, "Instead of --labels, a table from `load labels`."] = None
    run: Annotated[str | None, "The subgroups run. Default: the current one."] = None
    alignment: Annotated[str | None, "Instead of --run, the alignment whose subgroups to judge."] = None
    method: Annotated[Literal["auto", "automata"] | None, "With --alignment, the method. Default: the current."] = None

    analysis = "evaluate-subgroups"
    outputs = ("subgroup_labels", "subgroup_scores")
    target_fields = ("run", "alignment", "label_set")

    def loads(self) -> tuple[Self, list[tuple[str, dict[str, Any]]]]:
        from famhouse.formats.files import InputFile

        if (self.labels is None) == (self.label_set is None):
            raise UsageError("name one table of labels: --labels FILE or --label-set NAME")
        if (self.run and self.alignment) or (self.method and not self.alignment) or self.genomes:
            raise UsageError("choose the subgroups with --run, or with --alignment and perhaps --method")
        if self.labels is None:
            return self, []
        # Named by content, since many families' tables are called `labels.tsv`. A pipe can be read only once.
        content = self.labels.read_bytes() if self.labels.is_file() else uuid4().bytes
        name = f"{InputFile(self.labels, self.labels.name).stem}-{digest_of(content, self.column)[:6]}".lstrip("-")
        load = {"files": [self.labels], "name": name, "column": self.column}
        return replace(self, labels=None, column=None, label_set=name), [("labels", load)]

    def bind(self, session: Session) -> Self:
        known = session.column("select name from store.sources where kind = 'labels'")
        if self.label_set not in known:
            raise unknown("label set", str(self.label_set), known, "Use `famhouse load labels`.")
        targets = session.column("select target from store.runs where analysis = 'subgroups'")
        if self.alignment and (self.method or self.alignment not in targets):
            return replace(self, method=self.method or "auto")
        return replace(self, run=current_run(session, "subgroups", self.run, self.alignment))

    def upstream(self, session: Session) -> "list[Step | str]":
        return [self.run or self._subgroups()]

    def _subgroups(self) -> Subgroups:
        return Subgroups(alignment=self.alignment, method=self.method or "auto", seed=self.seed)

    def inputs(self) -> dict[str, Sql]:
        run = self.run or self._subgroups().default_name
        labels = "select member, label from store.member_labels where source = 'labels:' || $label_set"
        names = Sql("select subgroup, min(member) from store.subgroups where run = $run group by 1", run=run)
        return {"the labels": Sql(labels, label_set=self.label_set), "the subgroups' names": names}

    def compute(self, work: Work) -> None:
        from famhouse.formats.labels import labels_of

        session, (run,) = work.session, work.upstream
        labels = dict(session.rows(self.inputs()["the labels"]))
        members = session.column("select member from subgroups where run = $run order by member", run=run)
        if not any(matched := labels_of(members, labels)):
            raise DataError(
                f"no member of {run}, such as {members[0]!r}, has a label: the table names {min(labels)!r} and "
                "so on. If it is for another family, choose that with --run or --alignment"
            )
        labelled = {"member": members, "label": matched}
        counts = Sql.beside(__file__, "label_counts", run=run).using(labelled=labelled)
        work.write("subgroup_labels", counts)
        work.write(
            "subgroup_scores", Sql.beside(__file__, "agreement", run=run).using(counts=counts, labelled=labelled)
        )

    def summary(self, run: str) -> Sql:
        return Sql.beside(__file__, "evaluation", run=run)
