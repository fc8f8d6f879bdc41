"""stylo's table of word frequencies, which R writes like any other matrix."""

import os
from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.table import Table

_FILE_NAME = "table_with_frequencies"
# Percentages, with room for rounding.
_GREATEST_SUM = 100.5


def marked_if_stylo(table: Table, path: str) -> Table:
    """A matrix from R, marked as frequencies if it has stylo's file name or stylo's numbers.

    Those are percentages of each text, for words in falling order, which mostly run down.
    """
    if table.kind != "features" or table.labels or (values := table.dense()).min() < 0:
        return table
    by_row, by_column = values.mean(axis=1), values.mean(axis=0)
    # Words differ in frequency far more than texts differ in their share of common words.
    words_run_down = by_row.std() >= by_column.std()
    means, sums = (
        (by_row, values.sum(axis=0)) if words_run_down else (by_column, values.sum(axis=1))
    )
    has_own_names = table.rows[-1] != str(len(table.rows))
    looks_so = has_own_names and sums.max() <= _GREATEST_SUM and _mostly_falls(means)
    if not looks_so and not os.path.basename(path).startswith(_FILE_NAME):
        return table
    return replace(
        table, feature_kind="frequencies", column_kind="documents" if words_run_down else None
    )


def _mostly_falls(values: Array) -> bool:
    """stylo sorts by the count in all texts, which is nearly the order of the mean percentage."""
    ranks = np.argsort(np.argsort(-values, kind="stable"))
    return len(values) > 2 and np.corrcoef(ranks, np.arange(len(values)))[0, 1] > 0.6
