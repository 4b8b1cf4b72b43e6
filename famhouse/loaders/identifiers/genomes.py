"""Matches the names that tables give genomes to the genomes, which are named after their files."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection

from famhouse.core.console import counted, log
from famhouse.core.sql import Sql
from famhouse.formats.proteomes.folders import without_endings
from famhouse.store.transaction import Transaction

_ASSEMBLY = re.compile(r"(?i)(?:^|_)(GC[AF]_(\d{9})(?:[._]\d+(?![^\W_]))?|(UP\d{9}))(?!\d)")


def _folded(name: str) -> str:
    """A name in lower case, less a file's endings and the X that R puts before a digit, with `_` for punctuation."""
    return re.sub(r"[\W_]+", "_", without_endings(re.sub(r"^X(?=\d)", "", name))).strip("_").lower()


def _assembly(name: str) -> str | None:
    return _folded(found[1]) if (found := _ASSEMBLY.search(name)) else None


def _assembly_number(name: str) -> str | None:
    return found[2] if (found := _ASSEMBLY.search(name)) else None


def _species(name: str) -> str:
    """`Homo_sapiens` of Ensembl's `Homo_sapiens.GRCh38.pep.all`."""
    return _folded(re.split(r"\.(?=[A-Za-z])", name)[0])


# How a name and a genome are each spelt to be compared, from the surest likeness down.
_Spelling = Callable[[str], str | None]
_RULES: list[tuple[_Spelling, _Spelling]] = [
    (str.lower, str.lower),
    (_folded, _folded),
    (_assembly, _assembly),
    (_assembly_number, _assembly_number),
    (_folded, _species),
]


def match_genomes(names: Collection[str], genomes: Collection[str]) -> dict[str, str]:
    """The genome of each name of one table that is no genome's own, if it fits just one and no other name fits that.

    What a surer rule finds, even in doubt, is out of the running for the rest.
    """
    left, free, matched = set(names) - set(genomes), set(genomes) - set(names), {}
    for of_name, of_genome in _RULES if genomes else ():
        asking, fitting = defaultdict(list), defaultdict(list)
        for name in left:
            asking[of_name(name)].append(name)
        for genome in genomes if left else ():
            fitting[of_genome(genome)].append(genome)
        for key in filter(None, asking.keys() & fitting.keys()):
            if len(asking[key]) == len(fitting[key]) == 1 and fitting[key][0] in free:
                matched[asking[key][0]] = fitting[key][0]
            left, free = left.difference(asking[key]), free.difference(fitting[key])
    return matched


def refresh_genome_aliases(changes: Transaction, sources: Collection[str]) -> None:
    """Match every source's names for genomes again, after a change to `sources`."""
    session, tables = changes.session, changes.manifest.tables
    naming = {"genome_facts", "presence_genomes", "species_trees", "mentions"}
    if changes.changed_tables().isdisjoint({"proteins", *naming}) or not any(
        map(tables.get, {"genome_aliases", *naming})
    ):
        return
    genomes = set(session.column("select distinct genome from store.proteins"))
    by_table: dict[tuple[bool, str], dict[str, str]] = defaultdict(dict)
    for is_description, table, name, source in session.rows(Sql.beside(__file__, "genome_names")):
        by_table[is_description, table][name] = source
    rows = []
    # A column of a matrix that fits no proteome is a genome itself, which a description may then fit.
    for (_, table), names in sorted(by_table.items()):
        matched = match_genomes(names, genomes)
        rows += [{"source": names[name], "name": name, "genome": genome} for name, genome in matched.items()]
        if table.startswith("presence:"):
            genomes |= names.keys() - matched.keys()
    if owners := changes.manifest.owners("genome_aliases") | {row["source"] for row in rows}:
        staged = (
            [changes.stage("genome_aliases", Sql("select unnest($rows, max_depth := 2)", rows=rows))] if rows else []
        )
        changes.revise("genome_aliases", owners, staged)
    strays = "select genome from store.genome_facts anti join store.described_genomes using (source) order by 1"
    is_relevant = any(source.startswith(("genomes:", "proteome:", "presence:")) for source in sources)
    if is_relevant and (unfit := session.column(strays)):
        listed = ", ".join(unfit[:20]) + (", ..." if len(unfit) > 20 else "")
        log.warning(f"No genome fits {counted(len(unfit), 'row')} of the genome tables, or several do: {listed}")
