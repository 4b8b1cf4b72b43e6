"""What `run discover` finds besides alignments, hierarchies and their scores."""

from sqlalchemy import Double, Text

from famhouse.schema.declare import column, key, table

table(
    "subfamilies",
    "The supported subfamilies of clusters or superfamilies.",
    key("run", Text, "The run."),
    key("subfamily", Text, "The subfamily's identifier, which stays the same across updates."),
    column("parent", Text, "The cluster or superfamily that it is part of."),
    column("alignment", Text, "The name of the parent's alignment, and of the hierarchy over that."),
    column("representative", Text, "The member that scores best against the subfamily's HMM."),
    column("shuffled_llr", Double, "Its highest LLR when the alignment's columns are shuffled."),
)

table(
    "discover_groups",
    "The groups that a run of `discover` looked at, split or not. An update redoes only those that changed.",
    key("run", Text, "The run."),
    key("parent", Text, "The cluster or superfamily."),
    column("fingerprint", Text, "A digest of its members, their genomes and phyla, and the run's settings."),
)
