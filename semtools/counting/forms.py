"""Counting the forms behind stems, and behind phrases of stems."""

from collections.abc import Iterator

import numpy as np

from semtools.arrays import Array, grown, running_sum
from semtools.counting.ngrams import LONGEST
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import costed_parts, even_parts
from semtools.sparse.tally import tally
from semtools.text.forms import with_forms
from semtools.text.lexicon import ABSENT, Lexicon, Spans, padded
from semtools.text.tokenizer import Text, TokenBatch

_TOKENS_AT_A_TIME = 1 << 19
# Of a distinct form of a phrase: its slots in a hash table that may be growing, and its row.
_BYTES_A_FORM = 200


class _RowCounter:
    """Counts the distinct rows of matrices of ids."""

    def __init__(self, width: int) -> None:
        self._width, self._rows, self._counts = width, Lexicon(), np.zeros(0, np.int64)

    def add(self, rows: Array) -> None:
        ids = self._rows.intern(_row_spans(rows, self._width))
        self._counts = grown(self._counts, len(self._rows))
        tally(ids, self._counts)

    def counted(self) -> tuple[Array, Array]:
        """The rows in order of appearance, and their counts."""
        stored = np.frombuffer(self._rows.terminated(), np.uint8).reshape(-1, 4 * self._width + 1)
        return stored[:, :-1].copy().view(np.int32), self._counts[: len(self._rows)]


def _row_spans(rows: Array, length: int) -> Spans:
    """The first `length` ids of each row, as the bytes by which a lexicon knows them."""
    starts = 4 * rows.shape[1] * np.arange(len(rows))
    return Spans(padded(rows.astype(np.int32, copy=False).tobytes()), starts, starts + 4 * length)


class RecordedForms:
    """The form of each token of a text, kept as `tokens` is read."""

    def __init__(self, text: Text, budget: MemoryBudget) -> None:
        self.ids, self.lexicon = budget.spill_array(np.int32), Lexicon()
        self._text, self._budget = text, budget

    def tokens(self) -> Iterator[TokenBatch]:
        for batch, forms in with_forms(self._text):
            self.ids.append(forms.tokens)
            self.lexicon = forms.lexicon
            yield batch

    def of_words(self, tokens: SpillArray) -> tuple[Array, Array, Array]:
        """Each pair of a token and a form that occurs, as two arrays of ids, and its count."""
        counter = _RowCounter(2)
        for pieces in zip(tokens.pieces(), self.ids.pieces(), strict=True):
            counter.add(np.column_stack(pieces))
        pairs, counts = counter.counted()
        return pairs[:, 0], pairs[:, 1], counts

    def of_phrases(self, tokens: SpillArray, phrases: Array, counts: Array) -> Array:
        """The commonest form of each phrase; of equals, the earliest. Both are rows of ids
        padded with 0. `counts` are the phrases' own, and bound the number of their forms."""
        most = self._budget.work_room() // _BYTES_A_FORM
        commonest = np.zeros_like(phrases)
        for start, stop in costed_parts(running_sum(counts), most):
            counter = _RowCounter(1 + LONGEST)
            for rows in self._occurrences(tokens, phrases[start:stop]):
                counter.add(rows)
            rows, form_counts = counter.counted()
            ordered = rows[np.lexsort((-form_counts, rows[:, 0]))]
            commonest[start:stop] = ordered[np.diff(ordered[:, 0], prepend=-1) > 0, 1:]
        return commonest

    def _occurrences(self, tokens: SpillArray, phrases: Array) -> Iterator[Array]:
        """For each place where a phrase stands: its number, then its forms padded with 0."""
        lengths, beginnings = np.count_nonzero(phrases, axis=1), Lexicon()
        phrase_of = np.full((LONGEST - 1) * len(phrases), ABSENT, np.int32)
        for length in range(2, LONGEST + 1):
            numbers = np.flatnonzero(lengths >= length)
            ids = beginnings.intern(_row_spans(phrases[numbers], length))
            is_whole = lengths[numbers] == length
            phrase_of[ids[is_whole]] = numbers[is_whole]
        for start, stop in even_parts(len(tokens), _TOKENS_AT_A_TIME):
            text = padded(tokens[start : stop + LONGEST].tobytes() + bytes(4 * LONGEST))
            forms, places = self.ids[start : stop + LONGEST], np.arange(stop - start)
            for length in range(2, LONGEST + 1):
                ids = beginnings.find(Spans(text, 4 * places, 4 * (places + length)))
                places, numbers = places[ids != ABSENT], phrase_of[ids[ids != ABSENT]]
                is_whole = numbers != ABSENT
                rows = np.zeros((np.count_nonzero(is_whole), 1 + LONGEST), np.int32)
                rows[:, 0] = numbers[is_whole]
                rows[:, 1 : 1 + length] = forms[places[is_whole, None] + np.arange(length)]
                yield rows
