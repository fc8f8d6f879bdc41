"""Products of feature matrices, whose columns may come in any order within a row."""

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import kernel
from semtools.runtime.threads import costed_parts, even_parts, in_parts
from semtools.sparse.algebra import Rows, transposed
from semtools.sparse.csr import Csr

_PART_CELLS = 1 << 18
# BLAS multiplies zeros too, but so much faster that it wins on columns this full.
_DENSE_SHARE = 0.08
_PANEL_COLUMNS = 2048


def full_rows(values: Array) -> Csr:
    """A dense matrix with every cell stored."""
    height, width = values.shape
    indices = np.tile(np.arange(width, dtype=np.int32), height)
    cells = np.ascontiguousarray(values, np.float32).ravel()
    return Csr(np.arange(height + 1) * width, indices, cells, (height, width))


def side_by_side(blocks: list[Csr]) -> Csr:
    if len(blocks) == 1:
        return blocks[0]
    indptr = np.sum([block.indptr for block in blocks], axis=0)
    joined = Rows(indptr[:-1].copy(), *(np.empty(indptr[-1], t) for t in (np.int32, np.float32)))
    offsets = running_sum(np.array([block.shape[1] for block in blocks]))
    for block, offset in zip(blocks, offsets, strict=False):
        _append(Rows.of(block), offset, joined)
    return Csr(indptr, joined.indices, joined.data, (len(indptr) - 1, int(offsets[-1])))


@kernel
def _append(block: Rows, offset: int, joined: Rows) -> None:
    for row in range(len(joined.indptr)):
        place = np.uint64(joined.indptr[row])
        for cell in range(np.uint64(block.indptr[row]), np.uint64(block.indptr[row + 1])):
            joined.indices[place] = block.indices[cell] + offset
            joined.data[place] = block.data[cell]
            place += np.uint64(1)
        joined.indptr[row] = place


def times(matrix: Csr, dense: Array) -> Array:
    """Unlike BLAS, this sums a row in one order whatever rows stand beside it."""
    result = np.zeros((matrix.shape[0], dense.shape[1]), np.float32)
    rows, right = Rows.of(matrix), np.ascontiguousarray(dense, np.float32)
    parts = costed_parts(matrix.indptr, _PART_CELLS)
    in_parts(lambda start, stop: _times(rows, right, start, stop, result), parts)
    return result


@kernel
def _times(matrix: Rows, dense: Array, start: int, stop: int, result: Array) -> None:
    for row in range(start, stop):
        sums = result[row]
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            factor, other = matrix.data[cell], dense[np.uint32(matrix.indices[cell])]
            for column in range(len(sums)):
                sums[column] += factor * other[column]


def sparse_times(left: Csr, right: Csr) -> Array:
    """The product of two sparse matrices, dense."""
    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    factors, parts = (Rows.of(left), Rows.of(right)), even_parts(left.shape[0], 128)
    in_parts(lambda start, stop: _sparse_times(*factors, start, stop, result), parts)
    return result


@kernel
def _sparse_times(left: Rows, right: Rows, start: int, stop: int, result: Array) -> None:
    for row in range(start, stop):
        sums = result[row]
        for cell in range(left.indptr[row], left.indptr[row + 1]):
            inner, factor = np.uint32(left.indices[cell]), left.data[cell]
            for other in range(np.uint64(right.indptr[inner]), np.uint64(right.indptr[inner + 1])):
                sums[np.uint32(right.indices[other])] += factor * right.data[other]


def gram_matrix(matrix: Csr) -> Array:
    """The inner products of all rows."""
    height = matrix.shape[0]
    columns = transposed(matrix)
    is_full = np.diff(columns.indptr) > _DENSE_SHARE * height
    gram = np.zeros((height, height), np.float32)
    factors = Rows.of(matrix), Rows.of(columns), is_full
    in_parts(lambda start, stop: _add_rare(*factors, start, stop, gram), even_parts(height, 128))
    gram += np.tril(gram, -1).T
    full = np.flatnonzero(is_full)
    for start, stop in even_parts(len(full), _PANEL_COLUMNS):
        panel = np.zeros((stop - start, height), np.float32)
        _spread(Rows.of(columns), full[start:stop], panel)
        gram += panel.T @ panel
    return gram


@kernel
def _add_rare(
    rows: Rows, columns: Rows, is_full: Array, start: int, stop: int, gram: Array
) -> None:
    """Only the lower triangle. Each column lists its rows in rising order."""
    for row in range(start, stop):
        sums = gram[row]
        for cell in range(rows.indptr[row], rows.indptr[row + 1]):
            column, factor = np.uint32(rows.indices[cell]), rows.data[cell]
            if not is_full[column]:
                other, partner = np.uint64(columns.indptr[column]), -1
                while partner != row:
                    partner = columns.indices[other]
                    sums[np.uint32(partner)] += factor * columns.data[other]
                    other += np.uint64(1)


@kernel
def _spread(matrix: Rows, rows: Array, dense: Array) -> None:
    for place in range(len(rows)):
        for cell in range(matrix.indptr[rows[place]], matrix.indptr[rows[place] + 1]):
            dense[place, np.uint32(matrix.indices[cell])] = matrix.data[cell]
