"""Names and terms that proteins got from their annotated homologues."""

from sqlalchemy import BigInteger, Boolean, Double, Text

from famhouse.schema.declare import column, key, table

table(
    "inferred_annotations",
    "What `run annotate` gave each genome's sequences.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
    key("digest", BigInteger, "The sequence."),
    key("kind", Text, "`product`, `gene`, `ec` or `ko`."),
    key("term", Text, "The name, symbol, number or identifier."),
    column("confidence", Double, "The probability that a curator would give the protein this."),
    column("source_genome", Text, "The genome or reference of the best hit that has it."),
    column("source_protein", Text, "That hit."),
    column("identity", Double, "Percent identity with it."),
    column("coverage", Double, "The share of the protein that is aligned with it, from 0 to 1."),
    column("is_general", Boolean, "Whether it is a family's name or a partial EC number, for lack of a surer one."),
)

table(
    "inferred_genomes",
    "What each genome's inferred annotations were computed from.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
    column("basis", Text, "A digest of its sequences, its sources and the run's options."),
)
