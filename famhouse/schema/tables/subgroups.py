"""Subgroups of protein families, the labels that they are judged by, and how well they fit those."""

from sqlalchemy import Boolean, Double, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "subgroups",
    "The subgroup of each member of a family.",
    key("run", Text, "The run."),
    column("alignment", Text, "The alignment. It has the run's name if the run aligned the sequences."),
    key("member", Text, "The row's name."),
    column("subgroup", Text, "Its identifier, or the name that `rename` gave. It stays the same across updates."),
    column(
        "is_dropout",
        Boolean,
        "Whether it branched off above the Automata's cut, or with `auto` has no subgroup but its own sequence.",
    ),
    column("is_representative", Boolean, "Whether it scores best of its subgroup against the subgroup's HMM."),
)

table(
    "subgroup_levels",
    "The curves of Subgrouping Automata, by level of the tree.",
    key("run", Text, "The run."),
    column("alignment", Text, "The alignment."),
    key("level", Integer, "The depth in the tree; 1 at the root."),
    column("subgroups", Integer, "How many clades the level has."),
    column("ass", Double, "The mean over those of their mean pairwise similarity, from 0 to 1."),
    column("ass_representatives", Double, "The mean similarity among the representatives, dropouts' included."),
    column("t_value", Double, "Student's t for the rise in ASS from the level above."),
    column("is_chosen", Boolean, "Whether the tree is cut here."),
    column("threshold", Double, "At the chosen level, the similarity at which the two curves cross nearest to it."),
)

table(
    "subgroup_trees",
    "The rooted tree of a run's family, in pre-order.",
    key("run", Text, "The run."),
    key("node", Integer, "The node's number; 0 at the root."),
    column("parent", Integer, "Its parent's number; null at the root."),
    column("member", Text, "For a tip, its row of the alignment."),
    column("length", Double, "The length of the branch above it."),
)

table(
    "member_labels",
    "The known functions of members of alignments.",
    key("source", Text, "The table of labels."),
    key("member", Text, "The member, as the table names it."),
    column("label", Text, "Its function."),
)

table(
    "subgroup_labels",
    "How many members of each subgroup have each label.",
    key("run", Text, "The evaluation."),
    key("subgroup", Text, "The subgroup."),
    key("label", Text, "The label."),
    column("is_dropout", Boolean, "Whether the subgroup is a group of dropouts."),
    column("members", Integer, "How many of the subgroup's members have the label."),
)

table(
    "subgroup_scores",
    "How well subgroups agree with labels, over the members that have one.",
    key("run", Text, "The evaluation."),
    column("subgroups_run", Text, "The run that it judged."),
    column("members", Integer, "How many members have a label."),
    column("unlabelled", Integer, "How many have none."),
    column("subgroups", Integer, "How many subgroups hold labelled members, groups of dropouts included."),
    column("labels", Integer, "How many labels they have."),
    column("ari", Double, "The adjusted Rand index: 1 for the same grouping, 0 for chance."),
    column("purity", Double, "The share of members that have their subgroup's commonest label."),
    column("homogeneity", Double, "The share of the labels' entropy that the subgroups explain."),
    column("completeness", Double, "The share of the subgroups' entropy that the labels explain."),
    column("v_measure", Double, "The harmonic mean of homogeneity and completeness."),
)

table(
    "subgroup_descriptions",
    "What a curator says that subgroups are.",
    key("run", Text, "The run."),
    key("subgroup", Text, "The subgroup."),
    column("description", Text, "Its description."),
)

table(
    "aligned_sets",
    "The set of sequences that a run aligned. Its members' proteins are those of the run's alignment too.",
    key("run", Text, "The run, and the alignment that it wrote."),
    column("alignment", Text, "The set."),
)
