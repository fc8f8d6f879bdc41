"""Counting ids into an array that the caller owns."""

import numpy as np

from semtools.arrays import Array
from semtools.kernels import kernel


@kernel
def tally(ids: Array, counts: Array) -> None:
    """Count each id that is not negative."""
    for number in ids:
        if number >= 0:
            counts[np.uint32(number)] += 1
