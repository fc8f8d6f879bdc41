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
    seen = np.zeros(len(terms), np.int32)
    size = _count_by_class(Rows.of(counts), rows[order], edges, column_of, seen, by_class)
    shape = len(edges) - 1, len(terms)
    found = Csr(by_class.indptr, by_class.indices[:size], by_class.data[:size], shape)
    masses = found.row_sums()
    priors = (masses / max(masses.sum(), 1))[found.row_of_cells()]
    # With p = (df + prior) / total, the sum of p ln(p / prior) needs only the classes with df > 0.
    gains = (found.data + priors) * np.log1p(found.data / priors)
    totals = np.bincount(found.indices, found.data, len(terms)) + 1
    return np.maximum(np.bincount(found.indices, gains, len(terms)) / totals - np.log(totals), 0)


@kernel
def _count_by_class(
    counts: Rows, rows: Array, edges: Array, column_of: Array, seen: Array, by_class: Rows
) -> int:
    """Fill a row of document frequencies for each class, and return the number of cells."""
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
    return size
