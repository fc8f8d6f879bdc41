"""How much like a phrase a run of words is. To add a score, give it an entry in SCORES."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.counting.phrases import Candidates


def _salience(runs: Candidates) -> Array:
    free = runs.counts - runs.host_counts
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
