"""What a set of text settings does to single words, in documents and in queries alike."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from semtools.corpus import DROPPED, RESERVED
from semtools.errors import SemError
from semtools.settings import Settings, abridged, as_list, entries_of, is_digest
from semtools.text.languages import stop_list
from semtools.text.normalize import fold, fold_each
from semtools.text.stems import STEMMERS, Stemmer

JOINER = "_"


def builtin_stop_words(lang: str) -> str:
    return as_list(fold_each(stop_list(lang), lang))


class WordRules:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lang = settings.get("lang", "en")
        self.keeps_spelling = "pretokenized" in settings
        lists = "lemmas" in settings or "stopwords" in settings
        self._only_folds = settings.get("stem", "none") == "none" and not lists
        self.changes_words = not (self.keeps_spelling and self._only_folds)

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
        return words if self.keeps_spelling else fold_each(words, self.lang)

    def stem(self, words: list[str]) -> list[str]:
        """Stems of folded words. A user's lemma wins over the stemmer's."""
        distinct = list(dict.fromkeys(words))
        stems = dict(zip(distinct, self._stemmer(distinct), strict=True))
        return [self._lemmas.get(word) or stems[word] for word in words]

    def tokens(self, lines: str) -> str:
        """The token for each raw word, one a line, each line ended."""
        if not self.keeps_spelling:
            lines = fold(lines, self.lang)
        if self._only_folds:
            return lines
        words = lines.split("\n")[:-1]
        return "".join(
            f"{RESERVED[DROPPED] if word in self._stop or stem in self._stop else stem}\n"
            for word, stem in zip(words, self.stem(words), strict=True)
        )

    def function_words(self) -> list[str]:
        """The language's stop list as tokens; empty if there is none.

        A stem counts too only if it is short: `olan` has the stem `ol`, but `tarafından`, `taraf`.
        """
        with suppress(SemError):
            words = builtin_stop_words(self.lang).split("\n")
            return words + [stem for stem in self.stem(words) if len(stem) <= 3]
        return []

    def with_stems(self, runs: list[str]) -> list[str]:
        """Each run as listed and as stemmed, since a list may hold either words or stems."""
        if not runs or self._only_folds:
            return runs
        lines = "".join(run.replace(" ", "\n") + "\n" for run in runs)
        stems = iter(self.tokens(lines).split("\n"))
        return runs + [" ".join(islice(stems, run.count(" ") + 1)) for run in runs]

    def spellings(self, term: str) -> Iterator[str]:
        """The tokens that a query or a listed term may stand for, the likeliest first."""
        yield term
        if self.keeps_spelling:
            yield JOINER.join(term.split())
        parts = fold_each(re.findall(r"[^\s_\u2010-\u2015-]+", term), self.lang)
        yield JOINER.join(parts)
        yield JOINER.join(self.stem(parts))

    @cached_property
    def _stemmer(self) -> Stemmer:
        name = self.settings.get("stem", "none")
        if name not in STEMMERS:
            raise SemError(f"the input names an unknown stemmer, '{name}'; upgrade semtools")
        return STEMMERS[name](self.lang)

    @cached_property
    def _lemmas(self) -> dict[str, str]:
        return dict(entry.partition(" ")[::2] for entry in self.entries("lemmas"))

    @cached_property
    def _stop(self) -> frozenset[str]:
        return frozenset(self.entries("stopwords"))
