"""Sorting cells that come in any order into a matrix, within a memory budget."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.formats.tables.cells import from_cells
from semtools.runtime.memory import release_pages
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import costed_parts
from semtools.sparse.accumulator import collect
from semtools.sparse.csr import Csr

# While it is sorted and added to its repeats.
_BYTES_A_CELL = 64
_CELLS_A_BLOCK = 1 << 19


class ListedCells:
    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self.rows, self.columns, self.data = (budget.spill_array(np.int32) for _ in range(3))

    def __iter__(self) -> Iterator[tuple[Array, Array, Array]]:
        return zip(self.rows.pieces(), self.columns.pieces(), self.data.pieces(), strict=True)

    def append(self, rows: Array, columns: Array, data: Array) -> None:
        self.rows.append(rows)
        self.columns.append(columns)
        self.data.append(data)

    def matrix(
        self,
        row_of: Array,
        column_of: Array,
        shape: tuple[int, int],
        check: Callable[[Array, Array], None] = lambda rows, columns: None,
    ) -> Csr:
        """With the cells renumbered and their repeats added. `check` sees whole rows first."""

        def blocks() -> Iterator[Csr]:
            for (start, stop), cells in self._by_rows(row_of, shape[0]):
                rows, columns = row_of[cells.rows[:]], column_of[cells.columns[:]]
                check(rows, columns)
                rows -= start
                yield from_cells(rows, columns, cells.data[:], (stop - start, shape[1]))

        spilled = collect(blocks(), shape, self._budget, "sorting")
        indices, data = (cast(Any, cells).whole() for cells in (spilled.indices, spilled.data))
        return replace(spilled, indices=indices, data=data)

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
        bin_of = np.repeat(np.arange(len(spans)), [stop - start for start, stop in spans])[row_of]
        for cells in self:
            homes = bin_of[cells[0]]
            order, edges = np.argsort(homes, kind="stable"), running_sum(np.bincount(homes))
            for home in np.flatnonzero(np.diff(edges)):
                bins[home].append(*(each[order[edges[home] : edges[home + 1]]] for each in cells))
        for span in spans:
            yield span, bins.pop(0)


def mirrored(matrix: Csr, budget: MemoryBudget) -> Csr | None:
    """The square matrix with each pair in both orders; None if it has any in both already."""
    cells = ListedCells(budget)
    for start, stop in costed_parts(matrix.indptr, _CELLS_A_BLOCK):
        block = matrix.between(start, stop)
        rows, columns, data = start + block.row_of_cells(), block.indices.copy(), block.data.copy()
        release_pages(matrix.indices, matrix.data)
        is_pair = rows != columns
        cells.append(rows, columns, data)
        cells.append(columns[is_pair], rows[is_pair], data[is_pair])
    same = np.arange(matrix.shape[0], dtype=np.int32)
    both = cells.matrix(same, same, matrix.shape)
    return both if both.cells == len(cells.rows) else None
