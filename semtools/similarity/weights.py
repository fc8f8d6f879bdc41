"""Turning counts into weights, a few rows at a time so that no wide copy of the cells is made."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.kernels import kernel
from semtools.runtime.memory import release_pages
from semtools.runtime.threads import costed_parts, in_parts, parallel_map
from semtools.sparse.csr import Csr, Rows
from semtools.table import Table

# Given some rows of a matrix and their numbers, returns a value for each of their cells.
Weigh: TypeAlias = Callable[[Csr, Array], Array]

_CELLS_A_SLICE = 1 << 18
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


def margins(matrix: Csr) -> tuple[Array, Array]:
    """The sums of the rows and of the columns."""
    height, width = matrix.shape
    row_sums = np.empty(height)

    def column_sums(span: tuple[int, int]) -> Array:
        sums = np.zeros(width)
        _add_margins(Rows.of(matrix), *span, row_sums, sums)
        return sums

    parts = costed_parts(matrix.indptr, max(16 * width, _CELLS_A_SLICE))
    return row_sums, sum(parallel_map(column_sums, parts), np.zeros(width))


@kernel
def _add_margins(matrix: Rows, start: int, stop: int, row_sums: Array, column_sums: Array) -> None:
    for row in range(start, stop):
        total = 0.0
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            total += matrix.data[cell]
            column_sums[np.uint32(matrix.indices[cell])] += matrix.data[cell]
        row_sums[row] = total


def reciprocals(values: Array) -> Array:
    """0 for 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def inverse_document_frequency(document_frequency: Array, n_documents: int) -> Array:
    """ln((1 + n) / (1 + df)) + 1, as scikit-learn's smooth_idf."""
    return np.log((1 + n_documents) / (1 + document_frequency)) + 1


class Ppmi:
    """The PPMI matrix of a table of counts, as much of it as is asked for.

    A `soft` one takes log(1 + 2·ratio) for log(max(1, ratio)), so every seen pair counts.
    """

    def __init__(self, table: Table, soft: bool = False) -> None:
        self._counts, self._is_soft = table.sparse(), soft
        self.row_sums, self._column_sums = margins(self._counts)
        self._factor = self.row_sums.sum() * (2 if soft else 1)

    def _weigh(self, part: Csr, rows: Array, dtype: Any) -> Array:
        ratios = np.empty(part.cells, dtype)
        _ratios(Rows.of(part), self.row_sums[rows], self._column_sums, self._factor, ratios)
        (np.add if self._is_soft else np.maximum)(ratios, 1, out=ratios)
        return np.log(ratios, out=ratios)

    def rows(self, rows: Array) -> Csr:
        """Only their positive cells."""
        counts = self._counts.take_rows(rows)
        weights = self._weigh(counts, rows, np.float64)
        return counts.with_data(weights).keep(weights > 0)

    def in_place_of_counts(self, dtype: Any) -> Csr:
        """With its zeros left in, which saves a second array of indices."""
        return reweighted(self._counts, lambda part, rows: self._weigh(part, rows, dtype), dtype)


@kernel
def _ratios(
    counts: Rows, row_sums: Array, column_sums: Array, factor: float, ratios: Array
) -> None:
    """Each count times the factor, over the product of its margins."""
    for row in range(len(row_sums)):
        for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
            expected = row_sums[row] * column_sums[np.uint32(counts.indices[cell])]
            ratios[cell] = counts.data[cell] * factor / expected if expected else 0.0
