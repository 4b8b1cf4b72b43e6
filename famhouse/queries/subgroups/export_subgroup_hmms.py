import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from famhouse.core.sql import Sql
from famhouse.queries.reports import Export
from famhouse.queries.subgroups.of_subgroups import OfSubgroups
from famhouse.store.session import Session

# The cutoffs come from at most so many members of each subgroup.
MAX_SCORED = 200


class ExportSubgroupHmms(OfSubgroups, Export):
    """Write a profile HMM of each subgroup, in HMMER's text format, with a description and cutoffs.

    The gathering threshold (`hmmsearch --cut_ga`) best parts the subgroup's members from the rest of the family.
    """

    dropouts: Annotated[bool, "Also write one for each group of dropouts."] = False

    def write(self, session: Session, path: Path) -> None:
        from famhouse.methods.alignment import model_of
        from famhouse.methods.subgroups.thresholds import set_cutoffs

        groups = Sql.beside(__file__, "model_rows", run=self.chosen_run(session), most=MAX_SCORED)
        found = {name: rest for name, *rest in session.rows(groups.using(grouped=self.grouped(session)))}
        # HMMER's names are one word, and must differ.
        names: dict[str, str] = {}
        for subgroup in sorted(found, key=lambda name: (bool(re.search(r"\s", name)), name)):
            word = re.sub(r"\s", "_", subgroup)
            names[subgroup] = next(each for n in range(len(found)) if (each := word + "_" * n) not in names.values())
        chosen, threads = self.chosen_subgroups(session, with_dropouts=self.dropouts), session.resources.threads
        with ThreadPoolExecutor(threads) as pool:
            hmms = list(pool.map(lambda subgroup: model_of(names[subgroup], found[subgroup][1]), chosen))
        scored = [(sequence, names[subgroup]) for subgroup, (*_, sequences) in found.items() for sequence in sequences]
        set_cutoffs(hmms, [sequence for sequence, _ in scored], [name for _, name in scored], threads)
        with path.open("wb") as file:
            for subgroup, hmm in zip(chosen, hmms, strict=True):
                hmm.description = " ".join(found[subgroup][0].split())
                hmm.write(file)
