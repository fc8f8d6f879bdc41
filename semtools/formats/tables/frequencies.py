"""Knowing a table of texts' word frequencies, which is saved like any other matrix."""

import os
from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.table import Table, falling
from semtools.text.languages import stop_list

_FILE_NAME = "table_with_frequencies"
# Percentages, with room for rounding.
_GREATEST_SUM = 100.5
_LEAST_WORDS = 30
_LEADING_WORDS = 10


def marked_if_frequencies(table: Table, path: str, is_from_r: bool) -> Table:
    """The table, marked if it has stylo's file name, or words across or down with their numbers."""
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
    # Words differ in frequency far more than texts differ in their share of common words.
    words_run_down = not table.labels and values.mean(axis=1).std() >= values.mean(axis=0).std()
    if _are_function_words(table.columns, values):
        words_run_down = False
    elif not os.path.basename(path).startswith(_FILE_NAME):
        is_stylos = is_from_r and not table.labels and table.rows[-1] != str(len(table.rows))
        names, texts = (table.rows, values.T) if words_run_down else (table.columns, values)
        if not _are_frequencies(names, texts, words_run_down, is_stylos):
            return table
    return replace(
        table, feature_kind="frequencies", column_kind="documents" if words_run_down else None
    )


def _are_frequencies(names: list[str], texts: Array, words_run_down: bool, is_stylos: bool) -> bool:
    """Whether `texts`, a row for each, holds counts or shares of the words in `names`."""
    means, are_shares = texts.mean(axis=0), texts.sum(axis=1).max() <= _GREATEST_SUM
    # stylo's order, by the count in all texts, is nearly that of the means.
    is_in_order = falling(means) > 0.6
    if are_shares and is_in_order and (is_stylos or _are_common_words(names, means)):
        return True
    # A list of words may have measures beside it, such as length, which vary less than counts do.
    is_skewed = texts.std(axis=1) >= 0.6 * texts.mean(axis=1)
    if words_run_down and not (are_shares or is_skewed.all()):
        return False
    if _are_function_words(names, texts):
        return True
    # Other fractions are more likely words' vectors, or tf-idf, which is made for the cosine.
    is_tf_idf = np.isclose(np.median(np.linalg.norm(texts, axis=1)), 1, atol=0.01)
    is_plain = (texts == np.rint(texts)).all() or (are_shares and not (words_run_down or is_tf_idf))
    is_lower_case = 2 * sum(name == name.lower() for name in names) > len(names)
    return bool(is_plain and is_lower_case and _are_common_words(names, means))


def _are_function_words(names: list[str], texts: Array) -> bool:
    """Whether most of those with the largest numbers are, in English or in Turkish."""
    leading = [names[at].lower() for at in np.argsort(-texts.mean(axis=0))[:_LEADING_WORDS]]
    found = max(len(set(stop_list(lang)).intersection(leading)) for lang in ("en", "tr"))
    return found >= max(3, 0.6 * len(leading))


def _are_common_words(names: list[str], means: Array) -> bool:
    """Whether they are many, are not numbered like `x1`, and a few lead, as by Zipf's law."""
    is_spelled = 2 * sum(name.replace(" ", "").isalpha() for name in names) > len(names)
    return len(names) >= _LEAST_WORDS and is_spelled and means.max() > 2 * np.median(means)
