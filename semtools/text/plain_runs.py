"""The scanner's stride over plain words between single spaces, which are most of any text.

Going letter by letter, the processor guesses wrongly where almost every word ends.
"""

from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.kernels import WINDOW, bytes_between, inline, trailing_zeros
from semtools.text.lexicon import Spans


@inline
def _word_bytes(text: Array, at: int) -> Any:
    """A bit for each byte of a digit or a Latin letter, up to the first other character."""
    ascii_part = (
        bytes_between(text, at, 0x30, 0x39)
        | bytes_between(text, at, 0x41, 0x5A)
        | bytes_between(text, at, 0x61, 0x7A)
    )
    # From U+00C0 to U+017F all are letters but × and ÷, which end in these two bytes.
    signs = bytes_between(text, at, 0x97, 0x97) | bytes_between(text, at, 0xB7, 0xB7)
    leads = bytes_between(text, at, 0xC3, 0xC5)
    return ascii_part | (leads | leads << np.uint64(1)) & ~(signs | signs >> np.uint64(1))


@inline
def add_plain_words(spans: Spans, count: int, at: int, size: int) -> tuple[int, int]:
    """Add the words from `at` on that a space and another plain word follow.

    Returns the new count, and the start of the first word that it left.
    """
    one = np.uint64(1)
    while at + WINDOW <= size:
        letters = _word_bytes(spans.text, at)
        ends = bytes_between(spans.text, at, 0x20, 0x20) & letters << one & letters >> one
        others = ~(letters | ends)
        # Only the bits below the lowest of the others.
        ends &= ~others & others - one
        first = at
        while ends:
            stop = first + trailing_zeros(ends)
            spans.starts[np.uint64(count)], spans.stops[np.uint64(count)] = at, stop
            count, at = count + 1, stop + 1
            ends &= ends - one
        if others or at == first:
            break
    return count, at
