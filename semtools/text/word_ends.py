"""Where a word or an emoji ends in UTF-8 bytes, and whether it is in a list."""

from collections.abc import Sequence
from typing import NamedTuple

from semtools.arrays import Array
from semtools.kernels import inline
from semtools.text.characters import (
    ACCENT,
    CAPITAL,
    COMMA,
    DIGIT,
    EMOJI,
    INVISIBLE,
    JOINER,
    PERIOD,
    SPACE,
    character,
)
from semtools.text.lexicon import HashTable, Lexicon, id_at, key_of, slot_of

_MOST_ACCENT_BYTES = 200
_AMPERSAND, _SHARP, _PLUS = b"&#+"


class Listed(NamedTuple):
    """Words of two kinds: those whose ids are below `sure`, and those that depend on context."""

    table: HashTable
    sure: int


def listing(sure: Sequence[str] = (), others: Sequence[str] = ()) -> Listed:
    return Listed(Lexicon([*sure, *others]).table, len(set(sure)))


@inline
def id_among(listed: Listed, text: Array, start: int, stop: int) -> int:
    key = key_of(text, start, stop - start)
    return id_at(listed.table, slot_of(listed.table, text, start, stop - start, key))


@inline
def word_end(text: Array, start: int, classes: Array) -> tuple[int, bool]:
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
def whole_word_end(text: Array, start: int, stop: int, classes: Array, listed: Listed) -> int:
    """The end of `Ph.D`, `C++` or `AT&T`, if the word up to `stop` begins one; or else `stop`."""
    end, mark = stop + 1, text[stop]
    if mark in (_SHARP, _PLUS):
        end += text[end] == mark
        is_followed = character(text, end, classes)[0] <= CAPITAL
        return end if not is_followed and id_among(listed, text, start, end) >= 0 else stop
    kind, width = character(text, end, classes)
    while kind <= CAPITAL:
        end += width
        kind, width = character(text, end, classes)
    if mark == _AMPERSAND:
        are_initials = stop - start <= 2 and 1 <= end - (stop + 1) <= 2
        is_whole = are_initials and character(text, start, classes)[0] <= CAPITAL
    else:
        is_whole = end > stop + 1 and id_among(listed, text, start, end) >= 0
    return word_end(text, stop + 1, classes)[0] if is_whole else stop


@inline
def emoji_end(text: Array, start: int, classes: Array) -> int:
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
def before_heaped_accents(text: Array, start: int, stop: int, classes: Array) -> int:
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
