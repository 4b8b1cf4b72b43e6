"""Scores of hierarchies, and what each of their parts contributes. Every LLR is in nats."""

from sqlalchemy import Boolean, Double, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "hierarchy_llrs",
    "The log-likelihood ratio (LLR) of each hierarchy that a run scored.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    column("alignment", Text, "The alignment of its members."),
    column("llr", Double, "The LLR: of the best assignment found (LLR_MAP) if it is optimized, else as labelled."),
    column("root_llr", Double, "The root's part, which contrasts the whole family with random sequences."),
    column("nonroot_llr", Double, "The other nodes' part: the evidence for subgroups. The rest is the tree's prior."),
    column("labelled_llr", Double, "The LLR with every member at the node of its label."),
    column("labelled_root_llr", Double, "The root's part of that."),
    column("mean_llr", Double, "The posterior mean of the LLR, if it was sampled."),
    column("is_optimized", Boolean, "Whether members were free to move between nodes."),
    column("nodes", Integer, "The number of nodes, the root included."),
    column("members", Integer, "The number of members, rejected ones included."),
    column("moved", Integer, "The members that are not at the node of their label, rejected ones included."),
    column("rejected", Integer, "The members that fit random sequences better than any node."),
)

table(
    "node_llrs",
    "The contrast of each node: its subtree against the rest of its parent's subtree.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("node", Text, "The node."),
    column("parent", Text, "The node above; null at the root."),
    column("depth", Integer, "0 at the root."),
    column("ordinal", Integer, "The node's place in pre-order, from 1."),
    column("llr", Double, "What its contrast contributes to the hierarchy's LLR: subLLR(h)."),
    column("labelled_llr", Double, "The same with every member at the node of its label."),
    column("subhierarchy_llr", Double, "The sum of `llr` over its subtree, itself included."),
    column("patterns", Integer, "The number of its pattern positions."),
    column("alpha", Double, "The share of its residues at those positions that selection holds to the pattern."),
    column("is_supported", Boolean, "Whether it has a positive LLR, above what chance gives, and enough patterns."),
    column("support", Double, "For an inferred node, the share of independent searches that found its subtree."),
    column("members", Integer, "The members of its subtree."),
    column("weight", Double, "The sum of their weights."),
    column("sequence_diversity", Double, "SqDv: 100 sd / mean of their BLOSUM62 scores against their consensus."),
    column("phyla", Integer, "TxDv: the number of their phyla."),
    column("unknown_phylum", Integer, "How many of them have no known phylum."),
    column("own_members", Integer, "The members of the node itself, without those of the nodes below."),
    column("own_sequence_diversity", Double, "The sequence diversity of its own members."),
    column("own_phyla", Integer, "The number of phyla of its own members."),
    column("own_unknown_phylum", Integer, "How many of its own members have no known phylum."),
    column("consensus", Text, "The subtree's consensus, a letter per column."),
)

table(
    "pattern_llrs",
    "The signature residues that set each node's subtree apart.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("node", Text, "The node."),
    key("position", Integer, "The match column of the alignment, from 1."),
    column("residues", Text, "The residues of the pattern, the consensus first."),
    column("llr", Double, "What the position contributes to the node's contrast: subLLR(j,h)."),
    column("foreground_share", Double, "The weighted share of the subtree that matches the pattern."),
    column("background_share", Double, "The same share in the background."),
)

table(
    "supergroup_llrs",
    "What each node and subtree contributes to the contrast of each supergroup that holds it.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("supergroup", Text, "The node whose contrast it is."),
    key("node", Text, "A node of its subtree, or the supergroup itself."),
    column("node_llr", Double, "What the contrast loses without the node's own members: subLLR(z,h)."),
    column("subtree_llr", Double, "What it loses without the node's whole subtree: subLLR(h',h)."),
)

table(
    "member_llrs",
    "Where each member belongs, and what it contributes.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("member", Text, "The member: a row of the alignment."),
    column("node", Text, "The node of its label; null if an inferred hierarchy leaves it out."),
    column("assigned_node", Text, "Its node once optimized, else that of its label; null if it is rejected."),
    column("weight", Double, "Its weight, from 0.02 for the most redundant to 1."),
    column("llr", Double, "What the contrasts on its path lose without it, per unit of weight: subLLR(i)."),
    column("percentile", Double, "The percentile of `llr` among the members assigned to the same node."),
)

table(
    "path_llrs",
    "What each member contributes to each contrast on its path from the root.",
    key("run", Text, "The run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("member", Text, "The member: a row of the alignment."),
    key("node", Text, "The member's assigned node, or one above it."),
    column("llr", Double, "What the node's contrast loses without it, per unit of weight: subLLR(i,h)."),
    column("percentile", Double, "The percentile of `llr` among the members of the node's subtree."),
    column("matches", Integer, "How many of the node's patterns it matches."),
)
