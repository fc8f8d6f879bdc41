"""Dealing rows into folds that mirror the classes and keep groups and duplicates whole."""

from collections.abc import Hashable, Sequence

import numpy as np

from semtools.arrays import Array


def bundles_of(count: int, *ties: Sequence[Hashable]) -> Array:
    """A number for each row, the same for rows that a chain of equal, non-empty ties joins."""
    leaders = list(range(count))

    def leader(row: int) -> int:
        while leaders[row] != row:
            leaders[row] = leaders[leaders[row]]
            row = leaders[row]
        return row

    for keys in ties:
        first_rows: dict[Hashable, int] = {}
        for row, key in enumerate(keys):
            if key:
                leaders[leader(row)] = leader(first_rows.setdefault(key, row))
    return np.unique([leader(row) for row in range(count)], return_inverse=True)[1]


def deal(classes: Array, bundles: Array, folds: int, seed: int) -> Array:
    """Each row's fold. Bundles go, the largest first, where their classes are scarcest."""
    sizes = np.bincount(bundles)
    members = np.split(classes[bundles.argsort(kind="stable")], sizes.cumsum()[:-1])
    order = np.random.default_rng(seed).permutation(len(sizes))
    held, totals = np.zeros((classes.max() + 1, folds), np.int64), np.zeros(folds)
    fold_of = np.empty(len(sizes), np.int64)
    for bundle in order[np.argsort(-sizes[order], kind="stable")]:
        # The second term is below 1, so it only breaks ties, in favour of the smaller fold.
        fold = (held[members[bundle]].sum(axis=0) + totals / len(classes)).argmin()
        np.add.at(held[:, fold], members[bundle], 1)
        totals[fold] += sizes[bundle]
        fold_of[bundle] = fold
    return fold_of[bundles]
