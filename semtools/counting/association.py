"""Dunning's log-likelihood ratio, for phrases, collocates and keywords alike."""

import numpy as np

from semtools.arrays import Array


def g_squared(both: Array, first: Array, second: Array, total: float) -> Array:
    """G² of the 2 × 2 table with this corner and these margins; negative if it is below chance."""
    observed = np.array([both, first - both, second - both, total - first - second + both], float)
    rows, columns = (first, first, total - first, total - first), (second, total - second) * 2
    expected = np.array(rows, np.float64) * np.array(columns) / total
    usable = (observed > 0) & (expected > 0)
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=usable)
    size = (2 * (observed * np.log(ratios)).sum(axis=0)).clip(0)
    return np.where(observed[0] < expected[0], -size, size)
