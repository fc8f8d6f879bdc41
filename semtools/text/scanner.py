"""Finding words, punctuation and sentence ends in UTF-8 bytes."""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, PUNCTUATION, RESERVED, SENTENCE
from semtools.kernels import inline, kernel
from semtools.text.characters import (
    CAPITAL,
    CLOSING,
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
from semtools.text.languages import period_keepers, whole_words
from semtools.text.lexicon import Spans
from semtools.text.markup import blank_markup
from semtools.text.plain_runs import add_plain_words
from semtools.text.rules import WordRules
from semtools.text.turkish.spelling import detached_suffixes
from semtools.text.word_ends import (
    Listed,
    before_heaped_accents,
    emoji_end,
    id_among,
    listing,
    whole_word_end,
    word_end,
)

# Longer words are cut, so that memory stays flat and normalising, which sorts accents, stays quick.
LONGEST_WORD_BYTES = 1 << 14

# Markers are spans too. They point at the reserved tokens, which follow the text four bytes apart.
_MARKERS = "".join(token.ljust(4) for token in RESERVED).encode() + bytes(8)
_NO_MARKER = -1
_TAIL = len(_MARKERS)

_SIGNS = tuple(b"&+#")
_MOUTHS = tuple(b"DPdp")
_ELIDING = ("ca", "fr", "it")
# The first bytes of the vowels, accented ones too, of h and of digits.
_AFTER_ELISION = tuple(b"aeiouyhAEIOUYH0123456789\xc3\xc5")


class _Lists(NamedTuple):
    """A list is empty under the rules that came before it."""

    period_keepers: Listed
    suffixes: Listed
    whole_words: Listed
    has_faces: bool


class Scanner:
    """Gives the spans of a text's tokens. A word's span is also its place in the text."""

    def __init__(self, rules: WordRules) -> None:
        self._rules = rules
        if not rules.keeps_spelling:
            lang, version = rules.lang, rules.version
            self._classes = (
                word_classes(rules.keeps_hyphens) if version > 1 else character_classes()
            )
            self._lists = _Lists(
                listing(*period_keepers(lang, version)),
                listing(*detached_suffixes()) if version > 1 and lang == "tr" else listing(),
                listing(whole_words() if version > 2 else []),
                has_faces=version > 2,
            )

    def __call__(self, text: bytes) -> Spans:
        rules = self._rules
        copy = np.concatenate([np.frombuffer(part, np.uint8) for part in (text, _MARKERS)])
        # Only the pages that the kernel writes to are ever really allocated.
        starts, stops = np.empty((2, len(text) + 1), np.int64)
        spans = Spans(copy, starts, stops)
        if rules.keeps_spelling:
            count = _split_at_spaces(spans)
        else:
            if rules.version > 1:
                blank_markup(copy, len(text))
                if rules.lang in _ELIDING:
                    _blank_elisions(copy, self._classes, rules.lang == "it")
            count = _scan(spans, self._classes, self._lists)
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
def _add_word(spans: Spans, count: int, start: int, stop: int) -> int:
    if stop - start > LONGEST_WORD_BYTES:
        stop = start + LONGEST_WORD_BYTES
        while spans.text[stop] & 0xC0 == 0x80:
            stop -= 1
    spans.starts[count], spans.stops[count] = start, stop
    return count + 1


@inline
def _mark(spans: Spans, count: int, marker: int) -> int:
    spans.starts[count] = len(spans.text) - _TAIL + 4 * marker
    spans.stops[count] = spans.starts[count] + (1 if marker == END else 3)
    return count + 1


@inline
def _may_go_on(text: Array, stop: int) -> bool:
    """A quick test for the marks in `Ph.D`, `AT&T` and `C++`."""
    return text[stop + 1] > 0x20 if text[stop] == 0x2E else text[stop] in _SIGNS


@inline
def _mouth_end(text: Array, start: int, classes: Array) -> int:
    """The end of the letters that make a face of `:D` or `;pp`; `start` if a word is here."""
    stop = start
    while text[stop] in _MOUTHS:
        stop += 1
    return stop if character(text, stop, classes)[0] > INVISIBLE else start


@inline
def _gap(text: Array, at: int, size: int, classes: Array, lists: _Lists) -> tuple[int, int, bool]:
    """Pass what lies between two words: its end, its marker, and whether it has one lone period.

    A stop ends a sentence, except in `"Ne?" dedi`, `well... maybe`, `vb., ama` and `geldi.ama`.
    A suffix after a quotation mark, as in `"Çalıkuşu"nun`, is part of the gap, as `:D` is.
    """
    suffixes = lists.suffixes
    punctuated = spaced = softened = False
    periods = stops = breaks = 0
    kind = SPACE
    last = before_last = SPACE if at == 0 or text[at - 1] == 0x0A else SMALL
    while at < size:
        kind, width = character(text, at, classes)
        quoted = last in (JOINER, CLOSING)
        nearly_quoted = last == SPACE and before_last in (JOINER, CLOSING)
        if kind == SMALL and suffixes.sure and (quoted or nearly_quoted):
            stop = word_end(text, at, classes)[0]
            suffix = id_among(suffixes, text, at, stop)
            if suffix >= 0 and (suffix < suffixes.sure or (quoted and before_last != SPACE)):
                at, stops, periods, softened, last, before_last = stop, 0, 0, False, SMALL, SMALL
                continue
        if kind <= DIGIT or kind in (DOCUMENT_END, EMOJI):
            stop = _mouth_end(text, at, classes) if last == PAUSE and lists.has_faces else at
            if stop == at:
                break
            at, last, before_last = stop, SMALL, SMALL
            continue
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
def _scan(spans: Spans, classes: Array, lists: _Lists) -> int:
    text, keepers = spans.text, lists.period_keepers
    size = len(text) - _TAIL
    at = count = 0
    while at < size:
        count, at = add_plain_words(spans, count, at, size)
        start, dotted = at, False
        kind = character(text, at, classes)[0]
        if kind <= DIGIT:
            at, dotted = word_end(text, at, classes)
            if _may_go_on(text, at) and lists.whole_words.sure:
                end = whole_word_end(text, start, at, classes, lists.whole_words)
                at, dotted = end, dotted or (end > at and text[at] == 0x2E)
            count = _add_word(spans, count, start, before_heaped_accents(text, start, at, classes))
            if text[at] == 0x20 and character(text, at + 1, classes)[0] <= DIGIT:
                at += 1
                continue
        elif kind == EMOJI:
            at = emoji_end(text, at, classes)
            count = _add_word(spans, count, start, before_heaped_accents(text, start, at, classes))
        stop = at
        at, marker, lone_period = _gap(text, at, size, classes, lists)
        if lone_period and stop > start and text[stop] == 0x2E:
            keeper = id_among(keepers, text, start, stop)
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
