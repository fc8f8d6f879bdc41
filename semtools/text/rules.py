"""What a set of text settings does to single words, in documents and in queries alike."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from semtools.corpus import DROPPED, RESERVED
from semtools.errors import SemError
from semtools.settings import Settings, abridged, as_list, entries_of, is_digest
from semtools.text.identification import turkish_or_english
from semtools.text.languages import stop_list
from semtools.text.normalize import RULES_VERSION, as_lines, fold, fold_each
from semtools.text.stems import Stemmer, stemmer_version, versioned_stemmer

if TYPE_CHECKING:
    from semtools.text.turkish.lemmas import Nouns

JOINER = "_"

_NUMBER = re.compile(r"\d[\d.,-]*")
_INSTEAD_OF_NUMBER = {"fold": "0", "drop": RESERVED[DROPPED]}


def with_versions(settings: Settings, keeps_recorded: bool = False) -> dict[str, str]:
    """These settings as this release applies them to raw text, by today's rules or those named."""
    recorded = settings if keeps_recorded else {}
    rules = None if "pretokenized" in settings else recorded.get("rules", str(RULES_VERSION))
    stemmer = stemmer_version(settings.get("stem", "none"), recorded.get("stemmer"))
    versions = {"rules": rules, "stemmer": stemmer}
    return {key: value for key, value in {**settings, **versions}.items() if value}


def guessed_settings(words: Sequence[str]) -> dict[str, str]:
    """The settings that suit a list of words from another tool."""
    return with_versions({"lang": turkish_or_english(" ".join(words[:2000])), "stem": "none"})


def builtin_stop_words(lang: str) -> str:
    return as_list(fold_each(stop_list(lang), lang))


