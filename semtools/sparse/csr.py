"""A sparse matrix that costs no import of scipy."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import kernel, prefetch
from semtools.runtime.memory import release_pages

# Below this, copying rows one by one in Python is quicker than loading a kernel.
_FEW_ROWS = 256
_ROWS_AHEAD = 8


@dataclass(frozen=True)
class Csr:
    """Compressed sparse rows: int64 `indptr`, and int32 `indices` that ascend within a row."""

    indptr: Array
    indices: Array
    data: Array
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: Any) -> "Csr":
        """From one of ours, a dense array, or any of scipy's sparse arrays."""
        if isinstance(matrix, Csr):
            return matrix
        if isinstance(matrix, np.ndarray):
            rows, columns = np.nonzero(matrix)
            indptr = running_sum(np.count_nonzero(matrix, axis=1))
            return cls(indptr, columns.astype(np.int32), matrix[rows, columns], matrix.shape)
        matrix = matrix.tocsr()
        matrix.sum_duplicates()
        indices = matrix.indices.astype(np.int32, copy=False)
        return cls(matrix.indptr.astype(np.int64), indices, matrix.data, matrix.shape)

    @classmethod
    def full(cls, values: Array) -> "Csr":
        """A dense matrix with every cell stored, zeros too."""
        height, width = values.shape
        indices = np.tile(np.arange(width, dtype=np.int32), height)
        return cls(np.arange(height + 1) * width, indices, values.ravel(), (height, width))

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.data.dtype

    @property
    def cells(self) -> int:
        return int(self.indptr[-1])

    def scipy(self) -> Any:
        from scipy.sparse import csr_array

        # scipy copies the indices to match a wider indptr.
        indptr = self.indptr.astype(np.int32) if self.cells < 2**31 else self.indptr
        return csr_array((self.data, self.indices, indptr), shape=self.shape)

    def row_of_cells(self) -> Array:
        return np.repeat(np.arange(self.shape[0], dtype=np.int32), np.diff(self.indptr))

    def row_sums(self) -> Array:
        sums = np.zeros(self.shape[0])
        filled = np.flatnonzero(np.diff(self.indptr))
        # In slices, since numpy converts the whole input to the summing type first.
        for rows in np.split(filled, np.flatnonzero(np.diff(self.indptr[filled] >> 20)) + 1):
            if len(rows):
                start, stop = self.indptr[rows[0]], self.indptr[rows[-1] + 1]
                offsets = self.indptr[rows] - start
                sums[rows] = np.add.reduceat(self.data[start:stop], offsets, dtype=np.float64)
                release_pages(self.data)
        return sums

    def row_lengths(self) -> Array:
        """Euclidean."""
        return np.sqrt(self.with_data(self.data**2).row_sums())

    def at(self, rows: Array, columns: Array) -> Array:
        """The values of these cells, by a binary search in all their rows at once."""
        low, ends = self.indptr[rows], self.indptr[rows + 1]
        high = ends
        while (is_open := low < high).any():
            middle = (low + high) // 2
            is_before = self.indices.take(middle, mode="clip") < columns
            low = np.where(is_open & is_before, middle + 1, low)
            high = np.where(is_before, high, middle)
        values = np.zeros(len(low), self.dtype)
        found = np.flatnonzero(low < ends)
        found = found[self.indices[low[found]] == columns[found]]
        values[found] = self.data[low[found]]
        return values

    def between(self, start: int, stop: int) -> "Csr":
        indptr = self.indptr[start : stop + 1]
        cells, shape = slice(indptr[0], indptr[-1]), (stop - start, self.shape[1])
        return Csr(indptr - indptr[0], self.indices[cells], self.data[cells], shape)

    def take_rows(self, rows: Array) -> "Csr":
        starts, stops = self.indptr[rows], self.indptr[1:][rows]
        indptr, cells = running_sum(stops - starts), (self.indices, self.data)
        # Cells in a spill array can only be sliced.
        if len(rows) < _FEW_ROWS or not all(isinstance(part, np.ndarray) for part in cells):
            spans = list(map(slice, starts.tolist(), stops.tolist()))
            indices, data = (np.concatenate([c[:0], *map(c.__getitem__, spans)]) for c in cells)
        else:
            indices, data = (np.empty(indptr[-1], part.dtype) for part in cells)
            _copy_rows(Rows(starts, *map(np.ascontiguousarray, cells)), Rows(indptr, indices, data))
        return Csr(indptr, indices, data, (len(rows), self.shape[1]))

    def take_columns(self, columns: Array) -> "Csr":
        """Keep these columns, which must ascend."""
        renumbered = np.full(self.shape[1], -1, np.int32)
        renumbered[columns] = np.arange(len(columns))
        source = Rows(*map(np.ascontiguousarray, Rows.of(self)))
        kept = Rows(*map(np.empty_like, source))
        cells = _take_cells(source, renumbered, kept)
        indices, data = kept.indices[:cells].copy(), kept.data[:cells].copy()
        return Csr(kept.indptr, indices, data, (self.shape[0], len(columns)))

    def square(self, places: Array) -> "Csr":
        """These rows and the same columns, a block at a time to spare memory."""
        cuts = np.flatnonzero(np.diff(self.indptr[places] >> 20)) + 1
        blocks = [self.take_rows(rows).take_columns(places) for rows in np.split(places, cuts)]
        return stack_rows(blocks, len(places))

    def keep(self, is_kept: Array) -> "Csr":
        """Only the cells for which this mask is true."""
        kept = np.flatnonzero(is_kept)
        return Csr(
            np.searchsorted(kept, self.indptr), self.indices[kept], self.data[kept], self.shape
        )

    def with_data(self, data: Array) -> "Csr":
        return Csr(self.indptr, self.indices, data, self.shape)

    def dense(self, dtype: Any = None) -> Array:
        values = np.zeros(self.shape, dtype or self.dtype)
        values[self.row_of_cells(), self.indices] = self.data
        return values


