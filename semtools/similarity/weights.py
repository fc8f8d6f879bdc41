"""Turning counts into weights, a few rows at a time so that no wide copy of the cells is made."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.runtime.memory import release_pages
from semtools.runtime.threads import costed_parts, in_parts, parallel_map
from semtools.sparse.csr import Csr, stack_rows
from semtools.table import Table

# Given some rows of a matrix and their numbers, returns a value for each of their cells.
Weigh: TypeAlias = Callable[[Csr, Array], Array]

_CELLS_A_SLICE = 1 << 17
_CELLS_A_RELEASE = 1 << 25


def each_slice(matrix: Csr, work: Callable[[Csr, Array], Any]) -> list[Any]:
    return in_parts(
        lambda start, stop: work(matrix.between(start, stop), np.arange(start, stop)),
        costed_parts(matrix.indptr, _CELLS_A_SLICE),
    )


def by_cell(part: Csr, row_values: Array) -> Array:
    return np.repeat(row_values, np.diff(part.indptr))


def reweighted(matrix: Csr, weigh: Weigh, dtype: Any) -> Csr:
    """The same cells, sharing their indices, with other values."""
    data = np.empty(matrix.cells, dtype)

    def fill(part: Csr, rows: Array) -> None:
        first, last = matrix.indptr[rows[0]], matrix.indptr[rows[-1] + 1]
        data[first:last] = weigh(part, rows)
        if first // _CELLS_A_RELEASE != last // _CELLS_A_RELEASE or last == len(data):
            release_pages(matrix.data)

    each_slice(matrix, fill)
    return matrix.with_data(data)


def column_sums(matrix: Csr, weigh: Weigh = lambda part, rows: part.data) -> Array:
    width = matrix.shape[1]

    def sums(span: tuple[int, int]) -> Array:
        part = matrix.between(*span)
        return np.bincount(part.indices, weigh(part, np.arange(*span)), width)

    parts = costed_parts(matrix.indptr, max(width, _CELLS_A_SLICE))
    return sum(parallel_map(sums, parts), np.zeros(width))


def reciprocals(values: Array) -> Array:
    """0 for 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def inverse_document_frequency(document_frequency: Array, n_documents: int) -> Array:
    """ln((1 + n) / (1 + df)) + 1, as scikit-learn's smooth_idf."""
    return np.log((1 + n_documents) / (1 + document_frequency)) + 1


class Ppmi:
    """The PPMI matrix of a table of counts, as much of it as is asked for.

    A `soft` one takes log(1 + ratio) for log(max(1, ratio)), so no seen pair counts for nothing.
    """

    def __init__(self, table: Table, soft: bool = False) -> None:
        self._bounded = np.add if soft else np.maximum
        counts = self._counts = table.sparse()
        rows = counts.row_sums()
        columns = rows if table.is_symmetric else column_sums(counts)
        self._total = rows.sum()
        self._row_sums, self._column_sums = (np.where(sums, sums, 1) for sums in (rows, columns))

    def _weigh(self, part: Csr, rows: Array, dtype: Any) -> Array:
        expected = by_cell(part, self._row_sums[rows])
        expected *= self._column_sums.take(part.indices)
        ratios = np.divide(part.data * self._total, expected, out=expected).astype(dtype)
        return np.log(self._bounded(ratios, 1, out=ratios), out=ratios)

    def _positive(self, part: Csr, rows: Array, dtype: Any) -> Csr:
        weights = self._weigh(part, rows, dtype)
        return part.with_data(weights).keep(weights > 0)

    def rows(self, rows: Array) -> Csr:
        return self._positive(self._counts.take_rows(rows), rows, np.float64)

    def whole(self) -> Csr:
        blocks = each_slice(self._counts, lambda part, rows: self._positive(part, rows, np.float32))
        return stack_rows(blocks, self._counts.shape[1])

    def in_place_of_counts(self, dtype: Any) -> Csr:
        """With its zeros left in, which saves a second array of indices."""
        return reweighted(self._counts, lambda part, rows: self._weigh(part, rows, dtype), dtype)
