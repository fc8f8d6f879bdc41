"""Every word's nearest neighbours by cosine, exactly, with each pair multiplied once.

The words are cut into panels. A panel is multiplied with itself and with all later words, a tile
at a time, and each cosine is offered to the lists of both its words.
"""

import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel, trailing_zeros
from semtools.runtime.blas import blas_threads
from semtools.runtime.progress import task
from semtools.runtime.threads import even_parts, parallel_map
from semtools.similarity.neighbours import Ranked
from semtools.similarity.rarity import Rarity
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import multiplier

_PANEL = 1024
# A sparse tile is tall, since its panel is read into the cache anew for each.
_DENSE_TILE_ROWS, _SPARSE_TILE_ROWS = 512, 8192
_GROUP = 64
# Keeps rounding in the quick test from turning away a word that ties.
_SLACK = 1e-6


class _Lists(NamedTuple):
    """For each word, a heap of its best candidates so far, with the worst on top."""

    # Weighed cosines.
    keys: Array
    words: Array
    # Just under the worst key, side by side so that many can be tested at once.
    floors: Array

    @classmethod
    def empty(cls, size: int, k: int, floor: float) -> "_Lists":
        keys, words = np.full((size, k), floor), np.full((size, k), -1, np.int32)
        return cls(keys, words, np.full(size, floor, np.float32))


def thesaurus(unit_rows: Array | Csr, k: int, rarity: Rarity | None) -> Iterator[Ranked]:
    """The k best for each row by weighed cosine. Sparse rows that share nothing are left out."""
    size = unit_rows.shape[0]
    weighing = rarity or Rarity.unknown(size)
    is_sparse = isinstance(unit_rows, Csr)
    floor, height = (1e-30, _SPARSE_TILE_ROWS) if is_sparse else (-2.0, _DENSE_TILE_ROWS)
    # A word's candidates from its own panel on are gathered by one thread; the others by any.
    later, earlier = (_Lists.empty(size, k, floor) for _ in range(2))
    blocks, panels = even_parts(size, height), even_parts(size, _PANEL)
    found: list[Ranked] = []
    locks = [threading.Lock() for _ in blocks]

    def search(panel: tuple[int, int]) -> tuple[int, int]:
        first, last = panel
        cosines = _with_panel(unit_rows, first, last)
        # Whatever cannot beat the earlier words need not be listed.
        later.floors[first:last] = earlier.floors[first:last]
        for number in range(first // height, len(blocks)):
            start, stop = max(blocks[number][0], first), blocks[number][1]
            tile = cosines(start, stop)
            with locks[number]:
                _offer_tile(tile, start, first, weighing, earlier, later)
        return panel

    # A panel's lists are complete once it and all those before it have been searched.
    with task("finding neighbours", size**2) as advance, blas_threads(1):
        for first, last in parallel_map(search, panels):
            advance((size - first) ** 2 - (size - last) ** 2)
            found.append(_merged(earlier, later, first, last, weighing))
    yield from found


def _with_panel(rows: Array | Csr, first: int, last: int) -> Callable[[int, int], Array]:
    """A function that gives the cosines of a span of words with this panel."""
    if isinstance(rows, Csr):
        multiply = multiplier(transposed(rows.between(first, last)))
        return lambda start, stop: multiply(rows.between(start, stop))
    panel, tile = rows[first:last].T, np.empty((_DENSE_TILE_ROWS, last - first), np.float32)
    return lambda start, stop: np.matmul(rows[start:stop], panel, out=tile[: stop - start])


def _merged(earlier: _Lists, later: _Lists, start: int, stop: int, rarity: Rarity) -> Ranked:
    keys = np.hstack([earlier.keys[start:stop], later.keys[start:stop]])
    words = np.hstack([earlier.words[start:stop], later.words[start:stop]])
    best = np.lexsort((words, -keys))[:, : later.keys.shape[1]]
    keys, words = np.take_along_axis(keys, best, 1), np.take_along_axis(words, best, 1)
    rows, places = np.nonzero(words >= 0)
    keys, words, rows = keys[rows, places], words[rows, places], start + rows
    return Ranked(rows, words, (keys / rarity.weights(rows, words)).astype(np.float32))


@kernel
def _offer_tile(
    tile: Array, top: int, left: int, rarity: Rarity, of_rows: _Lists, of_columns: _Lists
) -> None:
    """The tile's corner is the pair of words (top, left)."""
    width = tile.shape[1]
    sums, halfway = rarity.sums[left : left + width], rarity.halfway[left : left + width]
    floors = of_columns.floors[left : left + width]
    for word in range(top, top + len(tile)):
        cosines, own_sum, own_halfway = tile[word - top], rarity.sums[word], rarity.halfway[word]
        # Within its own panel, a word meets every other as a column too.
        is_beyond = word >= left + width
        for start in range(0, width, _GROUP):
            own_floor = of_rows.floors[word] if is_beyond else np.float32(2)
            passed = np.uint64(0)
            for step in range(np.uint64(min(_GROUP, width - start))):
                at = np.uint64(start) + step
                for_row = cosines[at] * sums[at] >= own_floor * (sums[at] + own_halfway)
                for_column = cosines[at] * own_sum >= floors[at] * (own_sum + halfway[at])
                passed |= np.uint64(for_row | for_column) << step
            while passed:
                column = start + trailing_zeros(passed)
                passed &= passed - np.uint64(1)
                if is_beyond:
                    _offer(of_rows, word, left + column, cosines[column], rarity)
                if word != left + column:
                    _offer(of_columns, left + column, word, cosines[column], rarity)


@inline
def _offer(lists: _Lists, word: int, other: int, cosine: float, rarity: Rarity) -> None:
    """Put `other` in place of the worst on the word's list, if it is better."""
    key = np.float64(cosine) * (rarity.sums[other] / (rarity.sums[other] + rarity.halfway[word]))
    keys, words = lists.keys[word], lists.words[word]
    if not _is_worse(keys[0], words[0], key, other):
        return
    place, child = 0, 1
    while child < len(keys):
        if child + 1 < len(keys):
            child += _is_worse(keys[child + 1], words[child + 1], keys[child], words[child])
        if not _is_worse(keys[child], words[child], key, other):
            break
        keys[place], words[place] = keys[child], words[child]
        place, child = child, 2 * child + 1
    keys[place], words[place] = key, other
    if words[0] >= 0:
        lists.floors[word] = max(lists.floors[word], keys[0] - _SLACK)


@inline
def _is_worse(key: float, word: int, other_key: float, other: int) -> bool:
    """Ties go to the earlier word."""
    return (key < other_key) | ((key == other_key) & (word > other))
