"""The matrices of scipy and MatrixMarket, whose rows and columns have numbers for names."""

from collections.abc import Iterable

import numpy as np

from semtools.formats.streams.sources import Source
from semtools.formats.tables.listed_cells import Cells, ListedCells
from semtools.table import Table

# Rows or columns that a file may declare beyond one for each of its cells.
_SPARE_NAMES = 5_000_000


def number_names(source: Source, shape: tuple[int, ...], cells: int) -> tuple[list[str], list[str]]:
    if len(shape) != 2 or min(shape) < 1 or max(shape) > min(cells + _SPARE_NAMES, 2**31 - 1):
        size = " by ".join(f"{length:,}" for length in shape)
        raise source.error(f"the header claims a matrix of {size} for {cells:,} cells; mend it")
    names = list(map(str, range(1, max(shape) + 1)))
    return names[: shape[0]], names[: shape[1]]


def table_of_cells(source: Source, blocks: Iterable[Cells], shape: tuple[int, ...]) -> Table:
    """The matrix, with its indices checked: counts, unless a value is negative."""
    cells, has_negatives = ListedCells(source.budget), False
    for rows, columns, data in blocks:
        for places, limit in zip((rows, columns), shape, strict=True):
            if places.dtype.kind not in "iu" or places.shape != data.shape:
                raise source.error("its indices do not match its values; make it again")
            if len(places) and not 0 <= places.min() <= places.max() < limit:
                raise source.error("an index lies outside the size in its header; make it again")
        has_negatives |= bool(data.min(initial=0) < 0)
        cells.append(rows.astype(np.int32), columns.astype(np.int32), data.copy())
    names, heads = number_names(source, shape, len(cells.data))
    table = Table("counts", cells.matrix((len(names), len(heads))), names, heads)
    if not has_negatives:
        return table
    if table.is_square:
        return Table("similarities", table.values, names, heads)
    return Table("features", table.dense(np.float64), names, heads)
