from io import BytesIO
from pathlib import Path
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.lookup import current_run
from famhouse.queries.reports import Export
from famhouse.store.session import Session


class ExportHmms(Export):
    """Write the models that were built from a hierarchy, in HMMER's text format."""

    hierarchy: Annotated[str | None, "The hierarchy. Default: that of the latest library."] = None
    run: Annotated[str | None, "The family-library run. Default: that of the current families run."] = None

    def write(self, session: Session, path: Path) -> None:
        from pyhmmer.plan7 import HMMFile

        in_use = session.value(Sql.beside(__file__, "library_in_use", hierarchy=self.hierarchy))
        run = current_run(session, "family-library", self.run or in_use, self.hierarchy)
        built = "select hmm, superfamily from store.family_models where run = $run and hmm is not null order by name"
        if not (models := session.rows(built, run=run)):
            raise UsageError(f"{run} built no models: they were loaded from a file")
        with path.open("wb") as file:
            for data, superfamily in models:
                with HMMFile(BytesIO(data)) as stored:
                    hmm = next(stored)
                hmm.description = superfamily
                hmm.write(file)
