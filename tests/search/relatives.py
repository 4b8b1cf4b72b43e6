"""Simulated homologues, with insertions and deletions."""

import numpy as np

from famhouse.demo.simulate import mutate, random_codes, spell


def relative(random, codes, distance, gaps):
    codes = mutate(random, codes, distance)
    for _ in range(random.integers(gaps + 1)):
        at, removed, added = random.integers(len(codes)), *random.geometric(0.2, 2) * random.permutation(2)
        codes = np.concatenate([codes[: at + 1], random_codes(random, added), codes[at + 1 + removed :]])
    return codes


def families(seed, count=40, members=6):
    """Sequences by family, from nearly identical to remote, some with unrelated flanks or a repeat."""
    random, sequences = np.random.default_rng(seed), []
    for _ in range(count):
        ancestor = random_codes(random, random.integers(30, 500))
        for _ in range(members):
            flank = random.choice(["", spell(random_codes(random, 80)), "QN" * 20])
            sequences.append(flank + spell(relative(random, ancestor, random.uniform(0, 0.8), gaps=3)))
    return sequences
