"""Finding words, punctuation and sentence ends in UTF-8 bytes."""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, PUNCTUATION, RESERVED, SENTENCE
from semtools.kernels import inline, kernel
from semtools.text.characters import (
    ACCENT,
    CAPITAL,
    CLOSING,
    COMMA,
    DIGIT,
    DOCUMENT_END,
    ELLIPSIS,
    EMOJI,
    INVISIBLE,
    JOINER,
    LINE_BREAK,
    PAUSE,
    PERIOD,
    SMALL,
    SPACE,
    character,
    character_classes,
    word_classes,
)
from semtools.text.languages import period_keepers
from semtools.text.lexicon import HashTable, Lexicon, Spans, id_at, key_of, slot_of
from semtools.text.markup import blank_markup
from semtools.text.plain_runs import add_plain_words
from semtools.text.rules import WordRules
from semtools.text.turkish.spelling import detached_suffixes

# Longer words are cut, so that memory stays flat and normalising, which sorts accents, stays quick.
LONGEST_WORD_BYTES = 1 << 14
_MOST_ACCENT_BYTES = 200

# Markers are spans too. They point at the reserved tokens, which follow the text four bytes apart.
_MARKERS = "".join(token.ljust(4) for token in RESERVED).encode() + bytes(8)
_NO_MARKER = -1
_TAIL = len(_MARKERS)

_ELIDING = ("ca", "fr", "it")
# The first bytes of the vowels, accented ones too, of h and of digits.
_AFTER_ELISION = tuple(b"aeiouyhAEIOUYH0123456789\xc3\xc5")


class _Listed(NamedTuple):
    """Words of two kinds: those whose ids are below `sure`, and those that depend on context."""

    table: HashTable
    sure: int


def _listed(sure: list[str], others: list[str]) -> _Listed:
    return _Listed(Lexicon(sure + others).table, len(set(sure)))


class Scanner:
    """Gives the spans of a text's tokens. A word's span is also its place in the text."""

    def __init__(self, rules: WordRules) -> None:
        self._rules = rules
        if not rules.keeps_spelling:
            is_current = rules.are_current
            self._classes = word_classes(rules.keeps_hyphens) if is_current else character_classes()
            self._keepers = _listed(*period_keepers(rules.lang))
            has_suffixes = is_current and rules.lang == "tr"
            self._suffixes = _listed(*detached_suffixes()) if has_suffixes else _listed([], [])

    def __call__(self, text: bytes) -> Spans:
        rules = self._rules
        copy = np.concatenate([np.frombuffer(part, np.uint8) for part in (text, _MARKERS)])
        # Only the pages that the kernel writes to are ever really allocated.
        starts, stops = np.empty((2, len(text) + 1), np.int64)
        spans = Spans(copy, starts, stops)
        if rules.keeps_spelling:
            count = _split_at_spaces(spans)
        else:
            if rules.are_current:
                blank_markup(copy, len(text))
                if rules.lang in _ELIDING:
                    _blank_elisions(copy, self._classes, rules.lang == "it")
            count = _scan(spans, self._classes, self._keepers, self._suffixes)
        return Spans(copy, starts[:count], stops[:count])


@kernel
def _blank_elisions(text: Array, classes: Array, after_any_word: int) -> None:
    """Make a space of the apostrophe in `l'homme`, `qu'il` and, in Italian, `dell'anno`."""
    at = letters = 0
    while at < len(text) - _TAIL:
        kind, width = character(text, at, classes)
        if kind == JOINER and letters and text[at] not in (0x2D, 0x5F):
            after_qu = letters > 1 and text[at - 2] | 0x20 == 0x71
            if (after_any_word or letters == 1 or after_qu) and text[at + width] in _AFTER_ELISION:
                for place in range(at, at + width):
                    text[place] = 0x20
        letters = letters + 1 if kind <= CAPITAL else 0
        at += width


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
def _emoji_end(text: Array, start: int, classes: Array) -> int:
    """An emoji takes in its skin tone, a flag's second letter, and what a joiner ties to it."""
    at = start + character(text, start, classes)[1]
    if _is_flag_letter(text, start) and _is_flag_letter(text, at):
        return at + 4
    is_tied = False
    while True:
        kind, width = character(text, at, classes)
        is_tone = kind == EMOJI and text[at + 2] == 0x8F and text[at + 3] >= 0xBB
        if not (kind in (ACCENT, INVISIBLE) or is_tone or (kind == EMOJI and is_tied)):
            return at
        is_tied = kind == INVISIBLE and text[at + 2] == 0x8D
        at += width


