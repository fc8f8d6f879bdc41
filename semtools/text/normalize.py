"""One spelling for each word: Unicode forms, case and apostrophes."""

import re
import unicodedata

APOSTROPHES = "'\u2019\u2018\u02bc`\u00b4\u2032"
# Soft hyphen, joiners, direction marks and a byte-order mark left by `cat`.
INVISIBLES = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"

_SUFFIX = re.compile(r"(?<=[^\n])'[^\n_]*")


def fold(words: str, lang: str) -> str:
    """Normalise a word, or many at once, one a line."""
    for apostrophe in APOSTROPHES[1:]:
        words = words.replace(apostrophe, "'")
    for invisible in INVISIBLES:
        words = words.replace(invisible, "")
    # A few compatibility forms expand to text with spaces in it.
    words = unicodedata.normalize("NFKC", words).replace(" ", "_")
    if lang in ("tr", "az"):
        words = _SUFFIX.sub("", words.replace("I", "ı"))
    # Python lowers İ to i and a combining dot.
    return words.lower().replace("i\u0307", "i")


def fold_each(words: list[str], lang: str) -> list[str]:
    lines = "\n".join(word.replace("\n", " ") for word in words)
    return fold(lines, lang).split("\n") if words else []
