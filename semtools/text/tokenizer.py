"""From batches of text to batches of word ids. Each distinct spelling is normalised once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from semtools.arrays import Array
from semtools.corpus import END, FIRST_WORD, RESERVED, Corpus, Documents, TextBatch, corpus_of
from semtools.errors import NoWordsError
from semtools.runtime.threads import background, parallel_map
from semtools.settings import Settings
from semtools.text.joiner import Joiner
from semtools.text.lexicon import Lexicon, Spans
from semtools.text.markup import unescaped
from semtools.text.rules import JOINER, WordRules
from semtools.text.scanner import Scanner
from semtools.text.spellings import REMEMBERED, PerSpelling

T = TypeVar("T")


@dataclass(frozen=True)
class TokenBatch:
    """Token ids, with END after each document, and the text that they come from."""

    tokens: Array
    lexicon: Lexicon
    source: TextBatch
    # Where each token stands in the source, if it was scanned just now and no phrases were joined.
    spans: Spans | None = None

    @property
    def finished(self) -> Documents:
        """The documents that end in this batch."""
        return self.source.documents[: -1 if self.source.is_cut else None]


@dataclass(frozen=True)
class Text:
    """A corpus, with the settings by which it becomes tokens."""

    corpus: Corpus
    settings: Settings
    # Phrases to join besides those in the settings.
    terms: Sequence[str] = ()

    def tokens(self, forgetful: bool = False) -> Iterator[TokenBatch]:
        """Batches that share one lexicon; if `forgetful`, a new one when it has grown large."""
        batches = self._tokens(forgetful)
        return requiring_words(batches, lambda batch: (batch.tokens >= FIRST_WORD).any())

    def _tokens(self, forgetful: bool) -> Iterator[TokenBatch]:
        rules = WordRules(self.remaining_settings())
        phrases = WordRules(self.settings).with_stems([*rules.entries("phrases"), *self.terms])
        words = _Words(rules, phrases)
        for batch, spans in self.scanned():
            if forgetful and words.can_restart:
                words = _Words(rules, phrases)
            yield TokenBatch(words.ids(spans), words.lexicon, batch, None if phrases else spans)

    def scanned(self) -> Iterator[tuple[TextBatch, Spans]]:
        """Each batch, with its markers and the places of its words in `batch.text`."""
        rules = WordRules(self.remaining_settings())
        scan = Scanner(rules)

        def with_spans(batch: TextBatch) -> tuple[TextBatch, Spans]:
            if rules.version > 1 and not rules.keeps_spelling:
                batch = replace(batch, text=unescaped(batch.text))
            return batch, scan(batch.text)

        return parallel_map(with_spans, background(self.corpus.batches))

    def with_terms(self, terms: list[str] | None) -> "Text":
        """Make one token of each listed term, however many words it has."""
        return replace(self, terms=phrases_as_words(terms, self.settings)) if terms else self

    def remaining_settings(self) -> Settings:
        """What sem-tokenize has not done already."""
        done = self.corpus.tokenized
        if done is None:
            return self.settings
        undone = {k: v for k, v in self.settings.items() if done.get(k, "none") == "none"}
        return {**undone, "lang": done["lang"], "pretokenized": "yes"}


def requiring_words(batches: Iterable[T], holds_word: Callable[[T], object]) -> Iterator[T]:
    """The same batches, and then an error if none of them held a word."""
    found_word = False
    for batch in batches:
        found_word = found_word or bool(holds_word(batch))
        yield batch
    if not found_word:
        raise NoWordsError("the input holds no words; check the files and the stage before")


def as_words(terms: list[str], settings: Settings) -> list[str]:
    """Each term as unstemmed tokens: `E-posta adresi` gives `e <,> posta adresi`."""
    keys = ("lang", "pretokenized", "hyphens", "rules")
    rules = WordRules({key: settings[key] for key in keys if key in settings})
    [batch] = corpus_of([term.replace(JOINER, " ") for term in terms]).batches
    words = _Words(rules, [])
    tokens = words.ids(Scanner(rules)(batch.text))
    [spelled] = spell_documents([TokenBatch(tokens, words.lexicon, batch)], words_only=False)
    return re.sub(r"(?m)^(<[.,]> ?)+|( <[.,]>)+$", "", spelled.text.decode()).split("\n")[:-1]


def phrases_as_words(terms: list[str], settings: Settings) -> list[str]:
    """Like `as_words`, for only the terms that are more than one token."""
    return [phrase for phrase in as_words(terms, settings) if " " in phrase]


class _Words:
    """Turns spans into word ids, remembering what each raw spelling became."""

    def __init__(self, rules: WordRules, phrases: Sequence[str]) -> None:
        self.lexicon = Lexicon(RESERVED)
        self._rules = rules
        self._join = Joiner(phrases, self.lexicon) if phrases else None
        self._full = len(self.lexicon) + REMEMBERED // 2
        self._normalised = PerSpelling.tokens_in(self.lexicon, rules)

    @property
    def can_restart(self) -> bool:
        return len(self.lexicon) > self._full and not (self._join and len(self._join.undecided))

    def ids(self, spans: Spans) -> Array:
        tokens = (
            self._normalised(spans) if self._rules.changes_words else self.lexicon.intern(spans)
        )
        return self._join(tokens) if self._join else tokens


def spell_documents(batches: Iterable[TokenBatch], words_only: bool) -> Iterator[TextBatch]:
    """The batches as tokens between single spaces."""
    midway = False
    for batch in batches:
        tokens = batch.tokens
        if words_only:
            tokens = tokens[(tokens >= FIRST_WORD) | (tokens == END)]
        lines = [
            line.strip(b" ")
            for line in batch.lexicon.spell(tokens, ord(" ")).tobytes().split(b"\n")
        ]
        if midway and lines[0]:
            lines[0] = b" " + lines[0]
        midway = bool(tokens[-1] != END) if len(tokens) else midway
        yield TextBatch(b"\n".join(lines), batch.source.documents)
