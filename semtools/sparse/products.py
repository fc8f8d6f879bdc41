"""Products of sparse matrices whose results are dense, on every core.

A row's cells may come in any order, and are summed in that order whatever rows stand beside it.
"""

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES, add_row, kernel, prefetch, store_row, zero_lanes
from semtools.runtime.threads import costed_parts, even_parts, in_parts
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr, Rows

_CELLS_A_PART = 1 << 18
_CACHE_LINE = 64
_AHEAD = 24
# BLAS multiplies zeros too, but so much faster that it wins on columns this full.
_DENSE_SHARE = 0.08
_DENSE_COLUMNS_A_STEP = 2048


def times(matrix: Csr, block: Array) -> Array:
    """Sparse × dense, in the sparse matrix's float type, LANES columns at a time."""
    height, width = block.shape
    dtype = np.float32 if block.dtype == np.float32 else matrix.dtype
    # Rows that are read many times each stay cached if they are first packed together.
    is_packed = width < LANES or matrix.cells > 8 * height
    block = block if is_packed else np.ascontiguousarray(block, dtype)
    product = np.empty((matrix.shape[0], width), matrix.dtype)
    for first, last in even_parts(width, LANES):
        if is_packed:
            sums = _times_panel(matrix, _packed(block[:, first:last], dtype), last - first)
        else:
            # The last panel overlaps the one before it, so as not to read past the block's end.
            first = last - LANES
            sums = _times_panel(matrix, block.reshape(-1)[first:], width)
        if width == LANES:
            return sums
        product[:, first:last] = sums[:, : last - first]
    return product


def _packed(columns: Array, dtype: np.typing.DTypeLike) -> Array:
    """A flat copy that starts on a cache line, and ends with room to read LANES numbers."""
    size = (columns.size + LANES) * np.dtype(dtype).itemsize
    buffer = np.zeros(size + _CACHE_LINE, np.uint8)
    panel = buffer[-buffer.ctypes.data % _CACHE_LINE :][:size].view(dtype)
    panel[: columns.size].reshape(columns.shape)[:] = columns
    return panel


def _times_panel(matrix: Csr, panel: Array, stride: int) -> Array:
    product = np.empty((matrix.shape[0], LANES), matrix.dtype)
    in_parts(
        lambda start, stop: _multiply(Rows.of(matrix), panel, stride, start, stop, product),
        costed_parts(matrix.indptr, _CELLS_A_PART),
    )
    return product


@kernel
def _multiply(
    matrix: Rows, panel: Array, stride: int, start: int, stop: int, product: Array
) -> None:
    last = np.uint64(len(matrix.indices) - 1)
    for row in range(start, stop):
        sums = zero_lanes(product)
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            coming = matrix.indices[min(cell + np.uint64(_AHEAD), last)] * stride
            prefetch(panel, coming)
            prefetch(panel, coming + LANES // 2)
            sums = add_row(panel, matrix.indices[cell] * stride, matrix.data[cell], sums)
        store_row(product, row, sums)


def sparse_times(left: Csr, right: Csr) -> Array:
    """Sparse × sparse, as a dense float32 matrix. `algebra.product` gives a sparse one."""
    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    _add_product(left, right, right.indptr[1:], False, result)
    return result


def add_product(left: Csr, right: Csr, result: Array) -> None:
    """Add sparse × sparse to a dense matrix, on this thread."""
    _scatter(Rows.of(left), Rows.of(right), right.indptr[1:], False, 0, len(result), result)


def gram_matrix(matrix: Csr) -> Array:
    """The inner products of all rows, in float32."""
    columns = transposed(matrix)
    is_full = np.diff(columns.indptr) > _DENSE_SHARE * matrix.shape[0]
    gram = np.zeros((matrix.shape[0],) * 2, np.float32)
    ends = np.where(is_full, columns.indptr[:-1], columns.indptr[1:])
    _add_product(matrix, columns, ends, True, gram)
    gram += np.tril(gram, -1).T
    full = np.flatnonzero(is_full)
    for start, stop in even_parts(len(full), _DENSE_COLUMNS_A_STEP):
        panel = columns.take_rows(full[start:stop]).dense(np.float32)
        gram += panel.T @ panel
    return gram


def _add_product(left: Csr, right: Csr, ends: Array, is_lower: bool, result: Array) -> None:
    factors = Rows.of(left), Rows.of(right), ends, is_lower
    parts = even_parts(len(result), 128)
    in_parts(lambda start, stop: _scatter(*factors, start, stop, result), parts)


@kernel
def _scatter(
    left: Rows, right: Rows, ends: Array, is_lower: bool, start: int, stop: int, result: Array
) -> None:
    """The rows of `right` stop at `ends`. For the lower triangle alone, their cells must ascend."""
    for row in range(start, stop):
        sums = result[row]
        last = row if is_lower else len(sums)
        for cell in range(left.indptr[row], left.indptr[row + 1]):
            inner, factor = np.uint32(left.indices[cell]), left.data[cell]
            for other in range(np.uint64(right.indptr[inner]), np.uint64(ends[inner])):
                if right.indices[other] > last:
                    break
                sums[np.uint32(right.indices[other])] += factor * right.data[other]
