"""The analyses of a build, in order: the steps that the loaded data allows for each, and what it found in a line."""

from collections.abc import Callable
from dataclasses import dataclass

from famhouse import analyses
from famhouse.analyses.runner.step import Step
from famhouse.core.console import counted, some
from famhouse.core.options import build
from famhouse.core.sql import Sql
from famhouse.lookup import NO, YES, current_run, libraries
from famhouse.store.session import Session

# Above so many distinct sequences, a search of all against all takes over half an hour on two cores.
MAX_ALL_AGAINST_ALL = 500_000
# The bootstrap holds 512 bytes for each pair of genomes.
MAX_BOOTSTRAPPED = 2000
SHOWN_TRAITS = 3
OWN_PROTEINS = "store.proteins where not is_reference"
_UNSCORED = """
    select trait from traits where trait not in (select trait from store.trait_scores where run = $run)
    group by trait having count(distinct lower(value)) > 1 order by trait
"""
_COVERED = """
    select count(*), count(distinct genome)
    from store.proteins semi join (from store.coverage where run = $run) using (genome)
"""


class Lacking(Exception):
    """A stage needs data that is not loaded. The message says how to get it."""


@dataclass(frozen=True)
class Stage:
    """`steps` may raise `Lacking`. `found` sums up one of their runs, or is empty."""

    title: str
    steps: Callable[[Session], list[Step]]
    found: Callable[[Session, str], str]


def _genomes(session: Session) -> int:
    return int(session.value(f"select count(distinct genome) from {OWN_PROTEINS}"))


def _share(session: Session, results: str, run: str) -> str:
    """How many proteins are among the rows of a view, of those of the genomes that the run covered."""
    having = f"select count(*) from (select distinct genome, protein from {results} and run = $run)"
    count, ((total, genomes),) = session.value(having, run=run), session.rows(_COVERED, run=run)
    of_some = f" of {counted(genomes, 'genome')}" * (genomes < _genomes(session))
    return f"{counted(count, 'protein')} ({count / total:.0%}{of_some})"


def _orthogroups_found(session: Session, run: str) -> str:
    ((groups, core, _, singletons, _),) = session.rows(analyses.Orthogroups().summary(run))
    in_all = f"{core:,} in every genome, and " * (_genomes(session) > 1)
    return f"{groups:,}: {in_all}{singletons:,} of one gene"


def _species_tree(session: Session) -> list[Step]:
    if _genomes(session) < 3:
        raise Lacking("add genomes: it needs three")
    return [analyses.SpeciesTree() if _genomes(session) <= MAX_BOOTSTRAPPED else analyses.SpeciesTree(bootstrap=0)]


def _tree_found(session: Session, run: str) -> str:
    ((genomes, branches, supported),) = session.rows(analyses.SpeciesTree().summary(run))
    support = f"; {supported:,} of {counted(branches, 'branch', 'branches')} have 95% support"
    return f"{genomes:,} genomes{support if genomes <= MAX_BOOTSTRAPPED else ''}"


def _domains(session: Session) -> list[Step]:
    if not (found := libraries(session)):
        raise Lacking("`famhouse fetch pfam`")
    return [build(analyses.Families, {option: name}) for name, option in found.items()]


def _domains_found(session: Session, run: str) -> str:
    library = session.value("select target from runs where run = $run", run=run)
    return f"{_share(session, 'family_assignments where true', run)} have a domain of the library {library}"


def _traits(session: Session) -> list[Step]:
    """Orthogroups against every trait. Across species, one genome's own proteins too, which is the more sensitive."""
    if not session.rows("from traits limit 1"):
        raise Lacking("add `--traits FILE`, a table with a row for each genome and a column for each trait")
    if not session.rows("select trait from traits group by trait having count(distinct lower(value)) > 1"):
        raise Lacking("add genomes that differ in a trait")
    steps: list[Step] = [analyses.Profiles(clusters=current_run(session, "clusters"))]
    focus = session.value(Sql.beside(__file__, "focus"), yes=YES, no=NO)
    return [*steps, analyses.Profiles(focus=[focus])] if focus else steps


def _traits_found(session: Session, run: str) -> str:
    rows = session.rows(Sql.beside(__file__, "followers"), run=run)
    lines = []
    for trait, genome, count, best in rows[:SHOWN_TRAITS]:
        what = f"{counted(count, 'protein')} of {genome}" if genome else counted(count, "orthogroup")
        led_by = f", led by {', '.join(dict.fromkeys(best[:count]))}" * bool(count)
        lines.append(f"{trait}: {what} {'follows' if count == 1 else 'follow'} it at q <= 0.05{led_by}")
    if rows[SHOWN_TRAITS:]:
        lines.append(f"and {counted(len(rows) - SHOWN_TRAITS, 'other trait')}")
    if not any(genome for _, genome, *_ in rows) and (others := session.column(_UNSCORED, run=run)):
        lines.append(f"{some(others, 'trait')}: not of yes and no, so ask `famhouse query trait`")
    return "\n".join(lines)


def _names(session: Session) -> list[Step]:
    """From references, and from the other genomes while those are few enough to search against each other."""
    named = session.rows(
        "select genome, is_reference, avg((not is_uncharacterised)::int) from store.described_proteins group by all"
    )
    references = sorted(genome for genome, is_reference, share in named if is_reference and share)
    is_small = session.value(f"select count(distinct digest) from {OWN_PROTEINS}") <= MAX_ALL_AGAINST_ALL
    if references:
        return [analyses.Annotate(learn_from=() if is_small else references)]
    if session.rows("from runs where analysis = 'annotate' and json_array_length(parameters, 'genomes') = 0"):
        return [analyses.Annotate()]
    # A gene caller's output beside an annotated genome.
    unnamed = sorted(genome for genome, is_reference, share in named if share < 0.1 and not is_reference)
    if is_small and unnamed and any(share > 0.5 for *_, share in named):
        return [analyses.Annotate(genomes=unnamed)]
    raise Lacking("`famhouse fetch swissprot`")


def _names_found(session: Session, run: str) -> str:
    named, ec = (_share(session, f"inferred_annotations where kind = '{kind}'", run) for kind in ("product", "ec"))
    return f"{named} got a name from a homologue" + f", and {ec} an EC number" * (not ec.startswith("0 "))


def _go(session: Session) -> list[Step]:
    if not session.rows("from terms where aspect in ('MF', 'BP', 'CC') limit 1"):
        has_reference = session.rows("from store.sources where kind = 'uniprot'")
        raise Lacking(f"`famhouse fetch {'go' if has_reference else 'swissprot go'}`")
    if not session.rows(analyses.Go().known().within("from {} limit 1")):
        raise Lacking("`famhouse fetch swissprot`")
    return [analyses.Go()]


def _go_found(session: Session, run: str) -> str:
    return f"{_share(session, 'go_predictions where score >= 0.5', run)} got a term that scores 0.5 or more"


# GO is last, since it draws on the domains and the profiles.
STAGES = [
    Stage("Orthogroups", lambda _: [analyses.Orthogroups()], _orthogroups_found),
    Stage("Species tree", _species_tree, _tree_found),
    Stage("Traits", _traits, _traits_found),
    Stage("Names", _names, _names_found),
    Stage("Domains", _domains, _domains_found),
    Stage("GO terms", _go, _go_found),
]
