"""Scoring runs of words as phrases. To add a score, give its function an entry in SCORES."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semtools.arrays import Array
from semtools.counting.ngrams import LONGEST, Runs
from semtools.text.lexicon import Lexicon

_JOINING_NPMI = 0.6


@dataclass(frozen=True)
class Candidates:
    """The frequent runs of one length, with the counts that scores are made of."""

    levels: list[Runs]
    length: int
    frequencies: Array
    # By token id.
    is_function_word: Array
    is_number: Array

    @property
    def runs(self) -> Runs:
        return self.levels[self.length - 1]

    @property
    def total(self) -> float:
        return float(self.frequencies.sum())

    @property
    def counts(self) -> Array:
        return self.runs.counts.astype(np.float64)

    @property
    def word_counts(self) -> Array:
        return self.frequencies[self.runs.words].astype(np.float64)

    @property
    def pmi(self) -> Array:
        total = self.total
        return np.log2(self.counts / total) - np.log2(self.word_counts / total).sum(axis=1)

    @property
    def is_well_formed(self) -> Array:
        words = self.runs.words
        return np.logical_not(
            self.is_function_word[words[:, [0, -1]]].any(axis=1) | self.is_number[words].any(axis=1)
        )

    def splits(self) -> list[tuple[Array, Array]]:
        """For each way to cut a run in two, the counts of the two parts."""
        heads, tails, befores, afters = self.runs.heads, self.runs.tails, [], []
        for shorter in reversed(self.levels[: self.length - 1]):
            befores.append(shorter.counts[heads])
            afters.append(shorter.counts[tails])
            heads, tails = shorter.heads[heads], shorter.tails[tails]
        return list(zip(reversed(befores), afters, strict=True))

    @cached_property
    def host(self) -> tuple[Array, Array, Array]:
        """The commonest well-formed longer run that holds each: its count, length and row."""
        counts, lengths, rows = np.zeros((3, len(self.runs.counts)), np.int64)
        for length in range(self.length + 1, len(self.levels) + 1):
            longer = Candidates(
                self.levels, length, self.frequencies, self.is_function_word, self.is_number
            )
            hosts = np.flatnonzero(longer.is_well_formed)
            inner = hosts[None, :]
            for level in reversed(self.levels[self.length : length]):
                inner = np.concatenate([level.heads[inner], level.tails[inner]])
            hosts, inner = np.tile(hosts, len(inner)), inner.ravel()
            order = np.lexsort((-longer.runs.counts[hosts], inner))
            best = order[np.diff(inner[order], prepend=-1) > 0]
            best = best[longer.runs.counts[hosts[best]] >= counts[inner[best]]]
            at = inner[best]
            counts[at], lengths[at], rows[at] = longer.runs.counts[hosts[best]], length, hosts[best]
        return counts, lengths, rows

    @property
    def is_nested(self) -> Array:
        return 2 * self.host[0] > self.runs.counts

    @property
    def is_sure(self) -> Array:
        """Tightly bound wherever it is cut, and the main use of its shorter phrases."""
        counts, splits = self.counts, self.splits()
        weakest = np.min([np.log2(counts * self.total / a / b) for a, b in splits], axis=0)
        is_bound = weakest >= _JOINING_NPMI * np.log2(self.total / counts)
        is_main_use = (self.length == 2) | (2 * counts > np.maximum(splits[-1][0], splits[0][1]))
        return self.is_well_formed & ~self.is_nested & is_bound & is_main_use


def _salience(runs: Candidates) -> Array:
    free = runs.counts - runs.host[0]
    return np.where(runs.is_well_formed, free * runs.pmi / (runs.length - 1), 0)


def _npmi(runs: Candidates) -> Array:
    return runs.pmi / ((runs.length - 1) * np.log2(runs.total / runs.counts))


def _log_likelihood_ratio(runs: Candidates) -> Array:
    def g_squared(before: Array, after: Array) -> Array:
        both, total = runs.counts, runs.total
        observed = np.array([both, before - both, after - both, total - before - after + both])
        lefts, rights = (before, before, total - before, total - before), (after, total - after) * 2
        expected = np.array(lefts, np.float64) * np.array(rights) / total
        usable = (observed > 0) & (expected > 0)
        ratios = np.divide(observed, expected, out=np.ones_like(observed), where=usable)
        return 2 * (observed * np.log(ratios)).sum(axis=0)

    return np.min([g_squared(*split) for split in runs.splits()], axis=0).clip(0)


def _t_score(runs: Candidates) -> Array:
    expected = runs.total * (runs.word_counts / runs.total).prod(axis=1)
    return (runs.counts - expected) / np.sqrt(runs.counts)


SCORES: dict[str, Callable[[Candidates], Array]] = {
    "salience": _salience,
    "ratio": lambda runs: runs.counts / runs.word_counts.min(axis=1),
    "log": lambda runs: np.log2(runs.counts) - np.log2(runs.word_counts).sum(axis=1),
    "npmi": _npmi,
    "llr": _log_likelihood_ratio,
    "t": _t_score,
    "logdice": lambda runs: 14 + np.log2(runs.counts / runs.word_counts.mean(axis=1)),
}


@dataclass(frozen=True)
class Phrases:
    """Phrases of every length, the best first. Rows of token ids are padded with 0."""

    words: Array
    counts: Array
    scores: Array
    # The longer phrase that accounts for most of a phrase's occurrences, or only padding.
    hosts: Array
    # Whether it is sure enough to be joined when the user sets no limit.
    is_sure: Array

    def __getitem__(self, rows: Array | slice) -> "Phrases":
        return Phrases(*(column[rows] for column in vars(self).values()))


def score_phrases(
    levels: list[Runs],
    frequencies: Array,
    lexicon: Lexicon,
    function_words: list[str],
    score: str,
    lengths: range,
) -> Phrases:
    ids = levels[0].words[:, 0]
    spellings, listed = lexicon.words(ids), set(function_words)
    is_function_word, is_number = np.zeros((2, len(frequencies)), bool)
    is_function_word[ids] = [word in listed for word in spellings]
    is_number[ids] = [word[0].isdecimal() for word in spellings]
    alphabetical = np.zeros(len(frequencies), np.int32)
    alphabetical[ids[sorted(range(len(ids)), key=spellings.__getitem__)]] = np.arange(
        1, len(ids) + 1
    )
    del spellings
    parts = []
    for length in lengths:
        runs = Candidates(levels, length, frequencies, is_function_word, is_number)
        words, hosts = np.zeros((2, len(runs.counts), LONGEST), np.int32)
        words[:, :length] = runs.runs.words
        is_nested, (_, host_lengths, host_rows) = runs.is_nested, runs.host
        for longer in range(length + 1, len(levels) + 1):
            rows = np.flatnonzero(is_nested & (host_lengths == longer))
            hosts[rows, :longer] = levels[longer - 1].words[host_rows[rows]]
        is_sure = runs.is_sure
        parts.append(
            (words, runs.runs.counts, SCORES[score](runs).astype(np.float32), hosts, is_sure)
        )
    found = Phrases(*map(np.concatenate, zip(*parts, strict=True)))
    ranks = alphabetical[found.words].astype(np.int64)
    keys = (ranks[:, 2] << 32 | ranks[:, 3], ranks[:, 0] << 32 | ranks[:, 1])
    return found[np.lexsort((*keys, -found.counts, -found.scores))]


def spelled(words: Array, lexicon: Lexicon) -> list[str]:
    """Padded rows of token ids as text. The padding is the id that is spelled as a line feed."""
    ended = np.column_stack([words, np.zeros(len(words), words.dtype)])
    is_written = ended > 0
    is_written[:, -1] = True
    text = lexicon.spell(ended[is_written], ord(" ")).tobytes().decode()
    return text.replace("\n ", "\n").replace(" \n", "\n").split("\n")[:-1]
