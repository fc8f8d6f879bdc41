"""Products of sparse matrices whose results are dense, on every core.

A row's cells may come in any order, and are summed in that order whatever rows stand beside it.
"""

import math
from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES, add_row, kernel, prefetch, store_row, zero_lanes
from semtools.runtime.threads import costed_parts, even_parts, in_parts, jobs
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr, Rows

_CELLS_A_PART = 1 << 18
# Enough to even out the threads; each further part costs a hand-over.
_PARTS_A_JOB = 8
_CACHE_LINE = 64
_AHEAD = 24
# Dense arithmetic multiplies zeros too, but so much faster that it wins on rows this full.
_BLAS_SHARE, _LANES_SHARE, _FULL_SHARE = 0.08, 0.08, 0.3
_DENSE_COLUMNS_A_STEP, _DENSE_CELLS_A_STEP = 2048, 1 << 22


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
            sums = _times_panels(matrix, [_packed(block[:, first:last], dtype)], last - first)
        else:
            # The last panel overlaps the one before it, so as not to read past the block's end.
            first = last - LANES
            sums = _times_panels(matrix, [block.reshape(-1)[first:]], width)
        if width == LANES:
            return sums
        product[:, first:last] = sums[:, : last - first]
    return product


def wide_times(matrix: Csr, block: Array) -> Array:
    """`times`, by BLAS if the block is wide and the matrix full, which may move the last digit."""
    height, width = matrix.shape
    if block.shape[1] < 8 * LANES or matrix.cells < _FULL_SHARE * height * width:
        return times(matrix, block)
    parts = even_parts(height, _DENSE_CELLS_A_STEP // width)
    return np.concatenate([matrix.between(*part).dense() @ block for part in parts])


def times_by(block: Array) -> Callable[[Csr], Array]:
    """`times` for many float32 matrices. A narrow block is packed once, and not for each."""
    width = block.shape[1]
    if width >= LANES:
        block = np.ascontiguousarray(block, np.float32)
        return lambda matrix: times(matrix, block)
    panel = _packed(block, np.float32)
    return lambda matrix: _times_panels(matrix, [panel], width)[:, :width]


def aligned(
    shape: tuple[int, ...], dtype: np.typing.DTypeLike, make: Callable[..., Array] = np.zeros
) -> Array:
    """A new array that starts on a cache line, so that a row of a panel spans as few as it can."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = make(size + _CACHE_LINE, np.uint8)
    return buffer[-buffer.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def _packed(columns: Array, dtype: np.typing.DTypeLike) -> Array:
    """The columns flat, starting on a cache line, with room to read LANES numbers from each row."""
    is_panel = columns.shape[1] == LANES and columns.dtype == dtype and columns.flags.c_contiguous
    if is_panel and not columns.ctypes.data % _CACHE_LINE:
        return columns.reshape(-1)
    panel = aligned((columns.size + LANES,), dtype)
    panel[: columns.size].reshape(columns.shape)[:] = columns
    return panel


def _times_panels(matrix: Csr, panels: list[Array], stride: int) -> Array:
    """The products with each panel, side by side."""
    product = aligned((matrix.shape[0], len(panels) * LANES), matrix.dtype, np.empty)

    def multiply(start: int, stop: int) -> None:
        for number, panel in enumerate(panels):
            own = product.reshape(-1, LANES)[number:]
            _multiply(Rows.of(matrix), panel, stride, start, stop, own, len(panels))

    cells = max(_CELLS_A_PART, matrix.cells // (_PARTS_A_JOB * jobs()))
    in_parts(multiply, costed_parts(matrix.indptr, cells))
    return product


@kernel
def _multiply(
    matrix: Rows, panel: Array, stride: int, start: int, stop: int, product: Array, spacing: int
) -> None:
    last = np.uint64(len(matrix.indices) - 1)
    for row in range(start, stop):
        sums = zero_lanes(product)
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            coming = matrix.indices[min(cell + np.uint64(_AHEAD), last)] * stride
            prefetch(panel, coming)
            prefetch(panel, coming + LANES // 2)
            sums = add_row(panel, matrix.indices[cell] * stride, matrix.data[cell], sums)
        store_row(product, row * spacing, sums)


def sparse_times(left: Csr, right: Csr) -> Array:
    """Sparse × sparse, as a dense float32 matrix. `algebra.product` gives a sparse one."""
    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    _add_product(left, right, False, result)
    return result


def multiplier(right: Csr) -> Callable[[Csr], Array]:
    """`sparse_times` by one right side, for many left sides. Its full rows are made dense."""
    lengths, width = np.diff(right.indptr), right.shape[1]
    is_full = lengths > _LANES_SHARE * width
    full, scant = np.flatnonzero(is_full), np.flatnonzero(~is_full & (lengths > 0))
    dense, sparse = right.take_rows(full).dense(np.float32), right.take_rows(scant)
    panels = [
        _packed(np.pad(dense[:, a:b], [(0, 0), (0, a + LANES - b)]), np.float32)
        for a, b in even_parts(width, LANES)
    ]

    def multiply(left: Csr) -> Array:
        padded = _times_panels(left.take_columns(full), panels, LANES)
        result = np.ascontiguousarray(padded[:, :width])
        _add_product(left.take_columns(scant), sparse, False, result)
        return result

    return multiply


def gram_matrix(matrix: Csr) -> Array:
    """The inner products of all rows, in float32."""
    columns, gram = transposed(matrix), np.zeros((matrix.shape[0],) * 2, np.float32)
    is_full = np.diff(columns.indptr) > _BLAS_SHARE * matrix.shape[0]
    full, scant = np.flatnonzero(is_full), np.flatnonzero(~is_full)
    _add_product(matrix.take_columns(scant), columns.take_rows(scant), True, gram)
    gram += np.tril(gram, -1).T
    for start, stop in even_parts(len(full), _DENSE_COLUMNS_A_STEP):
        panel = columns.take_rows(full[start:stop]).dense(np.float32)
        gram += panel.T @ panel
    return gram


def _add_product(left: Csr, right: Csr, is_lower: bool, result: Array) -> None:
    """For the lower triangle, the cells of `right` must ascend."""
    factors = Rows.of(left), Rows.of(right), is_lower
    parts = costed_parts(left.indptr, _CELLS_A_PART // 4)
    in_parts(lambda start, stop: _scatter(*factors, start, stop, result), parts)


@kernel
def _scatter(left: Rows, right: Rows, is_lower: bool, start: int, stop: int, result: Array) -> None:
    last = np.uint64(max(left.indptr[stop] - 1, 0))
    for row in range(start, stop):
        sums = result[row]
        for cell in range(np.uint64(left.indptr[row]), np.uint64(left.indptr[row + 1])):
            coming = right.indptr[np.uint32(left.indices[min(cell + np.uint64(_AHEAD // 4), last)])]
            prefetch(right.indices, coming)
            prefetch(right.data, coming)
            inner, factor = np.uint32(left.indices[cell]), left.data[cell]
            for other in range(np.uint64(right.indptr[inner]), np.uint64(right.indptr[inner + 1])):
                if is_lower and right.indices[other] > row:
                    break
                sums[np.uint32(right.indices[other])] += factor * right.data[other]
