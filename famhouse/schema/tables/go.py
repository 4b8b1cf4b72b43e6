"""Predicted GO terms, what they were learned from, and how well the methods do."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Double, Float, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "go_scores",
    "The predicted terms of each distinct sequence, ancestors included, with the best evidence of each kind.",
    key("run", Text, "The run."),
    key("setting", Integer, "The setting of the sequence's genome: see `go_genomes`."),
    key("digest", BigInteger, "The sequence."),
    key("term", Text, "The GO term."),
    column("aspect", Text, "`MF`, `BP` or `CC`."),
    column("score", Float, "The probability that the protein has the term; 1 for every term of `consensus`."),
    column("hit", BigInteger, "The most similar annotated sequence that has the term."),
    column("identity", Float, "The percent identity of that hit."),
    column("entry", Text, "The InterPro entry or Pfam model whose annotated proteins best support the term."),
    column("keyword", Text, "The same among keywords and the other kinds given to `--features`."),
    column("mapped_from", Text, "An entry or keyword that a loaded mapping, such as interpro2go, ties to the term."),
    column("analogue", BigInteger, "The annotated sequence with the term that is most alike in entries and traits."),
    column("cluster", Text, "The protein's cluster in `go_clusters`, if annotated members of it have the term."),
    column("family", Text, "The family whose annotated proteins best support the term."),
    column("partner", BigInteger, "The best profile partner that has the term."),
    column("frequency", Float, "The term's frequency in the genome's lineage; null if it has none."),
)

table(
    "go_bases",
    "What each sequence's scores were computed from, so that an update can keep them.",
    key("run", Text, "The run."),
    key("setting", Integer, "The setting of the sequence's genome."),
    key("digest", BigInteger, "The sequence."),
    column("basis", BigInteger, "A hash of its evidence, its setting, and all that its model was fitted to."),
)

table(
    "go_genomes",
    "The genomes that a run predicted for.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome."),
    column("setting", Integer, "A number shared by the genomes in which a sequence gets the same terms."),
    column("lineage", Text, "The annotated organism whose term frequencies apply; null if none is close enough."),
    column("is_eukaryote", Boolean, "Whether it was taken for a eukaryote; null if nothing tells."),
)

table(
    "go_training",
    "The proteins that a run learned from. They get no predictions in the aspects listed here.",
    key("run", Text, "The run."),
    key("genome", Text, "The genome, or the reference."),
    key("protein", Text, "The protein's identifier."),
    key("aspect", Text, "An aspect in which it has terms."),
    column("digest", BigInteger, "Its sequence."),
)

table(
    "go_weights",
    "The fitted models of `auto`, as matrices of numbers.",
    key("run", Text, "The run."),
    key("matrix", Text, "The lineage, a digest of what was learned from, the aspect, and the part of the model."),
    key("row", Integer, "The row, from 0."),
    column("weights", ARRAY(Float), "The row's values."),
)

table(
    "go_clusters",
    "The clusters of a run that have annotated members.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "A sequence."),
    column("cluster", Text, "Its cluster, numbered within the run from the one with most annotated members."),
)

table(
    "go_cluster_terms",
    "What all the annotated members of a cluster share, for the clusters of `consensus` that reach the cutoff.",
    key("run", Text, "The run."),
    key("cluster", Text, "The cluster."),
    key("kind", Text, "`go`, `interpro` or `keyword`."),
    key("term", Text, "The GO term, InterPro entry or keyword."),
    column("members", Integer, "How many distinct annotated sequences the cluster has."),
)

table(
    "go_metrics",
    "CAFA's protein-centric measures of each method on held-out proteins.",
    key("run", Text, "The evaluation."),
    key("method", Text, "`auto`, `auto+frequency`, `consensus`, or a baseline such as `neighbours` or `best-hit`."),
    key("aspect", Text, "`MF`, `BP` or `CC`."),
    column("proteins", Integer, "How many distinct sequences were tested."),
    column("coverage", Double, "The share of them with a prediction."),
    column("fmax", Double, "The greatest harmonic mean of precision and recall over thresholds."),
    column("threshold", Double, "The least score that counts at Fmax."),
    column("smin", Double, "The least semantic distance over thresholds, in bits."),
    column("aupr", Double, "The area under the precision-recall curve."),
    column("calibration_error", Double, "The expected calibration error of the scores of 0.1 or more."),
)

table(
    "go_curves",
    "Precision and recall on held-out proteins at each threshold.",
    key("run", Text, "The evaluation."),
    key("method", Text, "The method or baseline."),
    key("aspect", Text, "`MF`, `BP` or `CC`."),
    key("threshold", Double, "The least score that counts."),
    column("precision", Double, "The mean share of predicted terms that are true, over proteins with any."),
    column("recall", Double, "The mean share of true terms that are predicted, over all proteins."),
)

table(
    "go_calibration",
    "How often held-out predictions are true, by score.",
    key("run", Text, "The evaluation."),
    key("method", Text, "The method or baseline."),
    key("aspect", Text, "`MF`, `BP` or `CC`."),
    key("bin", Double, "The lower end of a tenth of the range of scores."),
    column("predictions", BigInteger, "How many predictions score in the bin."),
    column("score", Double, "Their mean score."),
    column("observed", Double, "The share of them that are true."),
)

table(
    "go_grid",
    "`consensus` on held-out proteins at each inflation and cutoff, in the measures of its paper.",
    key("run", Text, "The evaluation."),
    key("inflation", Double, "MCL's inflation."),
    key("cutoff", Integer, "The fewest annotated members of a cluster that predicts."),
    column("proteins", Integer, "How many distinct sequences were tested."),
    column("predicted", Integer, "How many got a prediction."),
    column("matched", Integer, "How many got at least one of their own terms."),
    column("under_threshold", Integer, "How many were in a cluster with shared terms, but matched it too little."),
    column("coverage", Double, "The share that got a prediction."),
    column("accuracy", Double, "The mean share of a protein's terms that were predicted, over those with any."),
    column("precision", Double, "The mean share of its predicted terms that are its own."),
    column("histogram", ARRAY(Integer), "How many predicted proteins have an accuracy in each tenth, from 0."),
)
