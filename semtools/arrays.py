"""The array type, and small helpers on dense arrays."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]


def running_sum(lengths: Array) -> Array:
    """0 and then the cumulative sums: the offsets of runs with these lengths."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def grown(array: Array, length: int) -> Array:
    """The array itself if it is long enough, else a zero-padded copy with room to spare."""
    if len(array) >= length:
        return array
    larger = np.zeros((max(length, len(array) * 3 // 2), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def unit_rows(vectors: Array) -> Array:
    """Rows scaled to length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    lengths[lengths == 0] = 1
    return vectors / lengths[:, None]
