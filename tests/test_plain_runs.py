"""The scanner's stride over plain words finds what it finds letter by letter."""

import random

import pytest

from semtools.text.lexicon import Lexicon
from semtools.text.rules import WordRules, with_versions
from semtools.text.scanner import Scanner

PIECES = [*"abZ09çİıÿŗŷ×÷ƒя😍\u0301'\".,", *"    ", "kedi ", "nun ", "A.Ş. "]


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_long_and_short_texts_are_scanned_alike(lang):
    rng, lexicon = random.Random(0), Lexicon()
    scan = Scanner(WordRules(with_versions({"lang": lang, "stem": "none"})))
    # Each line alone is shorter than the stride's window.
    lines = ["".join(rng.choices(PIECES, k=10)).encode() + b"\n" for _ in range(1500)]
    alone = [token for line in lines for token in lexicon.intern(scan(line))]
    assert lexicon.intern(scan(b"".join(lines))).tolist() == alone


def test_words_may_lie_across_windows():
    rng, lexicon = random.Random(0), Lexicon()
    words = ["".join(rng.choices("aş7ŷ", k=rng.choice([1, 3, 8, 31, 70]))) for _ in range(2000)]
    scan = Scanner(WordRules(with_versions({"lang": "en", "stem": "none"})))
    assert lexicon.words(lexicon.intern(scan(" ".join(words).encode()))) == words
