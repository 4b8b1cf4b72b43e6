"""Similarity hits, searched or imported."""

from typing import Any

from sqlalchemy import BigInteger, Column, Double, Float, Integer, Text

from famhouse.schema.declare import column, key, table


def _alignment() -> list[Column[Any]]:
    return [
        column("identity", Float, "Percent identity."),
        column("evalue", Double, "The E-value."),
        column("bitscore", Float, "The bit score."),
        column("query_start", Integer, "The first aligned residue of the query, from 1."),
        column("query_stop", Integer, "The last aligned residue of the query."),
        column("subject_start", Integer, "The first aligned residue of the subject, from 1."),
        column("subject_stop", Integer, "The last aligned residue of the subject."),
    ]


table(
    "searched_hits",
    "The best alignment of each ordered pair of sequences that `run search` found similar.",
    key("hit_set", Text, "`search:` and the engine."),
    key("query", BigInteger, "The digest of the query."),
    key("subject", BigInteger, "The digest of the subject."),
    *_alignment(),
)

table(
    "search_blocks",
    "Sets of sequences that were searched together.",
    key("hit_set", Text, "The hit set."),
    key("block", Text, "A digest of the set."),
    key("digest", BigInteger, "A sequence in it."),
)

table(
    "search_tiles",
    "The pairs of blocks that have been searched: a hit set's exact coverage.",
    key("hit_set", Text, "The hit set."),
    key("query_block", Text, "The queries."),
    key("subject_block", Text, "The subjects."),
)

table(
    "imported_hits",
    "Hits as their file named them, a row per HSP. `links` joins the names to proteins.",
    column("source", Text, "The source, which is one hit set."),
    column("query_scope", Text, "The source, a tab, and the genome given by `--query-genome`, if any."),
    column("query", Text, "The query's name in the file."),
    column("subject_scope", Text, "The same for `--subject-genome`."),
    column("subject", Text, "The subject's name in the file."),
    *_alignment(),
)

table(
    "late_sequences",
    "The sequences that releases added to genomes after a loaded hit set was made.",
    key("source", Text, "The hit set's source."),
    key("genome", Text, "The genome."),
    key("digest", BigInteger, "The sequence."),
)

table(
    "representatives",
    "The near-identical sequence that stands for each sequence.",
    key("run", Text, "The run."),
    key("digest", BigInteger, "The sequence."),
    column("representative", BigInteger, "The digest of its representative, which may be its own."),
)