@inline
def _is_flag_letter(text: Array, at: int) -> bool:
    return text[at] == 0xF0 and text[at + 1] == 0x9F and text[at + 2] == 0x87


@inline
def _before_heaped_accents(text: Array, start: int, stop: int, classes: Array) -> int:
    """The word's end, or the end of a letter that bears more accents than any script has."""
    at = letter_end = start
    while stop - letter_end > _MOST_ACCENT_BYTES:
        kind, width = character(text, at, classes)
        at += width
        if kind not in (ACCENT, INVISIBLE):
            letter_end = at
        elif at - letter_end > _MOST_ACCENT_BYTES:
            return letter_end
    return stop


@inline
def _add_word(spans: Spans, count: int, start: int, stop: int) -> int:
    if stop - start > LONGEST_WORD_BYTES:
        stop = start + LONGEST_WORD_BYTES
        while spans.text[stop] & 0xC0 == 0x80:
            stop -= 1
    spans.starts[count], spans.stops[count] = start, stop
    return count + 1


@inline
def _id_among(listed: _Listed, text: Array, start: int, stop: int) -> int:
    key = key_of(text, start, stop - start)
    return id_at(listed.table, slot_of(listed.table, text, start, stop - start, key))


@inline
def _mark(spans: Spans, count: int, marker: int) -> int:
    spans.starts[count] = len(spans.text) - _TAIL + 4 * marker
    spans.stops[count] = spans.starts[count] + (1 if marker == END else 3)
    return count + 1


@inline
def _gap(
    text: Array, at: int, size: int, classes: Array, suffixes: _Listed
) -> tuple[int, int, bool]:
    """Pass what lies between two words: its end, its marker, and whether it has one lone period.

    A stop ends a sentence, except in `"Ne?" dedi`, `well... maybe`, `vb., ama` and `geldi.ama`.
    A suffix after a quotation mark, as in `"Çalıkuşu"nun`, is part of the gap.
    """
    punctuated = spaced = softened = False
    periods = stops = breaks = 0
    kind = SPACE
    last = before_last = SPACE if at == 0 or text[at - 1] == 0x0A else SMALL
    while at < size:
        kind, width = character(text, at, classes)
        quoted = last in (JOINER, CLOSING)
        nearly_quoted = last == SPACE and before_last in (JOINER, CLOSING)
        if kind == SMALL and suffixes.sure and (quoted or nearly_quoted):
            stop = _word_end(text, at, classes)[0]
            suffix = _id_among(suffixes, text, at, stop)
            if suffix >= 0 and (suffix < suffixes.sure or (quoted and before_last != SPACE)):
                at, stops, periods, softened, last, before_last = stop, 0, 0, False, SMALL, SMALL
                continue
        if kind <= DIGIT or kind in (DOCUMENT_END, EMOJI):
            break
        at += width
        before_last, last = last, kind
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
def _scan(spans: Spans, classes: Array, keepers: _Listed, suffixes: _Listed) -> int:
    text = spans.text
    size = len(text) - _TAIL
    at = count = 0
    while at < size:
        count, at = add_plain_words(spans, count, at, size)
        start, dotted = at, False
        kind = character(text, at, classes)[0]
        if kind <= DIGIT:
            at, dotted = _word_end(text, at, classes)
            count = _add_word(spans, count, start, _before_heaped_accents(text, start, at, classes))
            if text[at] == 0x20 and character(text, at + 1, classes)[0] <= DIGIT:
                at += 1
                continue
        elif kind == EMOJI:
            at = _emoji_end(text, at, classes)
            count = _add_word(spans, count, start, _before_heaped_accents(text, start, at, classes))
        stop = at
        at, marker, lone_period = _gap(text, at, size, classes, suffixes)
        if lone_period and stop > start and text[stop] == 0x2E:
            keeper = _id_among(keepers, text, start, stop)
            before_capital = character(text, at, classes)[0] == CAPITAL
            if dotted or (keeper >= 0 and (keeper < keepers.sure or not before_capital)):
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
    text = spans.text
    at = count = 0
    while at < len(text) - _TAIL:
        start = at
        while not _is_space(text[np.uint64(at)]):
            at += 1
        if at > start:
            count = _add_word(spans, count, start, at)
        if text[at] == 0x0A and at < len(text) - _TAIL:
            count = _mark(spans, count, END)
        at += 1
    return count
