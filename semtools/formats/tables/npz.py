"""Tables as NPZ: ours, and the sparse matrices that scipy saves."""

import math
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.archive import (
    BLOCK_BYTES,
    Archive,
    block_checksums,
    each_block,
    json_array,
    write_archive,
)
from semtools.formats.streams.sinks import Sink
from semtools.formats.tables.listed_cells import CELLS_A_BLOCK, Cells, cells_of
from semtools.formats.tables.numbered import table_of_cells
from semtools.runtime.memory import release_pages
from semtools.runtime.threads import even_parts
from semtools.sparse.csr import Csr
from semtools.table import Kind, Table

_STATISTIC = "fact_"
# A smaller space is checked whole in a few milliseconds.
_LEAST_BLOCKS_LISTED = 8


def write_npz(sink: Sink, table: Table) -> None:
    values = table.values
    rows = json_array(table.rows)
    arrays = {"rows": rows, "columns": rows if table.is_square else json_array(table.columns)}
    if table.labels:
        arrays["labels"] = json_array(table.labels)
    if table.groups:
        arrays["groups"] = json_array(table.groups)
    arrays |= {_STATISTIC + name: numbers for name, numbers in table.row_statistics.items()}
    if isinstance(values, Csr):
        arrays |= {"format": np.array(b"csr"), "shape": np.array(values.shape, np.int64)}
        indptr = values.indptr.astype(np.int32) if values.cells < 2**31 else values.indptr
        arrays |= {"indptr": indptr, "indices": values.indices, "data": values.data}
    else:
        arrays["values"] = values
        size = math.prod(values.shape) * values.dtype.itemsize
        if table.kind == "space" and size >= _LEAST_BLOCKS_LISTED * BLOCK_BYTES:
            arrays["checksums"] = block_checksums(values)
    write_archive(sink, {"kind": table.kind, "settings": table.stored_settings}, arrays)


def read_npz(archive: Archive, limit: int | None = None) -> Table:
    """With a limit, only that many rows of a space."""
    kind: Any = archive.about.get("kind")
    with archive.checked():
        if kind is None and "format" in archive:
            shape = tuple(archive.array("shape").tolist())
            cells = ((a, b, _numbers(data, 1)) for a, b, data in _scipy_cells(archive, shape))
            return table_of_cells(archive.source, cells, shape)
        if kind not in get_args(Kind):
            what = f"a {kind}" if kind else "a zip file or an NPZ of unknown arrays"
            raise archive.source.error(f"this is {what}, not a table; give counts or a space")
        limit = limit if kind == "space" else None
        rows = archive.strings("rows")
        is_square = np.array_equal(archive.array("rows"), archive.array("columns"))
        table = Table(
            kind,
            _csr(archive) if "indptr" in archive else _dense(archive, limit),
            rows,
            rows if is_square else archive.strings("columns"),
            {},
            archive.strings("labels") if "labels" in archive else None,
            archive.strings("groups") if "groups" in archive else None,
            {
                name.removeprefix(_STATISTIC): _numbers(archive.array(name), 1)
                for name in archive.names
                if name.startswith(_STATISTIC)
            },
        )
        per_row: list[Any] = [
            table.labels or table.rows,
            table.groups or table.rows,
            *table.row_statistics.values(),
        ]
        shape = (len(table.rows), len(table.columns))
        if table.values.shape != shape or {len(values) for values in per_row} != {shape[0]}:
            raise ValueError("its names do not match its values")
        settings = {key: str(value) for key, value in archive.about["settings"].items()}
        return table.with_stored_settings(settings).top(limit)


def _dense(archive: Archive, limit: int | None) -> Array:
    if limit and "checksums" in archive:
        return _numbers(archive.array_for_top("values", limit, archive.array("checksums")), 2)
    return _numbers(archive.array("values"), 2)


def _numbers(array: Array, dimensions: int) -> Array:
    if array.ndim != dimensions or array.dtype.kind not in "biuf":
        raise ValueError("an array has the wrong shape or type")
    if array.dtype in (np.int32, np.int64, np.float32, np.float64):
        return array
    return array.astype(np.int64 if np.can_cast(array.dtype, np.int64) else np.float64)


def _compressed(archive: Archive, height: int, width: int) -> Csr:
    """The arrays as they are stored. Only the offsets are checked."""
    indptr, indices, data = (archive.array(name) for name in ("indptr", "indices", "data"))
    if indptr.dtype.kind != "i" or indices.dtype.kind != "i" or indptr.shape != (height + 1,):
        raise ValueError("its row offsets do not match its shape")
    if indptr[0] or (np.diff(indptr) < 0).any() or not (indptr[-1],) == indices.shape == data.shape:
        raise ValueError("its row offsets do not match its cells")
    return Csr(indptr.astype(np.int64), indices, data, (height, width))


def _csr(archive: Archive) -> Csr:
    """Kernels trust a Csr, so every index is checked here."""
    stored = _compressed(archive, *archive.array("shape").tolist())
    indptr, indices, width = stored.indptr, stored.indices, stored.shape[1]

    def check(start: int, stop: int) -> None:
        piece = indices[start : stop + 1]
        falls = np.flatnonzero(piece[1:] <= piece[:-1])
        # The least and the greatest index stand at the ends of ascending runs.
        ends = piece[np.concatenate([[0, -1], falls, falls + 1])]
        if ends.min() < 0 or ends.max() >= min(width, 2**31):
            raise ValueError("a column index is out of range")
        falls += start + 1
        if (indptr[np.searchsorted(indptr, falls)] != falls).any():
            raise ValueError("its column indices are out of order")

    each_block(archive.source, indices, check)
    return Csr(indptr, indices.astype(np.int32, copy=False), _numbers(stored.data, 1), stored.shape)


def _scipy_cells(archive: Archive, shape: tuple[int, ...]) -> Iterator[Cells]:
    layout = archive.array("format").astype(str).item()
    if layout == "csr":
        yield from cells_of(_compressed(archive, *shape))
    elif layout == "csc":
        for columns, rows, data in cells_of(_compressed(archive, *shape[::-1])):
            yield rows, columns, data
    elif layout == "coo":
        names = ("row", "col")
        rows, columns = (
            archive.array("coords") if "coords" in archive else map(archive.array, names)
        )
        data = archive.array("data")
        for start, stop in even_parts(max(len(rows), len(columns), len(data)), CELLS_A_BLOCK):
            yield rows[start:stop], columns[start:stop], data[start:stop]
            release_pages(rows, columns, data)
    else:
        raise archive.source.error(f"this is a {layout} matrix; save it after .tocsr()")
