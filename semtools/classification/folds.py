"""Assigning rows to folds that mirror the classes and keep groups and duplicates whole."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.dataset import Dataset
from semtools.classification.duplicates import near_copies

ALWAYS_TRAINED_ON = -1


def copies_in(dataset: Dataset) -> list[tuple[int, int]]:
    """Pairs of rows that are equal, or nearly so."""
    pairs = [] if dataset.digests is None else list(_equal_pairs(dataset.digests.tolist()))
    if dataset.signatures is not None and dataset.lengths is not None:
        pairs += near_copies(dataset.signatures, dataset.lengths)
    return pairs


def _equal_pairs(keys: Iterable[Hashable]) -> Iterator[tuple[int, int]]:
    first_rows: dict[Hashable, int] = {}
    for row, key in enumerate(keys):
        if key and first_rows.setdefault(key, row) != row:
            yield first_rows[key], row


def tied_units(groups: list[str], pairs: Iterable[tuple[int, int]]) -> Array:
    """A number for each row, shared by rows that a chain of groups and of these pairs joins.

    The numbers rise in the order of the units' first rows.
    """
    leaders = list(range(len(groups)))

    def leader(row: int) -> int:
        while leaders[row] != row:
            leaders[row] = leaders[leaders[row]]
            row = leaders[row]
        return row

    for pair in chain(_equal_pairs(groups), pairs):
        first, second = sorted(map(leader, pair))
        leaders[second] = first
    return np.unique([leader(row) for row in range(len(groups))], return_inverse=True)[1]


def units_by_class(classes: Array, units: Array) -> Array:
    """How many units hold each class."""
    count = classes.max() + 1
    return np.bincount(np.unique(units * count + classes) % count)


def assign_folds(classes: Array, units: Array, folds: int, seed: int) -> Array:
    """Each row's fold. Units go, the largest first, where their classes are scarcest."""
    sizes = np.bincount(units)
    members, starts = classes[units.argsort(kind="stable")].tolist(), running_sum(sizes).tolist()
    order = np.random.default_rng(seed).permutation(len(sizes))
    held, totals = [[0] * folds for _ in range(classes.max() + 1)], [0] * folds
    fold_of = np.empty(len(sizes), np.int64)
    for unit in order[np.argsort(-sizes[order], kind="stable")].tolist():
        by_member = [held[number] for number in members[starts[unit] : starts[unit + 1]]]
        alike = map(sum, zip(*by_member, strict=True)) if by_member[1:] else by_member[0]
        # Ties go to the smaller fold.
        *_, fold = min(zip(alike, totals, range(folds), strict=True))
        for counts in by_member:
            counts[fold] += 1
        totals[fold] += len(by_member)
        fold_of[unit] = fold
    return fold_of[units]


def consecutive_folds(classes: Array, units: Array, folds: int) -> Array:
    """Each row's fold, or ALWAYS_TRAINED_ON where holding it out would leave a class no rows.

    A fold takes a stretch of each class in the input's order. Neighbours often share a story or a
    thread, and would make a model look surer than it is of new texts.
    """
    unit_classes = classes[np.unique(units, return_index=True)[1]]
    sizes, ranks = np.bincount(unit_classes), np.empty(len(unit_classes), np.int64)
    ranks[unit_classes.argsort(kind="stable")] = np.arange(len(ranks))
    ranks -= running_sum(sizes)[unit_classes]
    assigned = (ranks * folds // sizes[unit_classes])[units]
    is_stranded = units_by_class(classes, assigned)[classes] == 1
    return np.where(np.isin(units, units[is_stranded]), ALWAYS_TRAINED_ON, assigned)


def inner_folds(dataset: Dataset, rows: Array, classes: Array, count: int, splits: bool) -> Array:
    """Consecutive folds of whole units. With `splits`, groups are split if most classes have only
    one, such as one book."""
    copies = copies_in(dataset)
    units = tied_units(dataset.documents.groups, copies)[rows]
    if splits and np.median(units_by_class(classes, units)) < 2:
        units = tied_units([""] * len(dataset), copies)[rows]
    return consecutive_folds(classes, np.unique(units, return_inverse=True)[1], count)
