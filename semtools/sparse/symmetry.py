"""Whether a sparse matrix equals its transpose, in one pass and without making the transpose."""

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel
from semtools.runtime.memory import release_pages
from semtools.runtime.threads import costed_parts, in_parts
from semtools.sparse.csr import Csr

_CELLS_A_PART = 1 << 21


def is_symmetric(matrix: Csr) -> bool:
    """Freivalds's check: x'Ay equals y'Ax for scattered x and y, exactly, modulo 2**64."""
    bits = matrix.data.view(f"u{matrix.dtype.itemsize}")
    keys = np.empty((matrix.shape[0], 2), np.uint64)
    _scatter(keys.reshape(-1))

    def part(start: int, stop: int) -> int:
        share = _imbalance(matrix.indptr, matrix.indices, bits, keys, start, stop)
        release_pages(matrix.indices, bits)
        return share

    return sum(in_parts(part, costed_parts(matrix.indptr, _CELLS_A_PART))) % 2**64 == 0


@inline
def _folded(bits: np.uint64) -> np.uint64:
    """With its high bits mixed into the low ones, since a product modulo 2**64 loses them."""
    return bits ^ (bits >> np.uint64(32))


@kernel
def _scatter(keys: Array) -> None:
    """Fill with fixed numbers that look random; importing numpy.random would cost more."""
    key = np.uint64(1)
    for place in range(len(keys)):
        key = _folded(key * np.uint64(0x5851F42D4C957F2D) + np.uint64(1))
        keys[place] = key


@kernel
def _imbalance(
    indptr: Array, indices: Array, bits: Array, keys: Array, start: int, stop: int
) -> int:
    """These rows' share of x'Ay - y'Ax, where x and y are the columns of `keys`."""
    total = np.uint64(0)
    for row in range(start, stop):
        by_x = by_y = np.uint64(0)
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            value, column = _folded(np.uint64(bits[cell])), np.uint32(indices[cell])
            by_x += value * keys[column, 0]
            by_y += value * keys[column, 1]
        total += keys[row, 0] * by_y - keys[row, 1] * by_x
    return np.int64(total)  # type: ignore[return-value]
