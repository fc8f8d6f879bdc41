"""Summing into one sparse row at a time, and gathering such rows into a matrix."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import WINDOW, bytes_between, inline, trailing_zeros
from semtools.runtime.progress import task
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import costed_parts, parallel_map
from semtools.sparse.csr import Csr

_BLOCK_WORK = 1 << 20


class Accumulator(NamedTuple):
    """A dense row, all zeros between uses, with one spare column that swallows what is unwanted."""

    sums: Array
    # A byte for each column, and one for each WINDOW of those, to list the touched in order.
    marks: Array
    summary: Array

    @classmethod
    def of_width(cls, width: int, dtype: Any) -> "Accumulator":
        groups = (width // WINDOW**2 + 1) * WINDOW
        marks, summary = (np.zeros(size, np.uint8) for size in (groups * WINDOW, groups))
        return cls(np.zeros(width + 1, dtype), marks, summary)


class Cells(NamedTuple):
    """Room for a block of rows; `ends` gets the number of cells up to the end of each."""

    ends: Array
    indices: Array
    data: Array

    def matrix(self, rows: int, width: int, narrow: Sequence[Any]) -> Csr:
        """A copy of what was written, with integers in the first `narrow` type that they fit."""
        indptr = np.concatenate([[0], self.ends[:rows]])
        data = self.data[: indptr[-1]]
        largest = data.max(initial=0) if data.dtype.kind == "i" else np.inf
        data = data.astype(next((t for t in narrow if largest <= np.iinfo(t).max), data.dtype))
        return Csr(indptr, self.indices[: indptr[-1]].copy(), data, (rows, width))


@inline
def add(row: Accumulator, column: int, amount: Any) -> None:
    """Add a positive amount. The marks are only written, so no step waits for the one before."""
    place = np.uint64(np.uint32(column))
    row.sums[place] += amount
    row.marks[place] = 1
    row.summary[place // np.uint64(WINDOW)] = 1


@inline
def flush(row: Accumulator, cells: Cells, filled: int) -> int:
    """Move the row's cells to `cells`, in order. Returns the number filled there."""
    one, spare = np.uint64(1), len(row.sums) - 1
    for top in range(0, len(row.summary), WINDOW):
        groups = bytes_between(row.summary, top, 1, 1)
        while groups:
            group = top + trailing_zeros(groups)
            groups &= groups - one
            row.summary[np.uint64(group)] = 0
            bits = bytes_between(row.marks, group * WINDOW, 1, 1)
            while bits:
                column = np.uint64(group * WINDOW + trailing_zeros(bits))
                bits &= bits - one
                cells.indices[np.uint64(filled)] = column
                cells.data[np.uint64(filled)] = row.sums[column]
                row.sums[column] = row.marks[column] = 0
                filled += np.int64(column) != spare
    return filled


def row_blocks(
    fill: Callable[[int, int, Accumulator, Cells], None],
    work: Array,
    width: int,
    dtype: Any,
    narrow: Sequence[Any] = (np.int32,),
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
        return cells.matrix(stop - start, width, narrow)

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
