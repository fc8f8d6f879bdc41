"""Large sparse matrices, a few rows at a time and on every core."""

from collections.abc import Callable
from typing import Any

import numpy as np

from semtools.arrays import Array, Csr
from semtools.counting.algebra import Rows
from semtools.kernels import kernel
from semtools.memory import release_pages
from semtools.threads import costed_parts, in_parts

# Columns multiplied at once: their sums fit in registers, and their rows in the cache.
PANEL = 32
_CELLS_A_PRODUCT = 1 << 20
_CELLS_A_SLICE = 1 << 17
_CELLS_A_RELEASE = 1 << 24


def reweighted(matrix: Csr, weigh: Callable[[Csr, slice], Array], dtype: Any) -> Csr:
    """The same cells with the values that `weigh` gives for each slice of rows."""
    data = np.empty(matrix.cells, dtype)

    def fill(start: int, stop: int) -> None:
        first, last = matrix.indptr[start], matrix.indptr[stop]
        data[first:last] = weigh(matrix.between(start, stop), slice(start, stop))
        if first // _CELLS_A_RELEASE != last // _CELLS_A_RELEASE:
            release_pages(matrix.data)

    in_parts(fill, costed_parts(matrix.indptr, _CELLS_A_SLICE))
    return matrix.with_data(data)


def by_cell(part: Csr, row_values: Array) -> Array:
    return np.repeat(row_values, np.diff(part.indptr))


def times(matrix: Csr | Array, block: Array) -> Array:
    if not isinstance(matrix, Csr):
        return matrix @ block
    width = block.shape[1]
    if width == PANEL:
        return _times_panel(matrix, np.ascontiguousarray(block))
    product = np.empty((matrix.shape[0], width), block.dtype)
    panel = np.zeros((len(block), PANEL), block.dtype)
    for start in range(0, width, PANEL):
        used = min(PANEL, width - start)
        panel[:, :used] = block[:, start : start + used]
        product[:, start : start + used] = _times_panel(matrix, panel)[:, :used]
    return product


def _times_panel(matrix: Csr, panel: Array) -> Array:
    product = np.empty((matrix.shape[0], PANEL), panel.dtype)
    in_parts(
        lambda start, stop: _multiply(Rows.of(matrix), panel, start, stop, product),
        costed_parts(matrix.indptr, _CELLS_A_PRODUCT),
    )
    return product


@kernel
def _multiply(matrix: Rows, panel: Array, start: int, stop: int, product: Array) -> None:
    for row in range(start, stop):
        for lane in range(panel.shape[1]):
            product[row, lane] = 0
        for cell in range(matrix.indptr[row], matrix.indptr[row + 1]):
            column, value = np.uint32(matrix.indices[cell]), matrix.data[cell]
            for lane in range(panel.shape[1]):
                product[row, lane] += value * panel[column, lane]
