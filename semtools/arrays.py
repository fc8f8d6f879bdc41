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
    with np.errstate(over="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    # These rows' squares may have overflowed or vanished, so they are first scaled to a peak of 1.
    extreme = np.flatnonzero(~((lengths > 1e-15) & (lengths < 1e15)))
    lengths[extreme] = 1
    unit = vectors / lengths[:, None]
    peaks = np.abs(unit[extreme]).max(axis=1, keepdims=True, initial=0)
    scaled = unit[extreme] / np.where(peaks, peaks, 1)
    unit[extreme] = scaled / np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1)
    return unit
