"""Statistics of terms over training rows."""

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.dataset import Dataset
from semtools.kernels import kernel
from semtools.sparse.csr import Csr, Rows


def term_statistics(dataset: Dataset, source: str, rows: Array) -> tuple[Array, Array]:
    """Each term's document frequency and total count in these rows."""
    counts = Csr.of(dataset.values[source])
    tallies = np.zeros((counts.shape[1], 2))
    _tally(Rows.of(counts), rows, tallies)
    return tallies[:, 0], tallies[:, 1]


@kernel
def _tally(counts: Rows, rows: Array, tallies: Array) -> None:
    for row in rows:
        for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
            tallies[np.uint32(counts.indices[cell]), 0] += 1
            tallies[np.uint32(counts.indices[cell]), 1] += counts.data[cell]


def class_divergences(counts: Csr, rows: Array, classes: Array, terms: Array) -> Array:
    """For each term, the Kullback-Leibler divergence of its documents' classes from all terms'.

    Each term is credited with one more document, spread over the classes as all terms are. With
    two classes, the divergence's root is about in proportion to the naive Bayes log ratio.
    """
    column_of = np.full(counts.shape[1], -1, np.int32)
    column_of[terms] = np.arange(len(terms))
    order, edges = classes.argsort(kind="stable"), running_sum(np.bincount(classes))
    room = min(counts.cells, len(terms) * (len(edges) - 1))
    by_class = Rows(np.zeros(len(edges), np.int64), *np.empty((2, room + 1), np.int32))
    totals, gains = np.zeros(len(terms), np.int32), np.zeros(len(terms))
    _count_by_class(Rows.of(counts), rows[order], edges, column_of, totals, by_class)
    _sum_gains(by_class, totals, gains)
    return np.maximum(gains / (totals + 1) - np.log1p(totals), 0)


@kernel
def _count_by_class(
    counts: Rows, rows: Array, edges: Array, column_of: Array, seen: Array, by_class: Rows
) -> None:
    """Fill a row of document frequencies for each class. `seen` starts and ends as zeros."""
    size = 0
    for number in range(len(edges) - 1):
        for row in rows[edges[number] : edges[number + 1]]:
            for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
                column = column_of[np.uint32(counts.indices[cell])]
                if column >= 0:
                    by_class.indices[np.uint64(size)] = column
                    size += seen[np.uint32(column)] == 0
                    seen[np.uint32(column)] += 1
        for cell in range(by_class.indptr[number], size):
            column = np.uint32(by_class.indices[cell])
            by_class.data[cell], seen[column] = seen[column], 0
        by_class.indptr[number + 1] = size


@kernel
def _sum_gains(by_class: Rows, totals: Array, gains: Array) -> None:
    """With p = (df + prior) / total, the sum of p ln(p / prior) needs only classes with df > 0."""
    whole = by_class.data[: by_class.indptr[-1]].sum()
    for number in range(len(by_class.indptr) - 1):
        start, stop = by_class.indptr[number], by_class.indptr[number + 1]
        prior = by_class.data[start:stop].sum() / max(whole, 1)
        for cell in range(start, stop):
            column, found = np.uint32(by_class.indices[cell]), by_class.data[cell]
            totals[column] += found
            gains[column] += (found + prior) * np.log(1 + found / prior)
