"""Reading documents as rows of a space or of a model's vocabulary."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, grown
from semtools.corpus import DROPPED, END, FIRST_WORD, Documents
from semtools.runtime.progress import counted, note, some
from semtools.text.lexicon import ABSENT, Lexicon, spans_of
from semtools.text.tokenizer import Text, TokenBatch

_MOST_NAMED = 10


class Translation:
    """Gives each token its row among fixed words, or ABSENT. Of equal words the first wins."""

    def __init__(self, words: Sequence[str]) -> None:
        self._known = Lexicon()
        _, first_rows = np.unique(self._known.intern(spans_of(words)), return_index=True)
        self._row_of_known = np.append(first_rows, ABSENT).astype(np.int32)
        self._lexicon: Lexicon | None = None

    def __call__(self, batch: TokenBatch) -> Array:
        if batch.lexicon is not self._lexicon:
            self._lexicon, self._seen = batch.lexicon, FIRST_WORD
            self._rows = np.full(FIRST_WORD, ABSENT, np.int32)
        new = self._row_of_known[self._known.find(batch.lexicon.spans(self._seen))]
        self._rows = grown(self._rows, self._seen + len(new))
        self._rows[self._seen : self._seen + len(new)] = new
        self._seen += len(new)
        return self._rows.take(batch.tokens, mode="clip")


class KnownWords(NamedTuple):
    """Rows after the last end belong to a document that goes on in the next batch."""

    rows: Array
    ends: Array
    finished: Documents
    # The words in each finished document, known or not.
    lengths: Array


def known_words(
    text: Text, words: Sequence[str], enough: int = 1, keep_marks: bool = False
) -> Iterator[KnownWords]:
    """Finally reports the share of words found, and the documents with fewer than `enough`.

    With `keep_marks`, the rows include -SENTENCE, -PUNCTUATION, and -DROPPED for any other word.
    """
    translate = Translation(words)
    every, known = _Tally(), _Tally()
    short: list[str] = []
    short_count = 0
    for batch in text.tokens(forgetful=True):
        rows = translate(batch)
        places = np.flatnonzero(rows != ABSENT)
        marks = np.flatnonzero(batch.tokens == END)
        ends = np.searchsorted(places, marks)
        reserved = np.flatnonzero(batch.tokens < FIRST_WORD)
        lengths = every.add(marks - np.searchsorted(reserved, marks), len(rows) - len(reserved))
        is_short = known.add(ends, len(places)) < enough
        finished = batch.finished
        short += [
            finished.ids[document]
            for document in np.flatnonzero(is_short)[: _MOST_NAMED - len(short)]
        ]
        short_count += int(is_short.sum())
        if keep_marks:
            rows = np.where(rows == ABSENT, -np.minimum(batch.tokens, DROPPED), rows)
            yield KnownWords(
                np.delete(rows, marks), marks - np.arange(len(marks)), finished, lengths
            )
        else:
            yield KnownWords(rows[places], ends, finished, lengths)
    note(f"{known.total / every.total:.1%} of {counted(every.total, 'token')} are in the space")
    if short:
        few = "no known word" if enough == 1 else f"fewer than {enough} known words"
        names = some(short, _MOST_NAMED, short_count)
        note(f"{counted(short_count, 'document')} with {few}: {names}")


class _Tally:
    """Counts words by document, across batches."""

    total = _last_end = 0

    def add(self, ends: Array, count: int) -> Array:
        """The lengths of the documents that end at these places among `count` more words."""
        edges = np.append(self._last_end, self.total + ends)
        self.total, self._last_end = self.total + count, int(edges[-1])
        return np.diff(edges)
