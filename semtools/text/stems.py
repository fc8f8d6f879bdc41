"""Stemmers. Each takes a language and gives a function over a list of normalised words."""

import os
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from semtools.errors import SemError
from semtools.runtime.caching import cache_folder
from semtools.runtime.progress import note
from semtools.text.normalize import fold_each

Stemmer: TypeAlias = Callable[[list[str]], list[str]]

PREFIX_LETTERS = 5


def _lemma_dictionaries(lang: str) -> Any:
    """A trie on disk opens twenty times faster than simplemma's own file."""
    from simplemma import __version__
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory, TrieDictionaryFactory

    folder = cache_folder() / f"lemmas-{__version__}-{lang}"
    if not folder.exists():
        note("preparing the dictionary of lemmas; later runs start at once")
        # Built aside, since simplemma would let another process read it half written.
        with suppress(OSError):
            folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with TemporaryDirectory(dir=folder.parent) as draft:
                TrieDictionaryFactory(disk_cache_dir=f"{draft}/tries").get_dictionary(lang)
                os.rename(f"{draft}/tries", folder)
    return (
        TrieDictionaryFactory(disk_cache_dir=str(folder))
        if folder.exists()
        else DefaultDictionaryFactory()
    )


def _lemma(lang: str) -> Stemmer:
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if lang not in SUPPORTED_LANGUAGES:
        raise SemError(f"there are no lemmas for '{lang}'; give yours with --lemmas")
    strategy = DefaultStrategy(dictionary_factory=_lemma_dictionaries(lang))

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
