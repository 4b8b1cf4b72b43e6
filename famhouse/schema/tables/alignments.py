"""Alignments, the trees over them, and hierarchies of their members. Loads and runs both write these."""

from sqlalchemy import ARRAY, Boolean, Double, Integer, LargeBinary, Text

from famhouse.schema.declare import column, key, table

table(
    "alignment_rows",
    "The rows of alignments, and of sets of sequences that are not aligned.",
    column("source", Text, "The source, or `run:` and the run."),
    key("alignment", Text, "The alignment's name."),
    key("member", Text, "The row's name."),
    column("ordinal", Integer, "The row's place in the alignment, from 1."),
    column("aligned", Text, "Its match columns, in upper case with `-` for gaps; null if it is not aligned."),
    column("sequence", Text, "Its residues, insertions included."),
    column("inserted", Text, "The row in A3M, insertions in lower case; null if it has none."),
    column("description", Text, "The rest of its header."),
    row_group=16_384,
)

table(
    "tree_nodes",
    "The tree over an alignment, in pre-order: node 0 is the root and a parent precedes its children.",
    column("source", Text, "The source, or `run:` and the run."),
    key("alignment", Text, "The alignment's name."),
    key("node", Integer, "The node's number."),
    column("parent", Integer, "Its parent's number; null at the root."),
    column("member", Text, "For a tip, its row of the alignment."),
    column("label", Text, "The node's label."),
    column("length", Double, "The length of the branch above it."),
    column("support", ARRAY(Double), "The branch's support values."),
)

table(
    "hierarchies",
    "Each hierarchy, with the alignment or set of sequences that holds its members.",
    column("source", Text, "The source, or `run:` and the run."),
    key("hierarchy", Text, "The hierarchy's name."),
    column("alignment", Text, "Where its members' sequences are, in `alignment_rows`."),
    column("scheme", Text, "`scop`, `cath` or `plain`: what its levels mean."),
)

table(
    "hierarchy_nodes",
    "The nodes of hierarchies. Each hierarchy has one root.",
    column("source", Text, "The source, or `run:` and the run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("node", Text, "The node: an sccs in SCOP, else the last part of its path if that is unique."),
    column("parent", Text, "The node above; null at the root."),
    column("depth", Integer, "0 at the root."),
    column("description", Text, "The node's name in words."),
)

table(
    "hierarchy_members",
    "The node of each member of a hierarchy. Internal nodes may hold members.",
    column("source", Text, "The source, or `run:` and the run."),
    key("hierarchy", Text, "The hierarchy's name."),
    key("member", Text, "The member: a row of the hierarchy's alignment."),
    column("node", Text, "The deepest node that holds it."),
    column("taxid", Integer, "Its NCBI taxon."),
    column("phylum", Text, "Its phylum."),
)

table(
    "member_sequences",
    "Where the rows of alignments lie in the sequences of the warehouse.",
    column("source", Text, "The source of the alignment, or `run:` and the run."),
    key("alignment", Text, "The alignment's name."),
    key("member", Text, "The row's name."),
    key("genome", Text, "The protein's genome."),
    key("protein", Text, "The protein's identifier."),
    column("start", Integer, "The row's first residue in the protein, from 1."),
    column("stop", Integer, "Its last residue."),
)

table(
    "hmms",
    "Profile HMMs that were loaded.",
    column("source", Text, "The source."),
    key("library", Text, "The library's name, or the hierarchy's."),
    key("model", Text, "The model's name."),
    column("accession", Text, "Its accession."),
    column("description", Text, "Its description."),
    column("length", Integer, "Its number of match states."),
    column("seed", Text, "In a hierarchy's library, the member that it was built from."),
    column("hmm", LargeBinary, "The model in HMMER's binary format."),
    row_group=2048,
)

table(
    "hmm_clans",
    "How the overlapping hits of a loaded library are resolved, where its own tool has a rule.",
    column("source", Text, "The source."),
    key("library", Text, "The library's name."),
    key("model", Text, "The model's name."),
    column("clan", Text, "Its Pfam clan, or else itself. Only the hits of one clan compete."),
    column("is_once", Boolean, "Whether a protein has the model once at most, as it has a KO."),
)
