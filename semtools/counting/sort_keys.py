"""Two numbers in one int64. Sorting such keys in place takes far less memory than a lexsort."""

import numpy as np

from semtools.arrays import Array


def packed(high: Array, low: Array) -> Array:
    """Keys that sort by `high`, an int32, and then by `low`, which must not be negative."""
    keys = high.astype(np.int64)
    keys <<= 32
    keys |= low
    return keys


def low_halves(keys: Array) -> Array:
    return keys.astype(np.int32)


def descending(scores: Array) -> Array:
    """An int32 for each float32, lower for a higher score, so that scores can be `packed`.

    A float is a sign and then a magnitude, whose bits read as an integer are in the same order.
    """
    bits = scores.view(np.int32)
    magnitudes = bits & 0x7FFFFFFF
    return np.where(bits < 0, magnitudes, -magnitudes)
