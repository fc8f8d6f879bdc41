"""Assigning rows to folds that mirror the classes and keep groups and duplicates whole."""

from collections.abc import Hashable, Sequence

import numpy as np

from semtools.arrays import Array


def tied_units(count: int, *ties: Sequence[Hashable]) -> Array:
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


def assign_folds(classes: Array, units: Array, folds: int, seed: int) -> Array:
    """Each row's fold. Units go, the largest first, where their classes are scarcest."""
    sizes = np.bincount(units)
    members = np.split(classes[units.argsort(kind="stable")], sizes.cumsum()[:-1])
    order = np.random.default_rng(seed).permutation(len(sizes))
    held, totals = np.zeros((classes.max() + 1, folds), np.int64), np.zeros(folds)
    fold_of = np.empty(len(sizes), np.int64)
    for unit in order[np.argsort(-sizes[order], kind="stable")]:
        # The second term is below 1, so it only breaks ties, in favour of the smaller fold.
        fold = (held[members[unit]].sum(axis=0) + totals / len(classes)).argmin()
        np.add.at(held[:, fold], members[unit], 1)
        totals[fold] += sizes[unit]
        fold_of[unit] = fold
    return fold_of[units]
