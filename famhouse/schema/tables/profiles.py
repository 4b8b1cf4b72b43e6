"""Phylogenetic profiles.

A profile is stored as one row, with a list entry for each genome in which there is a hit: a row per genome
would be twenty million for one focus against a thousand. The public views unnest the lists.
"""

from typing import Any

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Double, Float, Integer, SmallInteger, Text

from famhouse.schema.declare import column, key, table


def _focus() -> list[Column[Any]]:
    return [key("run", Text, "The run."), key("genome", Text, "The focus genome; empty in a run over clusters.")]


def _item() -> list[Column[Any]]:
    return [*_focus(), key("item", Integer, "The number of a distinct sequence or a cluster in its focus, from 0.")]


table(
    "profile_references",
    "The genomes against which each focus was profiled.",
    *_focus(),
    key("reference_genome", Text, "The genome in which relatives were looked for."),
    column("place", Integer, "Its number among those that were searched, by name and from 0; else null."),
    column("factor", Double, "The factor r that evens out the genome's distance from the focus; 1 is typical."),
    column("distance", Double, "-ln(mean score / mean self score) over the conserved proteins."),
)

table(
    "profile_items",
    "What was profiled: the distinct sequences of a focus genome, or clusters.",
    *_item(),
    column("digest", BigInteger, "The sequence; null for a cluster."),
    column("cluster", Text, "The cluster; null for a sequence."),
    column("profile_group", Text, "Names the set of genomes that have it, and so all that have the same profile."),
    column("present_in", Integer, "How many reference genomes have it; null if a cap on hits leaves that open."),
    column("is_conserved", Boolean, "Whether it is in the conserved set W*, from which the factors come."),
)

table(
    "profile_entries",
    "Each item's best hits, or a cluster's members, in the genomes where it has any.",
    *_item(),
    column("places", ARRAY(Integer), "The genomes, by their numbers in `profile_references`."),
    column("amounts", ARRAY(Float), "The bit scores of the hits, or the cluster's numbers of proteins."),
    column("certainties", ARRAY(SmallInteger), "How sure it is that each is an orthologue, from 0 to 100."),
    column("presence", ARRAY(Boolean), "Whether each counts as present."),
    column("subjects", ARRAY(BigInteger), "The digests of the hits; null for a cluster."),
    column("evalues", ARRAY(Double), "The E-values of the hits; null for a cluster."),
    row_group=2048,
)

table(
    "profile_partners",
    "The items whose profiles are most like each item's.",
    *_item(),
    column("partners", ARRAY(Integer), "Their numbers, best first."),
    column("scores", ARRAY(Float), "How alike the profiles are."),
)

table(
    "trait_scores",
    "How well each item follows each yes/no trait.",
    *_focus(),
    key("trait", Text, "The trait."),
    key("item", Integer, "The item's number in its focus."),
    column("score", Double, "How well it follows the trait, allowing for shared ancestry. 0 is not at all."),
    column("least_copies", Integer, "How many copies count as having it: 1, unless a cluster's extra copy fits best."),
    column("positives_with", Integer, "How many genomes with the trait have it. The focus is not counted."),
    column("positives", Integer, "How many genomes have the trait."),
    column("negatives_with", Integer, "How many genomes without the trait have it."),
    column("negatives", Integer, "How many genomes lack the trait."),
    column("p_value", Double, "The chance of so strong a positive association, allowing for shared ancestry."),
    column("q_value", Double, "The false-discovery rate at which it is significant (Benjamini-Hochberg, Tarone)."),
)

table(
    "remote_hits",
    "The entries that a search with the item's profile found, and the hit set lacks.",
    *_item(),
    key("place", Integer, "The genome, by its number in `profile_references`."),
)

table(
    "species_trees",
    "The nodes of the trees of genomes that were loaded.",
    key("source", Text, "The source, whose name is the tree's."),
    key("node", Integer, "The node's number in pre-order. The root is 0."),
    column("parent", Integer, "The node above it; null for the root."),
    column("name", Text, "At a tip, the genome as the file names it."),
    column("length", Double, "The length of the branch above it, if the file gives one."),
)
