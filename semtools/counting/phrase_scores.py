"""How much like a phrase an n-gram is. To add a score, give it an entry in SCORES."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.counting.phrases import Candidates


def _salience(ngrams: Candidates) -> Array:
    free = ngrams.counts - ngrams.host_counts
    return np.where(ngrams.is_well_formed, free * ngrams.pmi / (ngrams.length - 1), 0)


def _npmi(ngrams: Candidates) -> Array:
    return ngrams.pmi / ((ngrams.length - 1) * np.log2(ngrams.total / ngrams.counts))


def _log_likelihood_ratio(ngrams: Candidates) -> Array:
    def g_squared(before: Array, after: Array) -> Array:
        both, total = ngrams.counts, ngrams.total
        observed = np.array([both, before - both, after - both, total - before - after + both])
        lefts, rights = (before, before, total - before, total - before), (after, total - after) * 2
        expected = np.array(lefts, np.float64) * np.array(rights) / total
        usable = (observed > 0) & (expected > 0)
        ratios = np.divide(observed, expected, out=np.ones_like(observed), where=usable)
        return 2 * (observed * np.log(ratios)).sum(axis=0)

    return np.min([g_squared(*split) for split in ngrams.splits()], axis=0).clip(0)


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
