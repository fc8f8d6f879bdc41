"""Counting each document's n-grams of characters, shapes or words, a batch at a time.

Saved models hold these terms by their spelling, so a family's definition can never change.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, FIRST_WORD
from semtools.kernels import kernel
from semtools.sparse.csr import Csr
from semtools.sparse.tally import DocumentCounter
from semtools.text.characters import (
    ACCENT,
    CAPITAL,
    DIGIT,
    INVISIBLE,
    LINE_BREAK,
    SMALL,
    character,
    character_classes,
)
from semtools.text.lexicon import ABSENT, Lexicon, Spans, padded
from semtools.text.tokenizer import TokenBatch

_SPACE, _NEWLINE = b" \n"
_LONGEST_FRAME_WORD = 3
_SHAPES = np.frombuffer(b"aA0", np.uint8)


def _composed(raw: bytes) -> bytes:
    """NFC. It takes quadratic time on a run of accents, so an invisible character breaks those."""
    text = raw.decode()
    if unicodedata.is_normalized("NFC", text):
        return raw
    return unicodedata.normalize("NFC", re.sub(r"[^\w\s]{200}", "\\g<0>\u2060", text)).encode()


def _characters(batch: TokenBatch, as_shapes: bool) -> bytes:
    raw = batch.source.text
    raw = raw if raw.isascii() else _composed(raw)
    text = np.empty(len(raw) + 2 * len(batch.source.documents), np.uint8)
    size = _respell(padded(raw), character_classes(), _SHAPES[: 3 * as_shapes], text)
    return text[:size].tobytes()


@kernel
def _respell(raw: Array, classes: Array, shapes: Array, text: Array) -> int:
    """One space for each run of white space and before each document's end.

    With `shapes`, a run of letters becomes a or A, after its first, and a digit becomes 0.
    """
    at = size = 0
    in_letters = False
    while at < len(raw) - 8:
        kind, width = character(raw, at, classes)
        if INVISIBLE < kind <= LINE_BREAK or raw[at] == _NEWLINE:
            if not size or text[size - 1] != _SPACE:
                text[size] = _SPACE
                size += 1
            if raw[at] == _NEWLINE:
                text[size], text[size + 1] = _NEWLINE, _SPACE
                size += 2
        elif len(shapes) and kind <= ACCENT:
            if kind == DIGIT or (kind != ACCENT and not in_letters):
                text[size] = shapes[kind]
                size += 1
        elif kind != INVISIBLE:
            for step in range(width):
                text[size + step] = raw[at + step]
            size += width
        in_letters = kind in (SMALL, CAPITAL) or (in_letters and kind in (ACCENT, INVISIBLE))
        at += width
    return size


def _frames(batch: TokenBatch) -> bytes:
    raw = _characters(batch, as_shapes=False)
    text = np.empty(2 * len(raw), np.uint8)
    return text[: _frame(padded(raw), character_classes(), _SHAPES, text)].tobytes()


@kernel
def _frame(raw: Array, classes: Array, shapes: Array, text: Array) -> int:
    """Each word and each mark, followed by a space. A long word becomes a, A or 0, by its start."""
    at = size = 0
    while at < len(raw) - 8:
        start, letters = at, 1
        first, width = character(raw, at, classes)
        at += width
        while first <= DIGIT and character(raw, at, classes)[0] <= ACCENT:
            at, letters = at + character(raw, at, classes)[1], letters + 1
        if letters > _LONGEST_FRAME_WORD:
            text[size], text[size + 1] = shapes[first], _SPACE
            size += 2
        elif raw[start] != _SPACE:
            for step in range(at - start):
                text[size + step] = raw[start + step]
            text[size + at - start] = _SPACE
            size += at - start + 1
    return size


def _tokens(batch: TokenBatch) -> bytes:
    """Each token followed by a space. A document's end is the token `\\n`."""
    return batch.lexicon.spell(batch.tokens, _SPACE).tobytes()


