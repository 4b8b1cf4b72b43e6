"""Where rows came from."""

from sqlalchemy import ARRAY, BigInteger, Boolean, DateTime, Double, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "loads",
    "Every load and removal of a source, for good.",
    key("source", Text, "What was loaded, as `kind:name`."),
    key("load", Integer, "The snapshot that the load published."),
    column("kind", Text, "The `load` command."),
    column("name", Text, "The source's name: a genome, a reference, `--name`, `--source` or a file's name."),
    column("release", Text, "The label given with `--release`."),
    column("is_removal", Boolean, "Whether the source was removed rather than loaded."),
    column("files", ARRAY(Text), "The names of the files read."),
    column("checksums", ARRAY(Text), "The SHA-256 of each file."),
    column("options", Text, "The command's options, as JSON."),
    column("row_count", BigInteger, "Rows stored for the source."),
    column("loaded_at", DateTime, "When, in UTC."),
)

table(
    "problems",
    "What a load read but could not take as it stood.",
    column("source", Text, "The source being loaded."),
    column("file", Text, "The file's name."),
    column("line", BigInteger, "The line in the file, where it is known."),
    column("problem", Text, "The kind of problem."),
    column("detail", Text, "What it concerns."),
)

table(
    "runs",
    "Each run of an analysis, as last computed.",
    key("run", Text, "The run's name."),
    column("analysis", Text, "The `run` command, or `evaluate-` and the `evaluate` command."),
    column("target", Text, "What it analysed, where an analysis can have several targets."),
    column("parameters", Text, "Its parameters, as JSON."),
    column("version", Integer, "The version of the method."),
    column("inputs", Text, "A digest of each input, as JSON."),
    column("upstream", Text, "The fingerprint of each run that it read, as JSON."),
    column("programs", Text, "The versions of famhouse and of the programs used, as JSON."),
    column("fingerprint", Text, "A digest of the parameters, the version, the inputs and the upstream runs."),
    column("snapshot", Integer, "The snapshot that published it."),
    column("finished_at", DateTime, "When, in UTC."),
    column("seconds", Double, "How long it computed."),
    column("is_current", Boolean, "Whether summaries read this run for its analysis and target."),
    column("stale_because", ARRAY(Text), "What has changed since it ran; empty if nothing has."),
)

table(
    "run_queries",
    "The queries by which a commit tells whether a run's inputs have changed.",
    key("run", Text, "The run."),
    column("queries", Text, "The text and the parameters of each input's query, as JSON."),
    column("written_by", Text, "The version of famhouse that wrote them."),
)

table(
    "run_digests",
    "The digests that a commit found for a stale run's inputs, so that its update need not work them out again.",
    key("run", Text, "The run."),
    column("present", Text, "For each changed input, a digest of its query and files, and one of its rows, as JSON."),
)

table(
    "stale_runs",
    "The runs whose inputs have changed since they were computed.",
    key("run", Text, "The run."),
    column("fresh_until", Integer, "The last snapshot that has its inputs as it read them; null if none is left."),
)

table(
    "past_genomes",
    "The genomes that have changed under each stale run.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
    column("version", Text, "The version of it in `past_proteins` that the run read."),
)

table(
    "past_proteins",
    "The proteins of changed and removed genomes, for as long as a stale run needs them.",
    key("version", Text, "The snapshot that they were copied from."),
    key("protein", Text, "The protein's identifier."),
    key("genome", Text, "The genome."),
    column("accession", Text, "Its accession."),
    column("gene", Text, "Its gene symbol."),
    column("description", Text, "Its name or description."),
    column("length", Integer, "Its number of residues."),
    column("digest", BigInteger, "The digest of its sequence."),
    column("is_uncharacterised", Boolean, "Whether its description names no function."),
    column("gene_ids", ARRAY(Text), "The genes that code for it."),
)

table(
    "stale_clusters",
    "The loaded clusters that the proteomes have outgrown.",
    key("source", Text, "The source."),
    column("stale_because", ARRAY(Text), "What has changed since they were loaded."),
)

table(
    "group_history",
    "How the clusters or subgroups of a run arose, split, merged and ended across updates.",
    column("run", Text, "The run."),
    column("generation", Integer, "1 for the run's first result, and one more for each that changed a group."),
    column("event", Text, "`created`, `split`, `merged`, `retired` or `renamed`."),
    column("old_group", Text, "The group before; null for one created from new members."),
    column("new_group", Text, "The group after; null for one whose members are gone."),
    column("members", BigInteger, "How many members went that way."),
)
