"""Which of GO's taxon constraints a genome breaks (Deegan and others, 2010)."""

from collections.abc import Collection, Iterable, Mapping

BACTERIA, ARCHAEA, EUKARYOTA, CELLULAR = "2", "2157", "2759", "131567"
DOMAINS = {"bac": BACTERIA, "arc": ARCHAEA, "euk": EUKARYOTA}


def broken(
    constraints: Iterable[tuple[str, str]],
    unions: Mapping[str, Collection[str]],
    lineage: Collection[str],
    is_whole: bool,
) -> list[str]:
    """Those of some (`only` or `never`, taxon) that rule out a genome, as `only 7742`.

    `lineage` has the taxa that it is known to lie in, and `unions` the members of GO's groups of taxa. Unless the
    lineage `is_whole`, a taxon that is not known is taken to be one of eukaryotes, as nearly all that GO names are.
    """

    def members(taxon: str) -> set[str]:
        return {each for member in unions[taxon] for each in members(member)} if taxon in unions else {taxon}

    def breaks(relation: str, taxon: str) -> bool:
        if not members(taxon).isdisjoint([*lineage, CELLULAR]):
            return relation == "never"
        could_be_inside = (
            not is_whole and (EUKARYOTA in lineage or not lineage) and members(taxon) - {BACTERIA, ARCHAEA}
        )
        return relation == "only" and bool(lineage) and not could_be_inside

    return sorted(f"{relation} {taxon}" for relation, taxon in constraints if breaks(relation, taxon))
