"""The phrases of a corpus: finding them, marking the nested ones, and ranking them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from unicodedata import category

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.counting.ngrams import LONGEST, frequent_ngrams
from semtools.counting.sort_keys import descending, low_halves, packed
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import even_parts, parallel_map
from semtools.text.lexicon import Lexicon
from semtools.text.lines import Lines
from semtools.text.vocabulary import EncodedCorpus

NO_PHRASE = -1
_JOINING_NPMI = 0.6
_BLOCK = 1 << 15


class Phrases:
    """Every frequent n-gram. They are numbered by length and then in code-point order."""

    def __init__(
        self,
        encoded: EncodedCorpus,
        function_words: list[str],
        min_count: int,
        longest: int,
        budget: MemoryBudget,
    ) -> None:
        self._budget = budget
        self.total, self._lexicon = float(encoded.frequencies.sum()), encoded.lexicon
        ids = np.flatnonzero(encoded.frequencies >= min_count)
        spellings, listed = encoded.lexicon.words(ids), set(function_words)
        order = sorted(range(len(ids)), key=spellings.__getitem__)
        self._ids = ids[order]
        # Like a function word, an emoji begins and ends no phrase.
        is_minor = [word in listed or category(word[0]) == "So" for word in spellings]
        self.is_function_word = np.array(is_minor, bool)[order]
        self.is_number = np.array([word[0].isdecimal() for word in spellings], bool)[order]
        distinct, places = np.unique(encoded.frequencies[ids], return_inverse=True)
        self._numerals = Lexicon(list(map(str, distinct.tolist())))
        self._numeral_of = np.zeros(len(encoded.frequencies), np.int32)
        self._numeral_of[ids] = places
        del spellings, order
        self.levels = frequent_ngrams(
            encoded.tokens, self._ids, encoded.frequencies, min_count, longest, budget
        )
        self.firsts = running_sum(np.array([len(level.counts) for level in self.levels]))
        # Each one's commonest well-formed longer n-gram, as `packed(count, number)`.
        self.hosts = np.zeros(self.firsts[-1], np.int64)
        for ngrams in self._blocks(range(3, longest + 1)):
            self._offer_as_hosts(ngrams)

    def _blocks(self, lengths: range) -> Iterator["Candidates"]:
        for length in lengths:
            for start, stop in even_parts(len(self.levels[length - 1].counts), _BLOCK):
                yield Candidates(self, length, np.arange(start, stop))

    def _offer_as_hosts(self, ngrams: "Candidates") -> None:
        offers = packed(ngrams.counts.clip(max=2**31 - 1), ngrams.numbers)[ngrams.is_well_formed]
        inner = ngrams.rows[ngrams.is_well_formed]
        for length in range(ngrams.length, 2, -1):
            level = self.levels[length - 1]
            inner, offers = (
                np.concatenate([level.heads[inner], level.tails[inner]]),
                np.tile(offers, 2),
            )
            np.maximum.at(self.hosts, self.firsts[length - 2] + inner, offers)

    def ranked(
        self,
        score: Callable[["Candidates"], Array],
        lengths: range,
        threshold: float | None,
        only_sure: bool,
    ) -> tuple[Array, Array]:
        """Numbers and scores, the best first; then the most frequent, then the lowest number."""
        self._budget.tidy()
        scores = np.zeros(self.firsts[-1], np.float32)
        least = np.float32(-np.inf if threshold is None else threshold)

        def by_count(ngrams: Candidates) -> Array:
            # Adding 0 turns -0 into 0.
            own = scores[ngrams.numbers] = score(ngrams).astype(np.float32) + np.float32(0)
            is_kept = ngrams.is_sure if only_sure else own >= least
            return packed(-ngrams.counts.clip(max=2**31), ngrams.numbers)[is_kept]

        keys, filled = np.empty(self.firsts[-1], np.int64), 0
        for block in parallel_map(by_count, self._blocks(lengths)):
            keys[filled : filled + len(block)] = block
            filled += len(block)
        keys = keys[:filled]
        keys.sort()
        numbers = low_halves(keys)
        for start, stop in even_parts(filled, _BLOCK):
            ranks = descending(scores[numbers[start:stop]])
            keys[start:stop] = packed(ranks, np.arange(start, stop))
        keys.sort()
        places = low_halves(keys)
        del keys
        numbers = numbers[places]
        return numbers, scores[numbers]

    def describe(self, numbers: Array) -> tuple[Array, Array, Array]:
        """Token ids padded with 0, counts, and the phrase in which each is nested or NO_PHRASE."""
        words = np.zeros((len(numbers), LONGEST), np.int32)
        counts, hosts = np.zeros(len(numbers), np.int64), np.full(len(numbers), NO_PHRASE)
        for length in range(2, len(self.levels) + 1):
            mine = np.flatnonzero(
                (numbers >= self.firsts[length - 1]) & (numbers < self.firsts[length])
            )
            ngrams = Candidates(self, length, numbers[mine] - self.firsts[length - 1])
            words[mine, :length], counts[mine] = self._ids[ngrams.words], ngrams.counts
            hosts[mine] = np.where(
                ngrams.is_nested, low_halves(self.hosts[ngrams.numbers]), NO_PHRASE
            )
        return words, counts, hosts

    def spelled(self, words: Array) -> Lines:
        """Padded rows of token ids as text."""
        return Lines.of_words(self._lexicon, words, words > 0)

    def spelled_counts(self, words: Array) -> Lines:
        """For padded rows of token ids, the frequencies of the words as text."""
        return Lines.of_words(self._numerals, self._numeral_of.take(words), words > 0)


@dataclass(frozen=True)
class Candidates:
    """Some n-grams of one length, with the counts that scores are made of."""

    phrases: Phrases
    length: int
    rows: Array

    @property
    def total(self) -> float:
        return self.phrases.total

    @cached_property
    def numbers(self) -> Array:
        return self.phrases.firsts[self.length - 1] + self.rows

    @cached_property
    def counts(self) -> Array:
        return self.phrases.levels[self.length - 1].counts[self.rows].astype(np.float64)

    @cached_property
    def words(self) -> Array:
        rows, columns = self.rows, []
        for level in reversed(self.phrases.levels[: self.length]):
            columns.append(level.lasts[rows])
            rows = level.heads[rows]
        return np.column_stack(columns[::-1])

    @property
    def word_counts(self) -> Array:
        return self.phrases.levels[0].counts[self.words].astype(np.float64)

    @property
    def pmi(self) -> Array:
        return np.log2(self.counts / self.total) - np.log2(self.word_counts / self.total).sum(
            axis=1
        )

    @property
    def host_counts(self) -> Array:
        return self.phrases.hosts[self.numbers] >> 32

    @property
    def is_nested(self) -> Array:
        return 2 * self.host_counts > self.counts

    @cached_property
    def is_well_formed(self) -> Array:
        is_open = self.phrases.is_function_word[self.words[:, [0, -1]]].any(axis=1)
        return np.logical_not(is_open | self.phrases.is_number[self.words].any(axis=1))

    @property
    def is_sure(self) -> Array:
        """Tightly bound wherever it is cut, and the main use of its shorter phrases."""
        counts, splits = self.counts, self.splits()
        weakest = np.min([np.log2(counts * self.total / a / b) for a, b in splits], axis=0)
        is_bound = weakest >= _JOINING_NPMI * np.log2(self.total / counts)
        is_main_use = (self.length == 2) | (2 * counts > np.maximum(splits[-1][0], splits[0][1]))
        return self.is_well_formed & ~self.is_nested & is_bound & is_main_use

    def splits(self) -> list[tuple[Array, Array]]:
        """For each way to cut an n-gram in two, the counts of the two parts."""
        levels, heads, tails, befores, afters = self.phrases.levels, self.rows, self.rows, [], []
        for length in range(self.length, 1, -1):
            heads, tails = levels[length - 1].heads[heads], levels[length - 1].tails[tails]
            befores.append(levels[length - 2].counts[heads].astype(np.float64))
            afters.append(levels[length - 2].counts[tails].astype(np.float64))
        return list(zip(reversed(befores), afters, strict=True))
