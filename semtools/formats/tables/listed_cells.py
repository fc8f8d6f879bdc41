"""Sorting cells that come in any order into a matrix, within a memory budget."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.formats.tables.cells import from_cells
from semtools.runtime.memory import release_pages
from semtools.runtime.progress import track
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import costed_parts
from semtools.sparse.csr import Csr

# Rows, columns and values.
Cells: TypeAlias = tuple[Array, Array, Array]

# While it is sorted and added to its repeats.
_BYTES_A_CELL = 64
CELLS_A_BLOCK = 1 << 19


class ListedCells:
    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self.rows, self.columns = budget.spill_array(np.int32), budget.spill_array(np.int32)
        # The narrowest type, which widens to that of the values.
        self.data = budget.spill_array(np.int8)

    def __iter__(self) -> Iterator[Cells]:
        return zip(self.rows.pieces(), self.columns.pieces(), self.data.pieces(), strict=True)

    def append(self, rows: Array, columns: Array, data: Array) -> None:
        self.rows.append(rows)
        self.columns.append(columns)
        self.data.append(data)

    def matrix(
        self,
        shape: tuple[int, int],
        renumbering: tuple[Array, Array] | None = None,
        check: Callable[[Array, Array], None] = lambda rows, columns: None,
    ) -> Csr:
        """With repeated cells added, and new numbers for the rows and columns if those are given.

        It uses the cells up. `check` sees those of whole rows first.
        """
        row_of = renumbering[0] if renumbering else np.arange(shape[0], dtype=np.int32)
        indices = self._budget.spill_array(np.int32)
        data = self._budget.spill_array(self.data.dtype if len(self.data) else np.int32)
        lengths = []
        for (start, stop), cells in track(self._by_rows(row_of, shape[0]), "sorting"):
            rows, columns, values = map(_emptied, (cells.rows, cells.columns, cells.data))
            if renumbering:
                rows, columns = row_of[rows], renumbering[1][columns]
            check(rows, columns)
            rows -= start
            block = from_cells(rows, columns, values, (stop - start, shape[1]))
            indices.append(block.indices)
            data.append(block.data)
            lengths.append(np.diff(block.indptr))
        return Csr(running_sum(np.concatenate(lengths)), indices.whole(), data.whole(), shape)

    def _by_rows(
        self, row_of: Array, height: int
    ) -> Iterator[tuple[tuple[int, int], "ListedCells"]]:
        """Ranges of rows whose cells fit in memory, each with those cells."""
        room = self._budget.work_room() // _BYTES_A_CELL
        if len(self.rows) <= room:
            yield (0, height), self
            return
        lengths = np.zeros(height, np.int64)
        for rows in self.rows.pieces():
            lengths += np.bincount(row_of[rows], minlength=height)
        spans = costed_parts(running_sum(lengths), room)
        bins = [ListedCells(self._budget) for _ in spans]
        # numpy sorts the narrowest integers fastest.
        numbers = np.arange(len(spans), dtype=np.min_scalar_type(len(spans)))
        bin_of = np.repeat(numbers, [stop - start for start, stop in spans])[row_of]
        for cells in self:
            homes = bin_of[cells[0]]
            order, edges = np.argsort(homes, kind="stable"), running_sum(np.bincount(homes))
            for home in np.flatnonzero(np.diff(edges)):
                bins[home].append(*(each[order[edges[home] : edges[home + 1]]] for each in cells))
        for span in spans:
            yield span, bins.pop(0)


def _emptied(array: SpillArray) -> Array:
    whole = array[:]
    array.discard()
    return whole


def cells_of(matrix: Csr) -> Iterator[Cells]:
    """A block at a time. Those of a mapped file take memory only until the next is asked for."""
    for start, stop in costed_parts(matrix.indptr, CELLS_A_BLOCK):
        block = matrix.between(start, stop)
        yield start + block.row_of_cells(), block.indices, block.data
        release_pages(matrix.indices, matrix.data)


def mirrored(matrix: Csr, budget: MemoryBudget) -> Csr | None:
    """The square matrix with each pair in both orders; None if it has any in both already."""
    cells = ListedCells(budget)
    for rows, columns, data in cells_of(matrix):
        is_pair = rows != columns
        cells.append(rows, columns.copy(), data.copy())
        cells.append(columns[is_pair], rows[is_pair], data[is_pair])
    both = cells.matrix(matrix.shape)
    return both if both.cells == len(cells.rows) else None
