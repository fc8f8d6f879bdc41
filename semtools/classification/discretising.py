"""Cutting features into intervals by Fayyad and Irani's rule, for discrete naive Bayes."""

import numpy as np

from semtools.arrays import Array
from semtools.classification.c45 import x_log_x_up_to
from semtools.classification.fitted import Steps
from semtools.kernels import inline, kernel


def discrete_bayes(values: Array, classes: Array, count: int) -> Steps:
    """Counts are smoothed by adding one. A feature without a cut says nothing."""
    sizes = np.bincount(classes, minlength=count)
    base = np.log((sizes + 1) / (sizes + 1).sum())
    features: list[int] = []
    cuts, gains = [np.empty(0)], [np.empty((0, count))]
    x_log_x, tallies = x_log_x_up_to(len(classes)), np.empty((2, count), np.int64)
    for feature, column in enumerate(np.ascontiguousarray(values.T)):
        order = column.argsort()
        ranked, ranked_classes, starts = column[order], classes[order], np.zeros(len(order), bool)
        if not _cut(ranked, ranked_classes, x_log_x, tallies, starts):
            continue
        places = np.flatnonzero(starts)
        seen = np.ones((len(places) + 1, count))
        np.add.at(seen, (starts.cumsum(), ranked_classes), 1)
        logs = np.log(seen / seen.sum(axis=0))
        base += logs[0]
        features += [feature] * len(places)
        cuts.append((ranked[places - 1].astype(np.float64) + ranked[places]) / 2)
        gains.append(np.diff(logs, axis=0))
    return Steps(np.array(features, np.int64), np.concatenate(cuts), np.concatenate(gains), base)


@inline
def _entropy(tally: Array, x_log_x: Array) -> tuple[float, int]:
    """In bits, and the number of classes present."""
    total, present, mass = 0, 0, 0.0
    for size in tally:
        total += size
        present += size > 0
        mass += x_log_x[size]
    return (x_log_x[total] - mass) / total, present


@inline
def _best_cut(values: Array, classes: Array, x_log_x: Array, tallies: Array) -> int:
    """The first place above the most informative cut, or 0 if it is not worth describing."""
    below, above, size = tallies[0], tallies[1], len(values)
    for number in range(len(below)):
        below[number] = above[number] = 0
    for number in classes:
        above[number] += 1
    whole, present = _entropy(above, x_log_x)
    best, least, price = 0, np.inf, 0.0
    for place in range(1, size):
        below[classes[place - 1]] += 1
        above[classes[place - 1]] -= 1
        if values[place] > values[place - 1]:
            low, low_present = _entropy(below, x_log_x)
            high, high_present = _entropy(above, x_log_x)
            bits = place * low + (size - place) * high
            if bits < least:
                best, least, price = place, bits, low_present * low + high_present * high
    outcomes = present * np.log2(3.0) + np.log2(1 - 2 * 3.0**-present)
    price += np.log2(max(size - 1.0, 1.0)) + outcomes - present * whole
    return best if size * whole - least > price else 0


@kernel
def _cut(values: Array, classes: Array, x_log_x: Array, tallies: Array, starts: Array) -> int:
    """Mark where intervals start among sorted values, and return the number of cuts."""
    start = cuts = 0
    while start < len(values):
        stop = start + 1
        while stop < len(values) and not starts[stop]:
            stop += 1
        place = _best_cut(values[start:stop], classes[start:stop], x_log_x, tallies)
        if place:
            starts[start + place] = True
            cuts += 1
        else:
            start = stop
    return cuts
