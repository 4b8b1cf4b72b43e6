"""Clusters of sequences, computed or imported."""

from sqlalchemy import ARRAY, BigInteger, Double, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "clusters",
    "The cluster of each distinct sequence.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "The sequence."),
    column("cluster", Text, "The cluster's identifier, which stays the same across updates."),
)

table(
    "orthogroups",
    "The orthogroup of each protein. Gene order can part identical sequences, so these are not kept by digest.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
    key("protein", Text, "The protein."),
    column("digest", BigInteger, "Its sequence."),
    column("cluster", Text, "The orthogroup's identifier, which stays the same across updates."),
    column("sides", ARRAY(Integer), "Its side, 2k or 2k + 1, of each duplication k above it within the orthogroup."),
)

table(
    "core_trees",
    "The nodes of the species tree that a clustering's single-copy core gives.",
    key("run", Text, "The run."),
    key("node", Integer, "The node's number in pre-order. The root is 0."),
    column("parent", Integer, "The node above it; -1 for the root."),
    column("genome", Text, "At a tip, the genome."),
    column("length", Double, "The length of the branch above it, in substitutions per site."),
    column("support", Double, "The percentage of bootstrap replicates that have that branch."),
)

table(
    "run_genomes",
    "The genomes that a run covered. Its results by sequence reach proteins only in these.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
)

table(
    "imported_clusters",
    "Clusters or orthogroups as their file named the members. `links` joins the names to proteins.",
    key("source", Text, "The source, whose name is the run's."),
    key("cluster", Text, "The cluster's identifier."),
    key("name", Text, "The member's name in the file."),
    key("scope", Text, "The member's genome, where the file gives it; else empty."),
)

table(
    "presence",
    "The cells of gene-by-genome matrices that are not zero.",
    column("source", Text, "The source, whose name is the matrix's."),
    column("gene", Text, "The gene, as its row names it."),
    column("name", Text, "The genome, as its column names it."),
    column("copies", Integer, "How many copies the genome has."),
)

table(
    "presence_genomes",
    "The columns of gene-by-genome matrices.",
    key("source", Text, "The source."),
    key("name", Text, "The genome, as its column names it."),
)
