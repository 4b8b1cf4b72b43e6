"""Gathers the homologues of a hierarchy's members from a reference, in rounds, as PSI-BLAST and SUPERFAMILY do.

The first round is the built-in search. In each later one, the screen runs the profiles of the round before. A
profile's odds for residue a, in a column with weighted frequencies f and over a background q, are

    ((N - 1) f(a) / q(a) + beta sum_b f(b) odds(b, a)) / (N - 1 + beta)

where N is the mean perplexity of the columns (Altschul and others, 1997). With no homologue, they are a pair's odds.
"""

import numpy as np
import pyarrow as pa

from famhouse.methods.arrays import Bytes, Codes, Floats, Indices
from famhouse.methods.families import screen
from famhouse.methods.families.homologues import distinct_rows, uncontested
from famhouse.methods.families.pair_scores import CHANCE_ODDS, odds_to_bytes, pair_odds
from famhouse.methods.residues import BACKGROUND, GAP, UNKNOWN, blosum62, encode
from famhouse.methods.search import builtin
from famhouse.methods.search.hits import HITS as SEARCH_HITS
from famhouse.methods.search.pool import SCALE
from famhouse.methods.weights import henikoff_weights

# These were chosen on ASTRAL95 enriched from 31 prokaryotes, by E. coli's proteins with a match, forwards and reversed.
ROUNDS = 3
FOR_PROFILES = screen.Thresholds(seed_rate=2e-4, window_bits=23, extension_bits=27.0)
# One chance hit brings in its whole family in the next round, so this and the bits above are strict.
MAX_EVALUE = 1e-5
# Beta, for a profile that searches and for one that tells families apart, which must stay nearer to its member.
SEARCH_PSEUDOCOUNTS, FAMILY_PSEUDOCOUNTS = 4.0, 15.0

HITS = pa.schema(
    {"member": pa.int64(), "digest": pa.int64(), "start": pa.int64(), "stop": pa.int64(), "bits": pa.float64()}
)
HOMOLOGUE = pa.struct({"homologue": pa.int64(), "aligned": pa.string()})
PROFILES = pa.schema(
    {"member": pa.int64(), "profile": pa.binary(), "odds": pa.binary(), "homologues": pa.list_(HOMOLOGUE)}
)


def find_homologues(reference: pa.Table, members: pa.Table) -> pa.Table:
    """The hits in `reference` (digest, sequence) of `members` (member, superfamily, and a sequence or a profile)."""
    subjects = reference["sequence"].to_pylist()
    if "profile" in members.column_names:
        profiles = [screen.read_profile(each) for each in members["profile"].to_pylist()]
        subject, query, start, stop, bits = screen.stretches(profiles, subjects, FOR_PROFILES)
    else:
        found = pa.Table.from_batches(builtin.search(members["sequence"].to_pylist(), subjects), SEARCH_HITS)
        found = found.filter(found["evalue"].to_numpy() <= MAX_EVALUE)
        names = ("subject", "query", "subject_start", "subject_stop")
        subject, query, start, stop = (found[name].to_numpy().astype(np.int64) for name in names)
        bits = found["bitscore"].to_numpy().astype(np.float64)
    order = np.lexsort((start, query, -bits, subject))
    groups = members["superfamily"].to_numpy()[query]
    kept = order[uncontested(subject[order], start[order], stop[order], groups[order])]
    named = [members["member"].take(query[kept]), reference["digest"].take(subject[kept])]
    return pa.table([*named, start[kept], stop[kept], bits[kept]], schema=HITS)


def align_homologues(members: pa.Table) -> pa.Table:
    """New profiles for members (member, sequence, perhaps profile), from pieces of proteins (digests, pieces)."""
    rows = []
    for each in members.to_pylist():
        own = encode(each["sequence"])
        guide = screen.read_profile(each["profile"]) if "profile" in each else _blosum_profile(own)
        found = distinct_rows(own, guide, each["pieces"] or [])
        frequencies = _frequencies(np.vstack([own, found.codes]))
        searching = screen.scores_of(_odds(frequencies, SEARCH_PSEUDOCOUNTS)[:, :UNKNOWN] / CHANCE_ODDS)
        homologues = zip(found.chosen.tolist(), found.rows, strict=True)
        rows.append(
            {
                "member": each["member"],
                "profile": searching.tobytes(),
                "odds": odds_to_bytes(_odds(frequencies, FAMILY_PSEUDOCOUNTS)),
                "homologues": [{"homologue": each["digests"][place], "aligned": row} for place, row in homologues],
            }
        )
    return pa.Table.from_pylist(rows, PROFILES)


def _blosum_profile(codes: Codes) -> Bytes:
    """BLOSUM62, whose unit is half a bit, on the screen's scale."""
    return np.ascontiguousarray(np.rint(blosum62()[:GAP, codes] * (SCALE / 2)), np.int8)


def _frequencies(codes: Codes) -> Floats:
    """By column, the weighted share of each amino acid. A column with none has the background's."""
    length = codes.shape[1]
    cells: Indices = np.arange(length) * (GAP + 1) + codes
    counts = np.bincount(cells.ravel(), np.repeat(henikoff_weights(codes), length), length * (GAP + 1))
    shares = counts.reshape(length, GAP + 1)[:, :UNKNOWN] + 1e-9 * BACKGROUND
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _odds(frequencies: Floats, pseudocounts: float) -> Floats:
    observed = np.exp(-(frequencies * np.log(frequencies)).sum(axis=1).mean()) - 1
    odds: Floats = frequencies @ pair_odds()[:UNKNOWN]
    odds[:, :UNKNOWN] = (observed * CHANCE_ODDS * frequencies / BACKGROUND + pseudocounts * odds[:, :UNKNOWN]) / (
        observed + pseudocounts
    )
    return odds
