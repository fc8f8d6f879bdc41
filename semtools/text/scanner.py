"""Finding words, punctuation and sentence ends in UTF-8 bytes."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, PUNCTUATION, RESERVED, SENTENCE
from semtools.kernels import inline, kernel
from semtools.text.languages import period_keepers
from semtools.text.lexicon import HashTable, Lexicon, Spans, id_at, key_of, padded, slot_of
from semtools.text.normalize import APOSTROPHES, INVISIBLES

# Character classes. A word starts with one up to DIGIT, and goes on with those up to INVISIBLE.
# CAPITAL includes the letters of scripts that have no case.
SMALL, CAPITAL, DIGIT, ACCENT, INVISIBLE = range(5)
SPACE, LINE_BREAK, DOCUMENT_END, PERIOD, STOP, ELLIPSIS, COMMA, PAUSE, JOINER, SYMBOL = range(5, 15)
_LAST_CLASSIFIED = 0x323FF

# Markers are spans too. They point at the reserved tokens, which follow the text four bytes apart.
_MARKERS = "".join(token.ljust(4) for token in RESERVED).encode()
_NO_MARKER = -1
_TAIL = len(_MARKERS) + 8


class Scanner:
    def __init__(self, lang: str, by_spaces: bool) -> None:
        self._by_spaces = by_spaces
        if not by_spaces:
            never, before_capital = period_keepers(lang)
            self._keepers = Lexicon(never + before_capital).table
            self._never_ending = len(set(never))
            self._classes = character_classes()

    def __call__(self, text: bytes) -> Spans:
        # Only the pages that the kernel writes to are ever really allocated.
        starts, stops = np.empty((2, len(text) + 1), np.int64)
        spans = Spans(padded(text + _MARKERS), starts, stops)
        if self._by_spaces:
            count = _split_at_spaces(spans)
        else:
            count = _scan(spans, self._classes, self._keepers, self._never_ending)
        return Spans(spans.text, starts[:count], stops[:count])


@cache
def character_classes() -> Array:
    characters = np.arange(_LAST_CLASSIFIED + 1, dtype=np.uint32).view("<U1")
    classes = np.full(len(characters), SYMBOL, np.uint8)
    classes[np.strings.isalpha(characters)] = CAPITAL
    classes[np.strings.islower(characters) & (classes == CAPITAL)] = SMALL
    classes[np.strings.isdecimal(characters)] = DIGIT
    for start, stop in ((0x300, 0xAC00), (0xFB00, 0x12000), (0x16A00, 0x17000), (0x1E000, 0x1EA00)):
        others = (start + np.flatnonzero(classes[start:stop] == SYMBOL)).tolist()
        classes[[code for code in others if unicodedata.category(chr(code))[0] == "M"]] = ACCENT
    classes[np.strings.isspace(characters)] = SPACE
    classes[:0x20] = classes[0x7F:0xA0] = SPACE
    for members, kind in (
        ("\u200b", SPACE),
        ("\r\u2028\u2029", LINE_BREAK),
        ("\n", DOCUMENT_END),
        (INVISIBLES, INVISIBLE),
        (".", PERIOD),
        ("!?\u061f\u0964\u3002\uff01\uff1f", STOP),
        ("\u2026", ELLIPSIS),
        (",", COMMA),
        (";:", PAUSE),
        (APOSTROPHES + "_", JOINER),
    ):
        classes[list(map(ord, members))] = kind
    return classes


@inline
def character(text: Array, at: int, classes: Array) -> tuple[int, int]:
    """The class of the character here, and its width in bytes."""
    lead = np.int64(text[np.uint64(at)])
    if lead < 0x80:
        return classes[np.uint64(lead)], 1
    if lead < 0xE0:
        return classes[np.uint64((lead & 0x1F) << 6 | text[np.uint64(at + 1)] & 0x3F)], 2
    width = 3 if lead < 0xF0 else 4
    code: Any = lead & 0xFF >> width + 1
    for step in range(1, width):
        code = code << 6 | text[at + step] & 0x3F
    return classes[min(code, _LAST_CLASSIFIED)], width


@inline
def _word_end(text: Array, start: int, classes: Array) -> tuple[int, bool]:
    """Where the word from `start` stops, and whether it is dotted like `U.S` or `e.g`."""
    at, dotted = start, False
    while True:
        letters, last = 0, SPACE
        kind, width = character(text, at, classes)
        while kind <= INVISIBLE:
            at += width
            letters += kind <= DIGIT
            last = kind
            kind, width = character(text, at, classes)
        if kind not in (JOINER, PERIOD, COMMA):
            return at, dotted
        after, after_width = character(text, at + width, classes)
        if after > DIGIT:
            return at, dotted
        if kind != JOINER and not (last == DIGIT and after == DIGIT):
            if kind == COMMA or letters > 1 or last == DIGIT or after == DIGIT:
                return at, dotted
            if character(text, at + width + after_width, classes)[0] <= DIGIT:
                return at, dotted
            dotted = True
        at += width


@inline
def _mark(spans: Spans, count: int, marker: int) -> int:
    spans.starts[count] = len(spans.text) - _TAIL + 4 * marker
    spans.stops[count] = spans.starts[count] + (1 if marker == END else 3)
    return count + 1


@inline
def _gap(text: Array, at: int, size: int, classes: Array) -> tuple[int, int, bool]:
    """Pass what lies between two words: its end, its marker, and whether it has one lone period.

    A stop ends a sentence, except in `"Ne?" dedi`, `well... maybe`, `vb., ama` and `site.com`.
    """
    punctuated = spaced = softened = False
    periods = stops = breaks = 0
    kind = SPACE
    while at < size:
        kind, width = character(text, at, classes)
        if kind <= DIGIT or kind == DOCUMENT_END:
            break
        at += width
        if kind <= LINE_BREAK:
            spaced |= kind >= SPACE
            breaks += kind == LINE_BREAK
            continue
        punctuated = True
        if kind <= ELLIPSIS:
            periods += kind == PERIOD
            stops += 1
            spaced = False
            softened |= kind == ELLIPSIS or periods > 1
        elif stops and not spaced:
            softened = True
            if kind <= PAUSE:
                stops = periods = 0
    if breaks > 1 and kind != DOCUMENT_END:
        return at, SENTENCE, False
    if not stops:
        return at, PUNCTUATION if punctuated else _NO_MARKER, False
    goes_on = (kind == SMALL and softened) or (kind in (SMALL, DIGIT) and not spaced)
    lone_period = stops == periods == 1 and not softened and kind != DOCUMENT_END
    return at, PUNCTUATION if goes_on else SENTENCE, lone_period


@kernel
def _scan(spans: Spans, classes: Array, keepers: HashTable, never_ending: int) -> int:
    text, starts, stops = spans
    size = len(text) - _TAIL
    at = count = 0
    while at < size:
        start, dotted = at, False
        if character(text, at, classes)[0] <= DIGIT:
            at, dotted = _word_end(text, at, classes)
            starts[count], stops[count] = start, at
            count += 1
            if text[at] == 0x20 and character(text, at + 1, classes)[0] <= DIGIT:
                at += 1
                continue
        stop = at
        at, marker, lone_period = _gap(text, at, size, classes)
        if lone_period and stop > start and text[stop] == 0x2E:
            key = key_of(text, start, stop - start)
            keeper = id_at(keepers, slot_of(keepers, text, start, stop - start, key))
            before_capital = character(text, at, classes)[0] == CAPITAL
            if dotted or (keeper >= 0 and (keeper < never_ending or not before_capital)):
                marker = PUNCTUATION
        if marker != _NO_MARKER:
            count = _mark(spans, count, marker)
        if at < size and text[at] == 0x0A:
            count = _mark(spans, count, END)
            at += 1
    return count


@inline
def _is_space(byte: int) -> bool:
    return byte == 0x20 or 0x09 <= byte <= 0x0D or byte == 0


@kernel
def _split_at_spaces(spans: Spans) -> int:
    text, starts, stops = spans
    at = count = 0
    while at < len(text) - _TAIL:
        start = at
        while not _is_space(text[np.uint64(at)]):
            at += 1
        if at > start:
            starts[count], stops[count] = start, at
            count += 1
        if text[at] == 0x0A and at < len(text) - _TAIL:
            count = _mark(spans, count, END)
        at += 1
    return count
