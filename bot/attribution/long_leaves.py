"""Shapley values of leaves that test too many features for a table.

A mix of the applicant and a baseline row can reach a leaf only if the row meets every condition that
the applicant fails. Few rows do, and bit operations find them eight at a time. For each, the features
that only the applicant meets must join the coalition and those that it fails must stay out, which is
a game with a closed form.
"""

from collections.abc import Iterable

import numpy as np

from bot.arrays import Floats, Mask
from bot.attribution.games import last_to_join
from bot.attribution.leaf_blocks import WORKING_CELLS, Block, Bytes, Packed


def long_shares(block: Block, met: Mask, baseline: Iterable[Packed]) -> Floats:
    """Each condition's Shapley value, from whether the applicant meets it. Both are (length, leaves)."""
    shares = np.zeros(met.shape)
    rows = 0
    for packed in baseline:
        rows += packed.rows
        step = max(1, WORKING_CELLS // packed.rows)
        for start in range(0, len(block), step):
            part = np.s_[:, start : start + step]
            shares[part] += _summed_over_rows(packed.bits[block.conditions[part]], met[part], packed.rows)
    return shares * (block.value / rows)


def _summed_over_rows(bits: Bytes, met: Mask, rows: int) -> Floats:
    length, leaves, width = bits.shape
    either_meets = bits | (met * np.uint8(255))[:, :, np.newaxis]
    reachable = np.unpackbits(np.bitwise_and.reduce(either_meets), axis=1).view(bool)
    reachable[:, rows:] = False
    pairs = np.flatnonzero(reachable)
    leaf = pairs // (8 * width)
    row_bit = np.uint8(128) >> (pairs & 7).astype(np.uint8)
    must_join = (bits.reshape(length, -1).take(pairs >> 3, axis=1) & row_bit) == 0
    joining, staying_out = must_join.sum(axis=0, dtype=np.int16), (length - met.sum(axis=0))[leaf]
    chances = last_to_join(length)
    gain, loss = chances[joining, staying_out], chances[staying_out, joining]
    gains = np.array([np.bincount(leaf, gain * slot, leaves) for slot in must_join])
    return np.where(met, gains, -np.bincount(leaf, loss, leaves))
