"""Stemmers. Each takes a language and gives a function over a list of normalised words."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

from semtools.errors import SemError
from semtools.runtime.progress import note
from semtools.text.normalize import fold, fold_each

if TYPE_CHECKING:
    from semtools.text.dictionary import Dictionary

Stemmer: TypeAlias = Callable[[list[str]], list[str]]

PREFIX_LETTERS = 5
# Raise this whenever a change here, in english.py or in turkish/ gives some word another lemma.
# Stored files name their version, so every released one must still give the lemmas that it gave.
_LEMMA_RULES = 4
# For each released version, the token rules by which it folds.
_FOLDING = {3: 2, 4: 3}
_REMEMBERED_LEMMAS = 1 << 17
# Turkish has many forms and slow rules. A large corpus has them applied to all known forms, once.
_WORDS_WORTH_A_TABLE = 20_000

# simplemma's own codes for these languages.
_DICTIONARY_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "sh": "hbs"}


def _lemma_rules(recorded: str | None) -> int:
    return next((n for n in _FOLDING if str(recorded).startswith(f"{n}-")), _LEMMA_RULES)


def stemmer_version(name: str, recorded: str | None = None) -> str | None:
    """What a stemmer's results depend on, under the recorded rules; None if they never change."""
    if name == "lemma":
        from simplemma import __version__

        return f"{_lemma_rules(recorded)}-simplemma-{__version__}"
    if name == "snowball":
        from importlib.metadata import version

        return f"pystemmer-{version('PyStemmer')}"
    return None


def versioned_stemmer(name: str, lang: str, recorded: str | None, is_unfolded: bool) -> Stemmer:
    """The stemmer as it was in the recorded version, as far as that is in our hands."""
    if name not in STEMMERS:
        raise SemError(f"the input names an unknown stemmer, '{name}'; upgrade semtools")
    if name == "lemma" and not recorded:
        look_up = _simplemma(_dictionary(lang))
        return lambda words: fold_each([*map(look_up, words)], lang, version=1)
    if recorded and recorded != (installed := stemmer_version(name, recorded)):
        note(f"the input was stemmed by {recorded}; with {installed} a few words may differ")
    if name != "lemma":
        return STEMMERS[name](lang)
    version = _lemma_rules(recorded)
    lemmas = _lemma(lang, version)
    if is_unfolded:
        return lambda words: lemmas(fold_each(words, lang, _FOLDING[version]))
    return lemmas


def _dictionary(lang: str) -> "Dictionary":
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    from semtools.text.dictionary import Dictionary

    code = _DICTIONARY_CODES.get(lang, lang)
    if code not in SUPPORTED_LANGUAGES:
        raise SemError(f"there are no lemmas for '{lang}'; give yours with --lemmas")
    return Dictionary(code)


def _simplemma(dictionary: "Dictionary") -> Callable[[str], str]:
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=dictionary)
    return lambda word: strategy.get_lemma(word, dictionary.lang) or word


def _lemma_step(lang: str, dictionary: "Dictionary", version: int) -> Callable[[str], str]:
    """A function from a word to a lemma, which may itself have another lemma."""
    if lang == "tr":
        from semtools.text.turkish.lemmas import TurkishLemmas

        return TurkishLemmas(dictionary, version).lemma
    look_up = _simplemma(dictionary)

    def step(word: str) -> str:
        lemma = look_up(word).removesuffix(".")
        # `haus` is the noun that has forms of its own, not a form of the verb `hausen`.
        if len(lemma) > len(word) > 3 and max(map(dictionary.size, (word, word.title()))) > 1:
            return word
        # The dictionary capitalises names.
        if word in (lemma, lemma.lower()) or not lemma:
            return word
        is_folded = lemma.isascii() and lemma.isalpha() and lemma.islower()
        return lemma if is_folded else fold(lemma, lang, _FOLDING[version])

    if lang == "en":
        from semtools.text.english import english_lemma

        return lambda word: english_lemma(word, dictionary, step, version)
    return step


def _lemma(lang: str, version: int = _LEMMA_RULES) -> Stemmer:
    dictionary = _dictionary(lang)
    step = _lemma_step(lang, dictionary, version)

    def lemma_of(word: str) -> str:
        """A lemma that is its own lemma, so that a query finds the row that its tokens are in."""
        lemma = step(word)
        if lemma == word or (len(lemma) >= len(word) and step(lemma) != lemma):
            return word
        final = lemma_of_lemma(lemma)
        # `kalanlar` follows `kalan` to `kal`, but `founded` must not follow `found` to `find`.
        return final if lemma.startswith(final[:-1]) else word

    lemma_of_lemma = lru_cache(_REMEMBERED_LEMMAS)(lemma_of)
    tabulated = cache(lambda: dictionary.tabulated(lemma_of, f"rules-{version}"))
    asked = 0

    def lemmas(words: list[str]) -> list[str]:
        nonlocal asked
        asked += len(words)
        is_large = lang == "tr" and asked > _WORDS_WORTH_A_TABLE
        return list(map(tabulated() if is_large else lemma_of, words))

    return lemmas


def _snowball(lang: str) -> Stemmer:
    import Stemmer as snowball

    try:
        stemmer = snowball.Stemmer({"nb": "no", "nn": "no"}.get(lang, lang), 0)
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