@dataclass(frozen=True)
class Family:
    """Runs of `length` units: characters, or tokens that are each followed by a space."""

    # None for single words, which are spelled once each.
    spell: Callable[[TokenBatch], bytes] | None = None
    length: int = 1
    needs_raw_text: bool = False
    # If not 0, a word is cut to this many characters.
    letters: int = 0
    by_character: bool = False


FAMILIES = {
    "words": Family(),
    "prefixes": Family(letters=5),
    "pairs": Family(_tokens, 2),
    "chars3": Family(
        partial(_characters, as_shapes=False), 3, needs_raw_text=True, by_character=True
    ),
    "chars4": Family(
        partial(_characters, as_shapes=False), 4, needs_raw_text=True, by_character=True
    ),
    "shapes5": Family(
        partial(_characters, as_shapes=True), 5, needs_raw_text=True, by_character=True
    ),
    "frames4": Family(_frames, 4, needs_raw_text=True),
}


class TermCounter:
    """Counts the terms in the lexicon; if `learns`, it adds those that are new."""

    def __init__(self, family: Family, lexicon: Lexicon, learns: bool) -> None:
        self._family, self._lexicon, self._learns = family, lexicon, learns
        self._count = DocumentCounter(np.float32)
        # The units that begin a term which the next batch ends.
        self._carried = b" " * family.by_character
        # The tokenizer's lexicon, and the term of each of its words.
        self._words: Lexicon | None = None
        self._term_of = np.empty(0, np.int32)

    def __call__(self, batch: TokenBatch) -> Csr:
        """A row for each document that ends in this batch, its terms in order of appearance."""
        if self._family.spell:
            spans, ends = self._spans(self._family.spell(batch))
            ids = self._ids(spans)
        else:
            ids, ends = self._word_terms(batch), np.flatnonzero(batch.tokens == END)
        # Terms that would hold a document's end are passed over.
        return self._count(ids, ends + 1, len(self._lexicon), gap=self._family.length)

    def _ids(self, spans: Spans) -> Array:
        return self._lexicon.intern(spans) if self._learns else self._lexicon.find(spans)

    def _word_terms(self, batch: TokenBatch) -> Array:
        if batch.lexicon is not self._words:
            self._words, self._term_of = batch.lexicon, np.full(FIRST_WORD, ABSENT, np.int32)
        new = batch.lexicon.spans(len(self._term_of))
        if self._family.letters:
            _shorten(new, self._family.letters)
        self._term_of = np.concatenate([self._term_of, self._ids(new)])
        return self._term_of.take(batch.tokens, mode="clip")

    def _spans(self, spelled: bytes) -> tuple[Spans, Array]:
        """The term that starts at each unit, and the units that end documents."""
        family, carried = self._family, self._carried
        spelled = carried + (spelled.removeprefix(b" ") if carried.endswith(b" ") else spelled)
        text = padded(spelled)
        edges, ends = np.empty(len(spelled) + 1, np.int64), np.empty(spelled.count(b"\n"), np.int64)
        units = _find_units(text, family.by_character, edges, ends)
        terms = max(units - family.length + 1, 0)
        self._carried = spelled[edges[max(terms, ends[-1] + 1 if len(ends) else 0)] :]
        stops = edges[family.length : family.length + terms]
        return Spans(text, edges[:terms], stops if family.by_character else stops - 1), ends


@kernel
def _find_units(text: Array, by_character: int, edges: Array, ends: Array) -> int:
    """Where each unit starts, and then where the last stops. Returns their number."""
    units = documents = 0
    before = _SPACE
    for at in range(len(text) - 8):
        edges[units] = at
        if text[at] == _NEWLINE:
            ends[documents] = units
            documents += 1
        units += text[at] & 0xC0 != 0x80 if by_character else before == _SPACE
        before = text[at]
    edges[units] = len(text) - 8
    return units


@kernel
def _shorten(spans: Spans, letters: int) -> None:
    for term in range(len(spans.starts)):
        seen = 0
        for at in range(spans.starts[term], spans.stops[term]):
            seen += spans.text[at] & 0xC0 != 0x80
            if seen > letters:
                spans.stops[term] = at
                break
