"""Another program's word frequencies, made fit to compare."""

from dataclasses import replace

import numpy as np

from semtools.formats.column_names import LENGTH
from semtools.formats.streams.records import column_name
from semtools.runtime.progress import note
from semtools.table import Table

TABLE_WORDS = 2000


def as_compared(table: Table, max_words: int | None, is_by_delta: bool) -> Table:
    """For Delta, as `sem-freq --table` would give them: the commonest words' shares of each text.

    Any other table stays as it is.
    """
    if table.feature_kind != "frequencies" or not table.is_foreign:
        return table
    if table.column_kind == "documents" and not table.is_whole:
        table = table.transposed()
    if not is_by_delta:
        return replace(table, feature_kind=None) if table.column_kind else table
    if table.column_kind:
        note("comparing the words; to compare the texts, pass it through sem-convert --transpose")
        return replace(table, kind="counts", values=table.sparse(), feature_kind=None)
    # Shares in stylo's order are a finished table. Any other may hold every word of the texts.
    is_finished = table.has_commonest_first and not table.is_whole
    table = _shares(table) if table.is_whole else table
    table = table.top(max_words or (None if is_finished else TABLE_WORDS))
    note(f"taking the rows for texts, compared by the frequencies of {len(table.columns):,} words")
    return table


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
