"""How much like a phrase an n-gram is. To add a score, give it an entry in SCORES."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.counting.association import g_squared
from semtools.counting.phrases import Candidates


def _salience(ngrams: Candidates) -> Array:
    free = ngrams.counts - ngrams.host_counts
    return np.where(ngrams.is_well_formed, free * ngrams.pmi / (ngrams.length - 1), 0)


def _npmi(ngrams: Candidates) -> Array:
    return ngrams.pmi / ((ngrams.length - 1) * np.log2(ngrams.total / ngrams.counts))


def _log_likelihood_ratio(ngrams: Candidates) -> Array:
    ratios = [g_squared(ngrams.counts, *split, ngrams.total) for split in ngrams.splits()]
    return np.abs(ratios).min(axis=0)


def _t_score(ngrams: Candidates) -> Array:
    expected = ngrams.total * (ngrams.word_counts / ngrams.total).prod(axis=1)
    return (ngrams.counts - expected) / np.sqrt(ngrams.counts)


SCORES: dict[str, Callable[[Candidates], Array]] = {
    "salience": _salience,
    "ratio": lambda ngrams: ngrams.counts / ngrams.word_counts.min(axis=1),
    "log": lambda ngrams: np.log2(ngrams.counts) - np.log2(ngrams.word_counts).sum(axis=1),
    "npmi": _npmi,
    "llr": _log_likelihood_ratio,
    "t": _t_score,
    "logdice": lambda ngrams: 14 + np.log2(ngrams.counts / ngrams.word_counts.mean(axis=1)),
}
