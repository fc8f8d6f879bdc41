"""Doing something once for each distinct spelling, however often it occurs."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array, grown
from semtools.corpus import RESERVED
from semtools.sparse.tally import looked_up
from semtools.text.lexicon import Lexicon, Spans, terminated_spans
from semtools.text.rules import WordRules

# Spellings remembered at a time, which bounds the memory of a command that streams.
REMEMBERED = 2**20 - 2**17


class PerSpelling:
    """Gives each span the number that `compute` gave its spelling."""

    def __init__(self, compute: Callable[[str], Array], of_reserved: Array) -> None:
        """`compute` takes new spellings, one a line. `of_reserved` holds the markers' numbers."""
        self._compute, self._of_reserved = compute, of_reserved
        self._forget()

    @classmethod
    def ids_in(cls, lexicon: Lexicon, rewrite: Callable[[str], str]) -> "PerSpelling":
        """The id of what each spelling is rewritten to. The lexicon starts with RESERVED."""
        return cls._rewriting(rewrite, lexicon.intern)

    @classmethod
    def tokens_in(cls, lexicon: Lexicon, rules: WordRules) -> "PerSpelling":
        """The id of each spelling's token. Spellings that fold alike are stemmed only once."""
        if rules.only_folds or rules.keeps_spelling:
            return cls.ids_in(lexicon, rules.tokens)
        return cls._rewriting(rules.folded, cls.ids_in(lexicon, rules.tokens_of_folded))

    @classmethod
    def _rewriting(
        cls, rewrite: Callable[[str], str], ids_of: Callable[[Spans], Array]
    ) -> "PerSpelling":
        return cls(
            lambda lines: ids_of(terminated_spans(rewrite(lines).encode(), ord("\n"))),
            np.arange(len(RESERVED), dtype=np.int32),
        )

    def __call__(self, spans: Spans) -> Array:
        if len(self._spellings) > REMEMBERED:
            self._forget()
        known = len(self._spellings)
        spellings = self._spellings.intern(spans)
        new = self._spellings.terminated(known).replace(b"\xff", b"\n").decode()
        self._numbers: Array = grown(self._numbers, len(self._spellings))
        self._numbers[known : len(self._spellings)] = self._compute(new)
        return looked_up(self._numbers, spellings)

    def _forget(self) -> None:
        self._spellings, self._numbers = Lexicon(RESERVED), self._of_reserved.copy()
