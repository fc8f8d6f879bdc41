"""Summing into one sparse row at a time, and gathering such rows into a matrix."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import inline, trailing_zeros
from semtools.runtime.progress import task
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import costed_parts, parallel_map
from semtools.sparse.csr import Csr

_BLOCK_WORK = 1 << 20


class Accumulator(NamedTuple):
    """A dense row, all zeros between uses, with one spare column that swallows what is unwanted."""

    sums: Array
    touched: Array
    # A bit for each touched column, and a bit for each word of those, to list them in order.
    marks: Array
    summary: Array

    @classmethod
    def of_width(cls, width: int, dtype: Any) -> "Accumulator":
        marks, summary = (np.zeros(width // size + 1, np.uint64) for size in (64, 4096))
        return cls(np.zeros(width + 1, dtype), np.zeros(width + 2, np.uint32), marks, summary)


class Cells(NamedTuple):
    """Room for a block of rows; `ends` gets the number of cells up to the end of each."""

    ends: Array
    indices: Array
    data: Array

    def matrix(self, rows: int, width: int) -> Csr:
        """A copy of what was written, with integers as narrow as they fit."""
        indptr = np.concatenate([[0], self.ends[:rows]])
        data = self.data[: indptr[-1]]
        is_narrow = data.dtype.kind == "i" and data.max(initial=0) < 2**31
        data = data.astype(np.int32 if is_narrow else data.dtype)
        return Csr(indptr, self.indices[: indptr[-1]].copy(), data, (rows, width))


@inline
def add(row: Accumulator, touched: int, column: int, amount: Any) -> int:
    """Add a positive amount. Returns the number of columns touched so far."""
    place = np.uint32(column)
    before = row.sums[place]
    row.touched[np.uint64(touched)] = place
    row.sums[place] = before + amount
    return touched + (before == 0)


@inline
def flush(row: Accumulator, touched: int, cells: Cells, filled: int) -> int:
    """Move the row's cells to `cells`, in order. Returns the number filled there."""
    one, six = np.uint64(1), np.uint64(6)
    spare = len(row.sums) - 1
    for place in row.touched[:touched]:
        column = np.uint64(place)
        row.marks[column >> six] |= one << (column & np.uint64(63))
        row.summary[column >> np.uint64(12)] |= one << (column >> six & np.uint64(63))
    for top in range(len(row.summary)):
        words, row.summary[top] = row.summary[top], 0
        while words:
            word = np.uint64(top * 64 + trailing_zeros(words))
            words &= words - one
            bits, row.marks[word] = row.marks[word], 0
            while bits:
                column = (word << six) + np.uint64(trailing_zeros(bits))
                bits &= bits - one
                cells.indices[np.uint64(filled)] = column
                cells.data[np.uint64(filled)] = row.sums[column]
                row.sums[column] = 0
                filled += np.int64(column) != spare
    return filled


def row_blocks(
    fill: Callable[[int, int, Accumulator, Cells], None], work: Array, width: int, dtype: Any
) -> Iterator[Csr]:
    """Run `fill(start, stop, ...)` on threads. `work` bounds the additions to each row."""
    room = running_sum(np.minimum(work, width))
    own = threading.local()

    def block(part: tuple[int, int]) -> Csr:
        start, stop = part
        size = int(room[stop] - room[start]) + 1
        if not hasattr(own, "row"):
            own.row, own.indices = Accumulator.of_width(width, dtype), ()
        if len(own.indices) < size:
            size = max(size, min(2 * _BLOCK_WORK, int(room[-1]) + 1))
            own.indices, own.data = np.empty(size, np.int32), np.empty(size, dtype)
        cells = Cells(np.empty(stop - start, np.int64), own.indices, own.data)
        fill(start, stop, own.row, cells)
        return cells.matrix(stop - start, width)

    cost = running_sum(np.minimum(work, width) + work // 8 + 8)
    return parallel_map(block, costed_parts(cost, _BLOCK_WORK))


def collect(blocks: Iterable[Csr], shape: tuple[int, int], budget: MemoryBudget, label: str) -> Csr:
    """The blocks as one matrix in spill arrays, so that it can only be sliced and written."""
    indices, data, lengths = budget.spill_array(np.int32), budget.spill_array(np.int32), []
    with task(label, shape[0]) as advance:
        for block in blocks:
            indices.append(block.indices)
            data.append(block.data)
            lengths.append(np.diff(block.indptr))
            advance(block.shape[0])
    return Csr(running_sum(np.concatenate(lengths)), cast(Array, indices), cast(Array, data), shape)
