"""Products, sums and transposes of sparse matrices of positive numbers, by blocks of rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import kernel
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.accumulator import Accumulator, Cells, add, collect, flush, row_blocks
from semtools.sparse.csr import Csr, Rows, stack_rows
from semtools.sparse.tally import tally


def product(left: Csr, right: Csr) -> Iterator[Csr]:
    """Sparse × sparse, as sparse blocks of rows. `products.sparse_times` gives a dense result."""
    work = np.empty(left.shape[0], np.int64)
    _product_work(left.indptr, left.indices, right.indptr, work)

    def fill(start: int, stop: int, row: Accumulator, cells: Cells) -> None:
        _product_rows(Rows.of(left), Rows.of(right), start, stop, row, cells)

    return row_blocks(fill, work, right.shape[1], np.result_type(np.int64, left.dtype, right.dtype))


@kernel
def _product_work(indptr: Array, indices: Array, right_indptr: Array, work: Array) -> None:
    for number in range(len(work)):
        work[number] = 0
        for inner in indices[indptr[number] : indptr[number + 1]]:
            work[number] += right_indptr[inner + 1] - right_indptr[inner]


@kernel
def _product_rows(
    left: Rows, right: Rows, start: int, stop: int, row: Accumulator, cells: Cells
) -> None:
    filled = 0
    for number in range(start, stop):
        for cell in range(left.indptr[number], left.indptr[number + 1]):
            inner, factor = left.indices[cell], left.data[cell]
            for other in range(np.uint64(right.indptr[inner]), np.uint64(right.indptr[inner + 1])):
                amount = factor * right.data[other]
                if amount > 0:
                    add(row, right.indices[other], amount)
        filled = cells.ends[number - start] = flush(row, cells, filled)


def summed(
    parts_of: Callable[[int, int], list[Csr]], work: Array, width: int, dtype: Any
) -> Iterator[Csr]:
    """Add matrices. `parts_of(start, stop)` gives those rows of each, and `work` their cells a row.

    A part's columns may come in any order, and those numbered `width` are left out.
    """

    def fill(start: int, stop: int, row: Accumulator, cells: Cells) -> None:
        parts, height = parts_of(start, stop), stop - start
        # The sum is a product: each row picks its own row from every part in the stack.
        picks = np.arange(len(parts) * height, dtype=np.int32).reshape(-1, height).T.ravel()
        picker = Rows(np.arange(height + 1) * len(parts), picks, np.ones_like(picks))
        _product_rows(picker, Rows.of(stack_rows(parts, width)), 0, height, row, cells)

    return row_blocks(fill, work, width, dtype)


def sum_of_runs(
    runs: Iterable[tuple[Iterable[Csr], bool]], shape: tuple[int, int], budget: MemoryBudget
) -> Iterator[Csr]:
    """Add the counts of a corpus's parts. Each comes as blocks, and says if it is the last."""
    kept: list[Csr] = []
    work = np.zeros(shape[0], np.int64)
    for blocks, is_last in runs:
        if is_last and not kept:
            yield from blocks
            return
        run, indptr = (
            collect(blocks, shape, budget, "counting a part"),
            budget.spill_array(np.int64),
        )
        work += np.diff(run.indptr)
        indptr.append(run.indptr)
        kept.append(replace(run, indptr=cast(Array, indptr)))
        del blocks, run
    yield from summed(lambda *rows: [run.between(*rows) for run in kept], work, shape[1], np.int64)


def side_by_side(blocks: list[Csr]) -> Csr:
    """The blocks' columns in one float32 matrix."""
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


def transposed(matrix: Csr) -> Csr:
    lengths = np.zeros(matrix.shape[1], np.int64)
    tally(matrix.indices, lengths)
    indices, data = np.empty_like(matrix.indices), np.empty_like(matrix.data)
    indptr = running_sum(lengths)
    _transpose(Rows.of(matrix), Rows(indptr.copy(), indices, data))
    return Csr(indptr, indices, data, matrix.shape[::-1])


@kernel
def _transpose(matrix: Rows, flipped: Rows) -> None:
    for number in range(len(matrix.indptr) - 1):
        for cell in range(matrix.indptr[number], matrix.indptr[number + 1]):
            place = flipped.indptr[matrix.indices[cell]]
            flipped.indptr[matrix.indices[cell]] += 1
            flipped.indices[place], flipped.data[place] = number, matrix.data[cell]
