"""Turning counts into weights."""

import numpy as np

from semtools.arrays import Array, Csr, stack_rows
from semtools.table import Table
from semtools.threads import costed_parts, in_parts


def inverse_document_frequency(holders: Array, documents: int) -> Array:
    """Smoothed, so that a word in every document still counts a little."""
    return np.log((1 + documents) / (1 + holders)) + 1


def ppmi(rows: Csr, row_sums: Array, column_sums: Array) -> Csr:
    """PPMI for some rows of counts, given their sums and the whole table's column sums."""
    expected = np.repeat(row_sums, np.diff(rows.indptr)) * column_sums[rows.indices]
    ratios = rows.data * column_sums.sum() / expected
    positive = rows.with_data(ratios).keep(ratios > 1)
    return positive.with_data(np.log(positive.data))


class Ppmi:
    """The PPMI matrix of a table of counts, as much of it as is asked for."""

    def __init__(self, table: Table) -> None:
        counts = self._counts = table.sparse()
        self._row_sums = self._column_sums = counts.row_sums()
        if not table.is_symmetric:
            self._column_sums = np.bincount(counts.indices, counts.data, counts.shape[1])

    def rows(self, rows: Array) -> Csr:
        return ppmi(self._counts.take_rows(rows), self._row_sums[rows], self._column_sums)

    def whole(self) -> Csr:
        def block(start: int, stop: int) -> Csr:
            rows = self._counts.between(start, stop)
            weights = ppmi(rows, self._row_sums[start:stop], self._column_sums)
            return weights.with_data(weights.data.astype(np.float32))

        blocks = in_parts(block, costed_parts(self._counts.indptr, 1 << 17))
        return stack_rows(blocks, self._counts.shape[1])
