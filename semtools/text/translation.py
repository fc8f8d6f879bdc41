"""Reading documents as rows of a space or of a model's vocabulary."""

from collections.abc import Iterator, Sequence

import numpy as np

from semtools.arrays import Array, grown
from semtools.corpus import END, FIRST_WORD, Documents
from semtools.progress import counted, note, some
from semtools.text.lexicon import ABSENT, Lexicon, spans_of
from semtools.text.tokenizer import Text, TokenBatch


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


def known_words(
    text: Text, words: Sequence[str], enough: int = 1
) -> Iterator[tuple[Array, Array, Documents]]:
    """For each batch: the rows of its known words, where documents end among them, and who ended.

    Rows after the last end belong to a document that goes on in the next batch. Finally reports
    the share of words found, and the documents with fewer than `enough` of them.
    """
    translate = Translation(words)
    total = found = carried = 0
    short: list[str] = []
    for batch in text.tokens(forgetful=True):
        rows = translate(batch)
        places = np.flatnonzero(rows != ABSENT)
        ends = np.searchsorted(places, np.flatnonzero(batch.tokens == END))
        lengths = np.diff(ends, prepend=-carried)
        carried = len(places) - ends[-1] if len(ends) else carried + len(places)
        finished = batch.finished
        short += [finished.ids[document] for document in np.flatnonzero(lengths < enough)]
        total += int(np.count_nonzero(batch.tokens >= FIRST_WORD))
        found += len(places)
        yield rows[places], ends, finished
    note(f"{found / total:.1%} of {counted(total, 'token')} are in the space")
    if short:
        few = "no known word" if enough == 1 else f"fewer than {enough} known words"
        note(f"{counted(len(short), 'document')} with {few}: {some(short)}")
