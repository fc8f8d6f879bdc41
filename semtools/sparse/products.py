"""Products of sparse matrices whose results are dense, on every core.

A row's cells may come in any order, and are summed in that order whatever rows stand beside it.
"""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES, add_row, kernel, prefetch, store_row, zero_lanes
from semtools.runtime.threads import costed_parts, even_parts, in_parts, jobs
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr, Rows

_CELLS_A_PART = 1 << 18
_CACHE_LINE = 64
_AHEAD = 24
# Dense arithmetic multiplies zeros too, but so much faster that it wins on rows this full.
_BLAS_SHARE, _LOOP_SHARE = 0.08, 0.2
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


class Factor(NamedTuple):
    """The right side of a sparse × sparse product, some of whose rows are taken from `dense`."""

    sparse: Rows
    # Each row's place in `dense`, or -1.
    places: Array
    dense: Array

    @classmethod
    def of(cls, matrix: Csr) -> "Factor":
        full = _full_rows(matrix, _LOOP_SHARE)
        return cls.with_rows(matrix, full, matrix.take_rows(full).dense(np.float32))

    @classmethod
    def with_rows(cls, matrix: Csr, rows: Array, dense: Array) -> "Factor":
        places = np.full(matrix.shape[0], -1, np.int32)
        places[rows] = np.arange(len(rows))
        return cls(Rows.of(matrix), places, dense)


def _full_rows(matrix: Csr, share: float) -> Array:
    return np.flatnonzero(np.diff(matrix.indptr) > share * matrix.shape[1])


def add_product(left: Csr, right: Factor, result: Array, is_lower: bool = False) -> None:
    """Add sparse × sparse to a dense matrix, or to its lower triangle."""
    parts = costed_parts(left.indptr, _CELLS_A_PART // 4) if jobs() > 1 else [(0, len(result))]
    in_parts(
        lambda start, stop: _scatter(Rows.of(left), right, is_lower, start, stop, result), parts
    )


def sparse_times(left: Csr, right: Csr) -> Array:
    """Sparse × sparse, as a dense float32 matrix. `algebra.product` gives a sparse one."""
    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    add_product(left, _without_rows(right, np.empty(0, np.int64)), result)
    return result


def gram_matrix(matrix: Csr) -> Array:
    """The inner products of all rows, in float32."""
    columns, gram = transposed(matrix), np.zeros((matrix.shape[0],) * 2, np.float32)
    full = _full_rows(columns, _BLAS_SHARE)
    add_product(matrix, _without_rows(columns, full), gram, is_lower=True)
    gram += np.tril(gram, -1).T
    for start, stop in even_parts(len(full), _DENSE_COLUMNS_A_STEP):
        panel = columns.take_rows(full[start:stop]).dense(np.float32)
        gram += panel.T @ panel
    return gram


def _without_rows(matrix: Csr, rows: Array) -> Factor:
    return Factor.with_rows(matrix, rows, np.empty((len(rows), 0), np.float32))


@kernel
def _scatter(
    left: Rows, right: Factor, is_lower: bool, start: int, stop: int, result: Array
) -> None:
    """For the lower triangle alone, the cells in each row of `right` must ascend."""
    indptr, indices, data = right.sparse.indptr, right.sparse.indices, right.sparse.data
    for row in range(start, stop):
        sums = result[row]
        for cell in range(np.uint64(left.indptr[row]), np.uint64(left.indptr[row + 1])):
            inner, factor = np.uint32(left.indices[cell]), left.data[cell]
            if right.places[inner] >= 0:
                values = right.dense[right.places[inner]]
                for column in range(len(values)):
                    sums[column] += factor * values[column]
                continue
            for other in range(np.uint64(indptr[inner]), np.uint64(indptr[inner + 1])):
                if is_lower and indices[other] > row:
                    break
                sums[np.uint32(indices[other])] += factor * data[other]
