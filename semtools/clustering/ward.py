"""Ward's hierarchy from the clusters' centres, with no table of distances.

Two clusters that are each other's nearest will be merged whatever happens elsewhere, so each
round merges all such pairs, and searches again only for those that lost their nearest.
"""

import numpy as np

from semtools.arrays import Array
from semtools.geometry import squared_lengths
from semtools.runtime.progress import task
from semtools.runtime.threads import even_parts

_MOST_ROWS_IN_DOUBLE = 4000
_BLOCK_CELLS = 1 << 21


class _Forest:
    """The clusters not yet merged. Each lives in the slot of one of its rows."""

    def __init__(self, points: Array) -> None:
        self.centres = points - points.mean(axis=0, dtype=np.float64)
        self.unit = float(np.abs(self.centres).max()) or 1.0
        self.centres /= self.unit
        size = len(points)
        self.sizes, self.heights, self.nodes = np.ones(size), np.zeros(size), np.arange(size)
        self.merges, self.count = np.empty((size - 1, 4)), 0

    def merge(self, kept: Array, gone: Array) -> None:
        steps = self.centres[gone] - self.centres[kept]
        sizes = self.sizes[kept] + self.sizes[gone]
        shares = self.sizes[gone] / sizes
        heights = np.sqrt(2 * self.sizes[kept] * shares * squared_lengths(steps))
        # Rounding must not put a merge below its parts.
        heights = np.maximum(heights, np.maximum(self.heights[kept], self.heights[gone]))
        numbers = self.count + np.arange(len(kept))
        self.merges[numbers] = np.c_[self.nodes[kept], self.nodes[gone], heights * self.unit, sizes]
        self.centres[kept] += steps * shares[:, None]
        self.sizes[kept], self.sizes[gone], self.heights[kept] = sizes, 0, heights
        self.nodes[kept], self.count = len(self.nodes) + numbers, self.count + len(kept)

    def merge_copies(self) -> None:
        """Equal rows all choose the same nearest, and would otherwise take a round each."""
        marks = (self.centres * np.sqrt(np.arange(self.centres.shape[1]) + np.pi)).sum(axis=1)
        slots = np.argsort(marks, kind="stable")
        while len(places := np.flatnonzero(np.diff(marks[slots]) == 0)):
            places = places[(self.centres[slots[places]] == self.centres[slots[places + 1]]).all(1)]
            if not len(places):
                return
            places = places[places % 2 == places[0] % 2]
            self.merge(slots[places], slots[places + 1])
            slots = np.delete(slots, places + 1)

    def tree(self) -> Array:
        size, order = len(self.nodes), np.argsort(self.merges[:, 2], kind="stable")
        tree, renumbered = self.merges[order], np.r_[:size, size + np.argsort(order)]
        tree[:, :2] = np.sort(renumbered[tree[:, :2].astype(int)], axis=1)
        return tree


def ward_tree(points: Array) -> Array:
    forest, size = _Forest(points), len(points)
    forest.merge_copies()
    dtype = np.float64 if size <= _MOST_ROWS_IN_DOUBLE else np.float32
    nearest, costs, is_stale = np.arange(size), np.zeros(size), np.ones(size, bool)
    with task("merging", size) as advance:
        while len(alive := np.flatnonzero(forest.sizes)) > 1:
            centres, rarities = forest.centres[alive].astype(dtype), 1 / forest.sizes[alive]
            squares, rarities = squared_lengths(centres), rarities.astype(dtype)
            # With these two more columns, a product of rows is their squared distance.
            ones = np.ones_like(squares)
            targets = np.column_stack([-2 * centres, ones, squares]).T
            seekers = np.flatnonzero(is_stale[alive])
            for start, stop in even_parts(len(seekers), max(_BLOCK_CELLS // len(alive), 128)):
                block = seekers[start:stop]
                # What each merge would add to the inertia.
                prices = np.column_stack([centres[block], squares[block], ones[block]]) @ targets
                prices /= rarities[block, None] + rarities
                prices[np.arange(len(block)), block] = np.inf
                found = prices.argmin(axis=1)
                nearest[alive[block]] = alive[found]
                costs[alive[block]] = prices[np.arange(len(block)), found]
            kept = alive[(nearest[nearest[alive]] == alive) & (alive < nearest[alive])]
            if not len(kept):
                # Ties have made a ring.
                kept = alive[[costs[alive].argmin()]]
            gone, is_merged = nearest[kept], np.zeros(size, bool)
            forest.merge(kept, gone)
            is_merged[kept] = is_merged[gone] = True
            is_stale = is_merged | is_merged[nearest]
            advance(len(kept))
    return forest.tree()
