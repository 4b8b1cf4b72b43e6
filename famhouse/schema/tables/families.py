"""Model libraries, the raw scores of sequences against models, and the domains and families found from them."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Double, Float, Integer, LargeBinary, Text

from famhouse.schema.declare import column, key, table

table(
    "family_models",
    "The profile HMMs of a library.",
    key("run", Text, "The `family-library` run."),
    key("name", Text, "The model's name: that of its seed, unless it was loaded."),
    column("model", BigInteger, "A digest of its parameters, under which its scores are stored."),
    column("superfamily", Text, "The superfamily that it finds; null in a plain library."),
    column("seed", Text, "The member that it was built from."),
    column("family", Text, "The node just below the superfamily that holds its seed."),
    column("length", Integer, "Its number of match states."),
    column("tau", Double, "The location of the tail of its chance scores, in bits."),
    column("slope", Double, "The slope of that tail: ln P = -slope (bits - tau)."),
    column("sequence_cutoff", Float, "Its gathering threshold for a whole sequence, in bits."),
    column("domain_cutoff", Float, "Its gathering threshold for a domain."),
    column("profile", LargeBinary, "Its match scores for the screen: a signed byte per column and residue."),
    column("hmm", LargeBinary, "The model in HMMER's binary format; null if it is in `hmms`."),
    row_group=2048,
)

table(
    "family_references",
    "The members of a hierarchy that a library compares domains with.",
    key("run", Text, "The `family-library` run."),
    key("superfamily", Text, "The member's superfamily."),
    key("member", Text, "The member."),
    column("ordinal", Integer, "Its place among the superfamily's references, from 0. A node's are together."),
    column("lineage", ARRAY(Text), "The nodes that hold it, from just below the superfamily downwards."),
    column("sequence", Text, "Its residues."),
    column("scores", LargeBinary, "Its scores against the superfamily's references in their order, as float32."),
    row_group=2048,
)

table(
    "family_alignments",
    "The alignments of references to the models of their superfamily.",
    key("run", Text, "The `family-library` run, or for paths that no given alignment has, `family-alignments`."),
    key("superfamily", Text, "The superfamily."),
    key("name", Text, "The model's name."),
    key("member", Text, "The reference."),
    column("path", Text, "The state (M, I or D) of each step through the whole member and the whole model."),
    column("part", Text, "If the model was built from this member, the path that it was built from."),
    row_group=16_384,
)

table(
    "family_profiles",
    "In an enriched library, the profile of each reference, which domains are scored against in its stead.",
    key("run", Text, "The `family-library` run."),
    key("superfamily", Text, "The superfamily."),
    key("member", Text, "The reference."),
    column("odds", LargeBinary, "Its log odds: a signed byte per residue and amino acid, in 24ths of a nat."),
    row_group=2048,
)

table(
    "family_homologues",
    "The homologues that enriched each model.",
    key("run", Text, "The `family-library` run."),
    key("superfamily", Text, "The superfamily."),
    key("name", Text, "The model's name."),
    key("ordinal", Integer, "The homologue's place, from 0 for the nearest."),
    column("homologue", BigInteger, "The digest of the sequence that it is part of."),
    column("aligned", Text, "Its row along the model, in A3M."),
    row_group=16_384,
)

table(
    "family_calibrations",
    "What a method learned from a library's leave-one-out test.",
    key("run", Text, "The `family-calibration` run."),
    key("parameter", Text, "The name of a group of numbers."),
    column("numbers", ARRAY(Double), "The numbers."),
)

table(
    "model_sets",
    "Sets of models that sequences were screened against.",
    key("scan", Text, "`scan:` and the version of the scan."),
    key("model_set", Text, "A digest of the set."),
    key("model", BigInteger, "A model in it."),
)

table(
    "screened_sequences",
    "Which sequences have been screened against which models: the scan's exact coverage.",
    key("scan", Text, "`scan:` and the version of the scan."),
    key("model_set", Text, "The models."),
    key("digest", BigInteger, "The sequence."),
)

table(
    "screen_hits",
    "The stretches of sequences that passed the screen for a model.",
    key("scan", Text, "`scan:` and the version of the scan."),
    key("digest", BigInteger, "The sequence."),
    key("model", BigInteger, "The model."),
    key("start", Integer, "The stretch's first residue, from 1."),
    key("stop", Integer, "Its last residue."),
    column("bits", Float, "The score of its banded alignment, less what the two lengths give by chance."),
)

table(
    "model_hits",
    "HMMER's domain hits for each pair of sequence and model that it was given.",
    key("scan", Text, "`scan:` and the version of the scan."),
    key("digest", BigInteger, "The sequence."),
    key("model", BigInteger, "The model."),
    key("start", Integer, "The first aligned residue, from 1; 0 in the one row of a pair with no hit."),
    column("model_start", Integer, "The first aligned match state, from 1."),
    column("path", Text, "The state (M, I or D) of each step of the alignment."),
    column("bits", Float, "The domain's bit score."),
    column("sequence_bits", Float, "The whole sequence's bit score."),
)

table(
    "family_sequences",
    "The sequences that a families run covered, with or without domains.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "The sequence."),
    column("basis", Text, "A digest of the library and the options. While it holds, an update keeps the domains."),
)

table(
    "family_domains",
    "The domains of each distinct sequence.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "The sequence."),
    key("start", Integer, "The domain's first residue, from 1."),
    column("stop", Integer, "Its last residue."),
    column("segments", Text, "Its stretches, as in `5-80,201-260`: several if something is inserted in it."),
    column("superfamily", Text, "Its superfamily; null with a plain library."),
    column("family", Text, "The deepest node that the evidence supports; with a plain library, the model."),
    column("superfamily_evalue", Double, "The E-value of the superfamily, for one sequence against the library."),
    column("family_evalue", Double, "The E-value of the family."),
    column("confidence", Double, "The calibrated probability that the family is right, given the superfamily."),
    column("closest_domain", Text, "The member of the family that is most like it."),
    column("is_novel", Boolean, "Whether it seems to belong to a family that the hierarchy lacks."),
    column("novelty", Double, "The calibrated probability that it fits no child of `last_fork`."),
    column("last_fork", Text, "The deepest node whose children it was compared with."),
    key("model", Text, "The name of the model that found it."),
    column("bitscore", Float, "Its bit score against that model."),
    column("lineage", ARRAY(Text), "The nodes from just below the superfamily down to the family."),
    column("confidences", ARRAY(Double), "The confidence in each of those nodes."),
)

table(
    "family_tests",
    "The leave-one-out test: each method's call for each withheld member.",
    key("run", Text, "The `evaluate families` run."),
    key("method", Text, "`auto`, `hybrid`, `best-hmm` or `best-hit`."),
    key("member", Text, "The withheld member."),
    key("level", Integer, "1 for the choice just below the superfamily, and one more for each below that."),
    column("superfamily", Text, "Its superfamily, which is given."),
    column("family", Text, "Its true node at this level. The node above is given."),
    column("has_mate", Boolean, "Whether its family has another member; if not, the family is unseen."),
    column("has_rival", Boolean, "Whether there is another node to choose."),
    column("assigned", Text, "The family that the method chose."),
    column("score", Double, "The strength of the call, on the method's own scale."),
    column("confidence", Double, "The probability that it is right, calibrated without this member's fold."),
    column("evalue", Double, "The family E-value."),
    column("novelty", Double, "The strength of the evidence for a new family, on the method's own scale."),
    column("is_novel", Boolean, "Whether the method flagged a new family."),
)

table(
    "family_spans",
    "The part of its model that each domain matches.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "The sequence."),
    key("start", Integer, "The domain's first residue."),
    key("model", Text, "The name of the model that found it."),
    column("model_start", Integer, "The first match state that it aligns to, from 1."),
    column("model_stop", Integer, "The last."),
    column("model_coverage", Double, "The share of the model's match states from the first of those to the last."),
)
