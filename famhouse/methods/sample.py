"""Chooses the rows that are compared pair by pair, and places every other row beside its nearest one."""

import zlib
from dataclasses import dataclass

import numpy as np

from famhouse.methods.arrays import Codes, Flags, Floats, Indices
from famhouse.methods.residues import UNKNOWN
from famhouse.methods.similarity import Packed, identities, nearest, pack

MAX_ROWS = 2000
# An aligner brings unrelated sequences to about this distance. Chosen by hand.
UNRELATED = 0.85
# Under this share of the median length, a row is a fragment if a row of full length is so identical to it. Otherwise
# it may belong to a subgroup of short proteins. All were chosen by hand.
SHORT, PIECE_IDENTITY = 0.85, 0.7
# Under this share it must also have so many residues, and so many peers: rows as short, and this much more like it.
TINY, MIN_RESIDUES, MIN_PEERS, PEER_MARGIN = 0.5, 30, 2, 0.15


@dataclass(frozen=True)
class Sample:
    """Distinct `rows` with their `distances`, and for every row of the alignment its `host` among them.

    A distance is 1 - identity. `host` indexes `rows`, and `identity` is each row's to its host.
    """

    rows: Indices
    distances: Floats
    host: Indices
    identity: Floats


def draw_sample(codes: Codes, seed: int = 0, most: int = MAX_ROWS) -> Sample:
    """At most `most` rows: three quarters at random, then those that these resemble least.

    The second draw brings in rare subgroups. Rows are drawn by a hash of their residues, so their order
    makes no difference and a few new rows change little. Fragments are never drawn, since two of them may
    share no column and so seem unrelated.
    """
    first_of: dict[bytes, int] = {}
    twin = np.array([first_of.setdefault(row.tobytes(), number) for number, row in enumerate(codes)])
    shuffled = sorted(first_of, key=lambda row: (zlib.crc32(row, seed % 2**32), row))
    distinct = np.array([first_of[row] for row in shuffled])

    has_residue = codes < UNKNOWN
    # What one row alone has, such as an insertion or a fused domain, says nothing about its relatives.
    shared = has_residue[distinct].sum(axis=0) > min(1, len(distinct) - 1)
    packed, lengths = pack(codes[:, shared]), has_residue.sum(axis=1)[distinct]
    rows = distinct[~_are_fragments(packed[distinct], lengths, most)]
    if len(rows) > most:
        drawn, rest = np.split(rows, [most * 3 // 4])
        remotest = np.argsort(nearest(packed[rest], packed[drawn])[1], kind="stable")
        rows = np.concatenate([drawn, rest[remotest[: most - len(drawn)]]])

    host, identity = np.zeros(len(codes), np.int64), np.ones(len(codes))
    host[rows] = np.arange(len(rows))
    guests = np.setdiff1d(distinct, rows)
    host[guests], identity[guests] = nearest(packed[guests], packed[rows])
    distances = 1 - identities(packed[rows], packed[rows])
    np.fill_diagonal(distances, 0)
    return Sample(rows, distances, host[twin], identity[twin])


def _are_fragments(packed: Packed, lengths: Indices, most: int) -> Flags:
    if not (is_short := lengths < SHORT * np.median(lengths)).any():
        return np.asarray(is_short)
    shares, to_whole = lengths / np.median(lengths), np.zeros(len(lengths))
    to_whole[is_short] = nearest(packed[is_short], packed[~is_short][:most])[1]
    is_fragment = is_short & ((to_whole >= PIECE_IDENTITY) | (shares < TINY))
    tiny = np.flatnonzero((shares < TINY) & (to_whole < PIECE_IDENTITY) & (lengths >= MIN_RESIDUES))[:most]
    is_as_long = np.minimum.outer(lengths[tiny], lengths[tiny]) >= SHORT * np.maximum.outer(
        lengths[tiny], lengths[tiny]
    )
    is_peer = is_as_long & (identities(packed[tiny], packed[tiny]) > to_whole[tiny, None] + PEER_MARGIN)
    # A row is its own peer too.
    is_fragment[tiny[is_peer.sum(axis=1) > MIN_PEERS]] = False
    return np.asarray(is_fragment)
