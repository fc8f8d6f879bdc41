"""Turning counts into weights."""

import numpy as np

from semtools.arrays import Array, Csr


def inverse_document_frequency(holders: Array, documents: int) -> Array:
    """Smoothed, so that a word in every document still counts a little."""
    return np.log((1 + documents) / (1 + holders)) + 1


def ppmi(rows: Csr, row_sums: Array, column_sums: Array) -> Csr:
    """PPMI for some rows of counts, given their sums and the whole table's column sums."""
    expected = np.repeat(row_sums, np.diff(rows.indptr)) * column_sums[rows.indices]
    ratios = rows.data * column_sums.sum() / expected
    positive = rows.with_data(ratios).keep(ratios > 1)
    return positive.with_data(np.log(positive.data))
