"""Keeping rare words, whose cosines are mostly chance, out of the lists of commoner ones.

A candidate's cosine is weighed by r / (r + min(1.75 √q, 200)), where r is the sum of its counts
and q that of the query's. The weights choose the neighbours, and are no part of the scores.
"""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.settings import entries_of
from semtools.table import ROW_SUMS, Table

# In a smaller vocabulary nearly every word is rare, and the weights would favour function words.
_LEAST_WORDS = 700
_CAUTION = 1.75
# Beyond this, the weights would also reorder words that are all common enough.
_MOST_CAUTION = 200


class Rarity(NamedTuple):
    """For each word: its counts' sum, and the sum at which a neighbour of its weighs a half."""

    sums: Array
    halfway: Array

    @classmethod
    def of(cls, row_sums: Array) -> "Rarity":
        sums = np.maximum(row_sums, 1).astype(np.float32)
        return cls(sums, np.minimum(_CAUTION * np.sqrt(sums), _MOST_CAUTION))

    @classmethod
    def unknown(cls, size: int) -> "Rarity":
        """Every weight is 1."""
        return cls(np.ones(size, np.float32), np.zeros(size, np.float32))

    def take(self, rows: Array) -> "Rarity":
        return Rarity(self.sums[rows], self.halfway[rows])

    def weights(self, queries: Array, candidates: Array) -> Array:
        sums = self.sums[candidates]
        return sums / (sums + self.halfway[queries])


def is_weighed(counts: Table) -> bool:
    """Whether rare words are held back among these counts, and in a space made from them."""
    return not counts.is_foreign and len(counts.rows) >= _LEAST_WORDS


def rarity_settings(counts: Table, row_sums: Array) -> dict[str, str]:
    """For a space: the sums at ranks 1, 2, 4, 8 and so on, few enough to travel in a TSV header."""
    if not is_weighed(counts):
        return {}
    ranks = 2 ** np.arange((len(row_sums) - 1).bit_length() + 1)
    sums = np.sort(row_sums)[::-1].take(ranks - 1, mode="clip")
    return {ROW_SUMS: "\n".join(f"{max(value, 1):.0f}" for value in sums)}


def rarity_in_space(space: Table) -> Rarity | None:
    """From the setting and each word's rank alone, so that every format gives the same answers."""
    try:
        known = np.array(entries_of(space.settings, ROW_SUMS), float)
    except ValueError:
        return None
    if space.kind != "space" or not len(known) or not ((known >= 1) & (known < 1e30)).all():
        return None
    ranks = np.log2(np.arange(1, len(space.rows) + 1))
    return Rarity.of(np.exp(np.interp(ranks, np.arange(len(known)), np.log(known))))
