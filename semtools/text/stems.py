"""Stemmers. Each takes a language and gives a function over a list of normalised words."""

from collections.abc import Callable
from typing import TypeAlias

from semtools.errors import SemError
from semtools.text.normalize import fold_each

Stemmer: TypeAlias = Callable[[list[str]], list[str]]

PREFIX_LETTERS = 5


def _lemma(lang: str) -> Stemmer:
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy()
    try:
        strategy.get_lemma("a", lang)
    except ValueError:
        raise SemError(f"there are no lemmas for '{lang}'; give yours with --lemmas") from None

    def lemmas(words: list[str]) -> list[str]:
        # The dictionary capitalises names.
        return fold_each([strategy.get_lemma(word, lang) or word for word in words], lang)

    return lemmas


def _snowball(lang: str) -> Stemmer:
    import Stemmer as snowball

    try:
        stemmer = snowball.Stemmer(lang, 0)
    except KeyError:
        raise SemError(f"Snowball has no stemmer for '{lang}'; try --stem prefix") from None
    return lambda words: [
        stem or word for word, stem in zip(words, stemmer.stemWords(words), strict=True)
    ]


def _prefix(lang: str) -> Stemmer:
    return lambda words: [word[:PREFIX_LETTERS] for word in words]


STEMMERS: dict[str, Callable[[str], Stemmer]] = {
    "none": lambda lang: list,
    "lemma": _lemma,
    "snowball": _snowball,
    "prefix": _prefix,
}
