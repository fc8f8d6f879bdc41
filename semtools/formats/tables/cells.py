"""Building a sparse table from cells that a file lists."""

from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.sparse.csr import Csr


def _ascend(rows: Array, columns: Array) -> bool:
    is_later = (rows[1:] > rows[:-1]) | ((rows[1:] == rows[:-1]) & (columns[1:] > columns[:-1]))
    return bool(is_later.all())


def repeated_cell(rows: Array, columns: Array) -> int | None:
    """The place of a cell that is listed twice, if there is one."""
    if _ascend(rows, columns):
        return None
    keys = rows.astype(np.int64) * (int(columns.max()) + 1) + columns
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    return int((keys == repeated[0]).argmax()) if len(repeated) else None


def from_cells(rows: Array, columns: Array, data: Array, shape: tuple[int, int]) -> Csr:
    """Repeated cells add up, and zeros are left out."""
    if not _ascend(rows, columns):
        from scipy.sparse import coo_array

        matrix = coo_array(
            (data.astype(_summing_type(data), copy=False), (rows, columns)), shape=shape
        ).tocsr()
        matrix.eliminate_zeros()
        sums = Csr.of(matrix)
        is_narrow = data.dtype == np.int32 and np.abs(sums.data).max(initial=0) < 2**31
        return sums.with_data(sums.data.astype(np.int32)) if is_narrow else sums
    if not data.all():
        rows, columns, data = rows[data != 0], columns[data != 0], data[data != 0]
    indptr = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=rows.dtype))
    return Csr(indptr, columns.astype(np.int32, copy=False), data, shape)


def _summing_type(data: Array) -> Any:
    """A type in which no sum of these numbers can wrap."""
    if data.dtype.kind == "f":
        return data.dtype
    total = np.abs(data).sum(dtype=np.float64)
    return data.dtype if total < 2**31 else np.int64 if total < 2**63 else np.float64
