"""Knowing stylo's table of word frequencies, which is saved like any other matrix."""

import os
from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.table import Table

_FILE_NAME = "table_with_frequencies"
# Percentages, with room for rounding.
_GREATEST_SUM = 100.5
_LEAST_WORDS = 30


def marked_if_frequencies(table: Table, path: str, is_from_r: bool) -> Table:
    """The table, marked as frequencies if it has stylo's file name or stylo's numbers.

    Those are percentages or shares of each text, for words in falling order, down or across.
    A table that R did not write must show them more plainly.
    """
    if table.kind != "features" or (values := table.dense()).min() < 0:
        return table
    if len(table.columns) > _LEAST_WORDS and table.columns[0].lower() == "length":
        # As our own table has it, in CSV without its settings.
        rest = replace(
            table,
            values=values[:, 1:],
            columns=table.columns[1:],
            row_statistics={"length": values[:, 0]},
        )
        marked = marked_if_frequencies(rest, path, is_from_r)
        return marked if marked.feature_kind else table
    by_row, by_column = values.mean(axis=1), values.mean(axis=0)
    # Words differ in frequency far more than texts differ in their share of common words.
    words_run_down = not table.labels and by_row.std() >= by_column.std()
    means, sums = (
        (by_row, values.sum(axis=0)) if words_run_down else (by_column, values.sum(axis=1))
    )
    words = table.rows if words_run_down else table.columns
    if is_from_r and not table.labels and table.rows[-1] != str(len(table.rows)):
        has_words = _falling(means) > 0.6
    else:
        has_words = _are_common_words(words, means)
    is_named_so = os.path.basename(path).startswith(_FILE_NAME)
    if not is_named_so and not (has_words and sums.max() <= _GREATEST_SUM):
        return table
    return replace(
        table, feature_kind="frequencies", column_kind="documents" if words_run_down else None
    )


def _are_common_words(names: list[str], means: Array) -> bool:
    """Whether they are many, are not numbered like `x1`, and fall steeply, as by Zipf's law."""
    is_spelled = 2 * sum(name.isalpha() for name in names) > len(names)
    is_steep = means[0] > 2 * np.median(means)
    return len(names) >= _LEAST_WORDS and is_spelled and is_steep and _falling(means) > 0.6


def _falling(means: Array) -> float:
    """1 for numbers in falling order. stylo's order, by the count in all texts, is nearly that."""
    ranks = np.argsort(np.argsort(-means, kind="stable"))
    return float(np.corrcoef(ranks, np.arange(len(means)))[0, 1]) if len(means) > 2 else 0
