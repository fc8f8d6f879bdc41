"""One spelling for each word: Unicode forms, case and apostrophes."""

import re
import unicodedata
from functools import partial

from semtools.text.turkish.spelling import (
    among_english,
    with_small_i,
    without_suffixes,
)

# Raise this whenever a change in scanning or folding gives some text other tokens. Stored files
# name their version, so every earlier one must still give the tokens that it gave.
RULES_VERSION = 3

APOSTROPHES = "'\u2019\u2018\u02bc`\u00b4\u2032"
# Soft hyphen, joiners, direction marks and a byte-order mark left by `cat`.
INVISIBLES = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"
# Windows text that was once decoded as Latin-1 has control characters for its quotes and dashes.
WINDOWS_CHARACTERS = {
    chr(byte): meant
    for byte in range(0x80, 0xA0)
    if (meant := bytes([byte]).decode("cp1252", "ignore"))
}

_CONTROL = re.compile("[\x80-\x9f]")
# Selectors only choose how an emoji is drawn. A zero-width joiner makes one emoji of several.
_UNSEEN = re.compile(
    f"[{INVISIBLES}\ufe0e\ufe0f](?!(?<=\u200d)[\u2600-\u2bff\U0001f000-\U0001faff])"
)
_FEW_WORDS = re.compile(r"(?s).{1,200}[^\n]*")
_ANY_SUFFIX = re.compile(r"(?<=[^\n])'[^\n_]*")


def fold(words: str, lang: str, version: int = RULES_VERSION) -> str:
    """A word normalised, or many at once, one a line."""
    if version == 1:
        words = _compatible(re.sub(f"[{INVISIBLES}]", "", words))
        return _lower(_as_turkic(words) if lang in ("tr", "az") else words)
    words = _CONTROL.sub(lambda found: WINDOWS_CHARACTERS.get(found[0], ""), words)
    words = _compatible(_UNSEEN.sub("", words)).replace("\u2010", "-")
    if lang == "tr":
        return without_suffixes(_lower(with_small_i(words, version)), version)
    if lang == "en" and version >= 3:
        words = among_english(words)
    return _lower(_as_turkic(words) if lang == "az" else words)


def _compatible(words: str) -> str:
    for apostrophe in APOSTROPHES[1:]:
        words = words.replace(apostrophe, "'")
    # A few words at a time, since one odd letter makes Python take the whole string apart.
    normal = "".join(map(partial(unicodedata.normalize, "NFKC"), _FEW_WORDS.findall(words)))
    # A few compatibility forms expand to text with spaces in it.
    return normal.replace(" ", "_")


def _as_turkic(words: str) -> str:
    return _ANY_SUFFIX.sub("", words.replace("I", "ı"))


def _lower(words: str) -> str:
    # Python lowers İ to i and a combining dot.
    return words.lower().replace("i\u0307", "i")


def as_lines(words: list[str]) -> str:
    return "\n".join(word.replace("\n", " ") for word in words)


def fold_each(words: list[str], lang: str, version: int = RULES_VERSION) -> list[str]:
    return fold(as_lines(words), lang, version).split("\n") if words else []