class WordRules:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lang = settings.get("lang", "en")
        self.keeps_spelling = "pretokenized" in settings
        self.keeps_hyphens = "hyphens" in settings
        if settings.get("rules", "1") not in map(str, range(1, RULES_VERSION + 1)):
            raise SemError("the input was made by newer token rules; upgrade semtools")
        self.version = int(settings.get("rules", 1))
        self._stem = settings.get("stem", "none")
        self._has_turkish_lemmas = (self.lang, self._stem) == ("tr", "lemma")
        changes_more = not settings.keys().isdisjoint(("lemmas", "stopwords", "numbers"))
        self.only_folds = self._stem == "none" and not changes_more
        self.changes_words = not (self.keeps_spelling and self.only_folds)
        # Snowball alone may cut a stem again: `universe`, `univers`, `univ`.
        self.restems = self._stem == "snowball" and "stemmer" in settings

    def entries(self, key: str) -> list[str]:
        """The contents of the stop, lemma or phrase list."""
        value = self.settings.get(key, "")
        if not is_digest(value):
            return entries_of(self.settings, key)
        if key == "stopwords" and abridged(builtin := builtin_stop_words(self.lang)) == value:
            return builtin.split("\n")
        raise SemError(
            f"the text was tokenised with a long --{key} list, of which only a digest was kept; "
            f"give the same --{key} FILE again"
            + (" (sem-phrases --save writes it)" if key == "phrases" else "")
        )

    def fold(self, words: list[str]) -> list[str]:
        return (
            words if self.keeps_spelling or not words else self.folded(as_lines(words)).split("\n")
        )

    def stem(self, words: list[str]) -> list[str]:
        """Stems of folded words. A user's lemma wins over the stemmer's."""
        stems = self._stemmer(words)
        return list(map(self._own_lemma, words, stems)) if "lemmas" in self.settings else stems

    def _own_lemma(self, word: str, stem: str) -> str:
        """The user's lemma for the word or, failing that, for what the word is a form of."""
        lemmas = self._lemmas
        if word in lemmas or "stemmer" not in self.settings:
            return lemmas.get(word, stem)
        noun = self._own_nouns.declined_as(word) if self._own_nouns else None
        return lemmas[noun] if noun and len(noun) >= len(stem) else lemmas.get(stem, stem)

    def tokens(self, lines: str) -> str:
        """The token for each raw word, one a line, each line ended."""
        return self.tokens_of_folded(self.folded(lines))

    def folded(self, lines: str) -> str:
        return lines if self.keeps_spelling else fold(lines, self.lang, self.version)

    def tokens_of_folded(self, lines: str) -> str:
        if self.only_folds:
            return lines
        words = lines.split("\n")[:-1]
        tokens = self.stem(words)
        if instead := _INSTEAD_OF_NUMBER.get(self.settings.get("numbers", "")):
            pairs = zip(words, tokens, strict=True)
            tokens = [instead if _NUMBER.fullmatch(word) else token for word, token in pairs]
        if stop := self._stop:
            pairs = zip(words, tokens, strict=True)
            tokens = [RESERVED[DROPPED] if w in stop or t in stop else t for w, t in pairs]
        return "\n".join([*tokens, ""])

    def drops(self, word: str) -> bool:
        """Whether this is a stop word; False if a list that it would take is not at hand."""
        if "stopwords" in self.settings:
            with suppress(SemError):
                return self.tokens(as_lines([word, ""])) == RESERVED[DROPPED] + "\n"
        return False

    def function_words(self) -> list[str]:
        """The language's stop list as tokens; empty if there is none.

        A stem counts too only if it is short: `olan` has the stem `ol`, but `tarafından`, `taraf`.
        """
        with suppress(SemError):
            words = builtin_stop_words(self.lang).split("\n")
            return words + [stem for stem in self.stem(words) if len(stem) <= 3]
        return []

    def with_stems(self, phrases: list[str]) -> list[str]:
        """Each phrase as listed and as stemmed, since a list may hold either words or stems."""
        if not phrases or self.only_folds:
            return phrases
        lines = "".join(phrase.replace(" ", "\n") + "\n" for phrase in phrases)
        stems = iter(self.tokens(lines).split("\n"))
        return phrases + [" ".join(islice(stems, phrase.count(" ") + 1)) for phrase in phrases]

    def spellings(self, term: str) -> Iterator[str]:
        """The tokens that a query or a listed term may stand for, the likeliest first."""
        yield term
        if self.keeps_spelling:
            yield JOINER.join(term.split())
        between = r"\s_\u2012-\u2015" + ("" if self.keeps_hyphens else r"\u2010\u2011-")
        parts = fold_each(re.findall(f"[^{between}]+", term.rstrip(".")), self.lang, self.version)
        yield JOINER.join(parts)
        yield JOINER.join(self.stem(parts))
        if self.settings.get("numbers") == "fold" and _NUMBER.fullmatch(term):
            yield _INSTEAD_OF_NUMBER["fold"]

    def bases(self, word: str) -> list[str]:
        """The lemmas from which a word may be derived, the nearest first. Only Turkish has them."""
        if not (self._has_turkish_lemmas and "stemmer" in self.settings):
            return []
        from semtools.text.turkish.suffixes import bases

        return bases(fold_each([word], self.lang, max(self.version, 2))[0])

    @cached_property
    def _stemmer(self) -> Stemmer:
        recorded = self.settings.get("stemmer")
        return versioned_stemmer(self._stem, self.lang, recorded, self.keeps_spelling)

    @cached_property
    def _lemmas(self) -> dict[str, str]:
        lemmas = dict(entry.partition(" ")[::2] for entry in self.entries("lemmas"))
        lemmas = {form: lemma for form, lemma in lemmas.items() if lemma}
        # A lemma is its own lemma, whatever the stemmer would make of it.
        own = {lemma: lemma for lemma in lemmas.values() if "stemmer" in self.settings}
        return own | lemmas

    @cached_property
    def _own_nouns(self) -> "Nouns | None":
        from semtools.text.turkish.lemmas import Nouns

        return Nouns.of(self._lemmas) if self._has_turkish_lemmas else None

    @cached_property
    def _stop(self) -> frozenset[str]:
        return frozenset(self.entries("stopwords"))
