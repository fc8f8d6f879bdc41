"""The class of each Unicode character, as kernels see it."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline
from semtools.text.normalize import APOSTROPHES, INVISIBLES, WINDOWS_CHARACTERS

# A word starts with a class up to DIGIT, and goes on with those up to INVISIBLE.
# CAPITAL includes the letters of scripts that have no case.
SMALL, CAPITAL, DIGIT, ACCENT, INVISIBLE = range(5)
SPACE, LINE_BREAK, DOCUMENT_END, PERIOD, STOP, ELLIPSIS, COMMA, PAUSE, JOINER, SYMBOL = range(5, 15)
CLOSING, EMOJI = range(15, 17)
_LAST_CLASSIFIED = 0x323FF

# First and last of each run. Signs mostly used as text, such as © and arrows, are not here.
_EMOJI_RUNS = (
    "⌚⌛ ⏩⏳ ⏸⏺ ☀☄ ☎☎ ☑☑ ☔☕ ☘☘ ☝☝ ☠☠ ☢☣ ☦☦ ☪☪ ☮☯ ☸☻ ♀♀ ♂♂ ♈♓ "
    "♟♡ ♣♣ ♥♦ ♨♨ ♻♻ ♾♿ ⚒⚜ ⚠⚡ ⚧⚧ ⚪⚫ ⚰⚱ ⚽⚾ ⛄⛽ ✂✂ ✅✅ ✈✍ ✏✏ ✒✒ "
    "✔✔ ✖✖ ✝✝ ✡✡ ✨✨ ✳✴ ❄❄ ❇❇ ❌❌ ❎❎ ❓❕ ❗❗ ❣❤ ➕➗ ➡➡ ➰➰ ⬅⬇ ⬛⬜ "
    "⭐⭐ ⭕⭕ "
    "\U0001f191\U0001f19a \U0001f1e6\U0001f1ff \U0001f300\U0001f64f \U0001f680\U0001f6ff "
    "\U0001f7e0\U0001f7f0 \U0001f90c\U0001f9ff \U0001fa70\U0001faff "
)


@cache
def character_classes() -> Array:
    """The basic classes. Stored models rest on them, so they can never change."""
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


def word_classes(keeps_hyphens: bool) -> Array:
    """The basic classes, with emoji, closing marks, and Windows characters read as controls."""
    classes = character_classes().copy()
    for run in _EMOJI_RUNS.split():
        classes[ord(run[0]) : ord(run[1]) + 1] = EMOJI
    classes[list(map(ord, '"“”»)]'))] = CLOSING
    for control, meant in WINDOWS_CHARACTERS.items():
        classes[ord(control)] = classes[ord(meant)]
    if keeps_hyphens:
        classes[list(map(ord, "-\u2010\u2011"))] = JOINER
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
