"""The product of a sparse matrix and a dense block, on every core."""

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES, add_row, kernel, prefetch, store_row, zero_lanes
from semtools.runtime.threads import costed_parts, in_parts
from semtools.sparse.algebra import Rows
from semtools.sparse.csr import Csr

_CELLS_A_PART = 1 << 20
_CACHE_LINE = 64
_AHEAD = 24


def times(matrix: Csr, block: Array) -> Array:
    """In the matrix's type, a panel of columns at a time, so that the rows read stay cached."""
    width = block.shape[1]
    panel = _aligned_panel(matrix)
    products = []
    for start in range(0, width, LANES):
        used = min(LANES, width - start)
        panel[:, :used] = block[:, start : start + used]
        products.append(_times_panel(matrix, panel)[:, :used])
    return (
        products[0]
        if len(products) == 1
        else np.hstack([np.empty((matrix.shape[0], 0), matrix.dtype), *products])
    )


def _aligned_panel(matrix: Csr) -> Array:
    """Each row then takes the fewest cache lines."""
    size = matrix.shape[1] * LANES * matrix.dtype.itemsize
    buffer = np.zeros(size + _CACHE_LINE, np.uint8)
    return buffer[-buffer.ctypes.data % _CACHE_LINE :][:size].view(matrix.dtype).reshape(-1, LANES)


def _times_panel(matrix: Csr, panel: Array) -> Array:
    product = np.empty((matrix.shape[0], LANES), panel.dtype)
    in_parts(
        lambda start, stop: _multiply(Rows.of(matrix), panel, start, stop, product),
        costed_parts(matrix.indptr, _CELLS_A_PART),
    )
    return product


@kernel
def _multiply(matrix: Rows, panel: Array, start: int, stop: int, product: Array) -> None:
    last = np.uint64(len(matrix.indices) - 1)
    for row in range(start, stop):
        sums = zero_lanes(panel)
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            coming = matrix.indices[min(cell + np.uint64(_AHEAD), last)] * LANES
            prefetch(panel, coming)
            prefetch(panel, coming + LANES // 2)
            sums = add_row(panel, matrix.indices[cell], matrix.data[cell], sums)
        store_row(product, row, sums)