class Rows(NamedTuple):
    """A Csr as kernels take it."""

    indptr: Array
    indices: Array
    data: Array

    @classmethod
    def of(cls, matrix: Csr) -> "Rows":
        return cls(matrix.indptr, matrix.indices, matrix.data)


@kernel
def _copy_rows(source: Rows, target: Rows) -> None:
    """`source.indptr` holds only where each wanted row starts."""
    for row in range(len(source.indptr)):
        # A short row takes less time to copy than to fetch.
        coming = source.indptr[min(row + _ROWS_AHEAD, len(source.indptr) - 1)]
        for cell in (coming, coming + 16):
            prefetch(source.indices, cell)
            prefetch(source.data, cell)
        start, first = np.uint64(source.indptr[row]), np.uint64(target.indptr[row])
        for step in range(np.uint64(target.indptr[row + 1] - target.indptr[row])):
            target.indices[first + step] = source.indices[start + step]
            target.data[first + step] = source.data[start + step]


def stack_rows(blocks: list[Csr], width: int) -> Csr:
    blocks = blocks or [Csr.of(np.empty((0, width), np.int32))]
    indptr = running_sum(np.concatenate([np.diff(block.indptr) for block in blocks]))
    indices = np.concatenate([block.indices for block in blocks])
    data = np.concatenate([block.data for block in blocks])
    return Csr(indptr, indices, data, (len(indptr) - 1, width))


@kernel
def _take_cells(matrix: Rows, renumbered: Array, kept: Rows) -> int:
    filled = kept.indptr[0] = 0
    for row in range(len(matrix.indptr) - 1):
        for cell in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            column = renumbered[np.uint32(matrix.indices[cell])]
            kept.indices[np.uint64(filled)] = column
            kept.data[np.uint64(filled)] = matrix.data[cell]
            filled += column >= 0
        kept.indptr[row + 1] = filled
    return filled
