"""Another program's word frequencies, made fit to compare."""

from dataclasses import replace

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.formats.column_names import LENGTH
from semtools.formats.documents.folders import authors_in
from semtools.formats.streams.records import column_name
from semtools.runtime.progress import note
from semtools.settings import Settings
from semtools.similarity.weights import inverse_document_frequency
from semtools.table import Table

TABLE_WORDS = 2000
# Delta needs texts that have this many different words, or else this share of the table's.
_FEWEST_WORDS, _LEAST_FULL = 40, 0.25
_DIVIDED = "divided-by-length"


def as_compared(table: Table, max_words: int | None, is_by_delta: bool) -> Table:
    """For Delta, as `sem-freq --table` would give them: the commonest words' shares of each text.

    Any other table stays as it is.
    """
    if table.feature_kind != "frequencies" or not table.is_foreign:
        return table
    table = _turned(table)
    if not is_by_delta:
        return replace(table, feature_kind=None) if table.column_kind else table
    if table.column_kind:
        note("comparing the words; to compare the texts, pass it through sem-convert --transpose")
        return replace(table, kind="counts", values=table.sparse(), feature_kind=None)
    if _are_short(table):
        note("taking the rows for short texts, compared by the cosine of their tf-idf")
        return replace(table, values=_tf_idf(table), feature_kind=None)
    # Shares in stylo's order are a finished table. Any other may hold every word of the texts.
    is_finished = table.has_commonest_first and not table.is_whole
    table = _shares(table) if table.is_whole else table
    table = table.top(max_words or (None if is_finished else TABLE_WORDS))
    note(f"taking the rows for texts, compared by the frequencies of {len(table.columns):,} words")
    return table


def as_classified(table: Table) -> Table:
    """A training table with a row for each text, and nothing in it that tells a text's length."""
    table = _by_text(table)
    is_of_texts = table.feature_kind == "frequencies" and not table.column_kind
    if not (is_of_texts and table.is_foreign and table.is_whole):
        return table
    if np.mean(table.dense() > 0) < _LEAST_FULL:
        note("taking the numbers for counts of words, and weighing them as tf-idf")
        return replace(table, kind="counts", values=table.sparse())
    note("taking the numbers for counts of words, and dividing them by each text's length")
    return replace(_shares(table), settings={_DIVIDED: "yes"})


def like_training(table: Table, training: Settings) -> Table:
    """Counts become shares if those of the training table did."""
    table = _by_text(table)
    return _shares(table) if _DIVIDED in training and table.is_whole else table


def _by_text(table: Table) -> Table:
    """stylo's shares, turned so that the texts are rows, with the authors that their names give."""
    if table.feature_kind != "frequencies" or not table.is_foreign:
        return table
    table = _turned(table)
    return replace(table, labels=table.labels or authors_in(table.rows))


def _turned(table: Table) -> Table:
    return table.transposed() if table.column_kind and not table.is_whole else table


def _are_short(table: Table) -> bool:
    """Whether the texts lack nearly every word, so that z-scores would blow chance up."""
    words_a_text = np.median(np.count_nonzero(table.dense(), axis=1))
    return bool(words_a_text < min(_FEWEST_WORDS, _LEAST_FULL * len(table.columns)))


def _tf_idf(table: Table) -> Array:
    """Rows of length 1. Fractions are taken to be weighed already."""
    values = table.dense(np.float64)
    if table.is_whole:
        values = values * inverse_document_frequency(np.count_nonzero(values, axis=0), len(values))
    return unit_rows(values)


def _shares(table: Table) -> Table:
    """Counts over their text's length: that in a column of its own, or else their sum."""
    counts, words = table.dense(np.float64), table.columns
    sums = counts.sum(axis=1)
    lengths = table.row_statistics.get("length", sums)
    for place, word in enumerate(words):
        # `total` and `length` may as well be words of the texts.
        if column_name(word) in LENGTH and (2 * counts[:, place] >= sums).all():
            lengths, counts = counts[:, place], np.delete(counts, place, axis=1)
            words = words[:place] + words[place + 1 :]
            break
    return replace(table, values=counts / np.maximum(lengths, 1)[:, None], columns=words)
