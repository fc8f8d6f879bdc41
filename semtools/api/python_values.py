"""The data frames, arrays and vectors of other libraries, as arguments. None is imported."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from semtools.api.keywords import FileName
from semtools.errors import UsageError
from semtools.formats.detection import holds_features
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import DATA_FRAME, Source
from semtools.formats.tables.checks import checked_table
from semtools.formats.tables.numbered import table_of_cells
from semtools.formats.tables.tsv_writer import Column, write_columns, write_header
from semtools.report import report_name
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table, dimension_names

_ROWS_JUDGED = 200


def is_frame(value: object) -> bool:
    return hasattr(value, "iterrows")


def is_matrix(value: Any) -> bool:
    """Whether it is an array of numbers, dense or sparse, a sparse frame or gensim's vectors."""
    if is_frame(value):
        return hasattr(value, "sparse") and not value.empty
    is_numbers = isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "biuf"
    return is_numbers or hasattr(value, "tocoo") or hasattr(value, "index_to_key")


def table_of(matrix: Any) -> Table:
    """As its file would be read. Rows without names are numbered from 1."""
    source: Any = _Argument()
    if hasattr(matrix, "index_to_key"):
        vectors, words = np.asarray(matrix.vectors, np.float32), map(str, matrix.index_to_key)
        table = Table("space", vectors, list(words), dimension_names(vectors.shape[1]))
    elif isinstance(matrix, np.ndarray):
        rows = list(map(str, range(1, len(matrix) + 1)))
        values = np.ascontiguousarray(matrix, np.result_type(matrix, np.float32))
        table = Table("features", values, rows, dimension_names(matrix.shape[1]))
        is_square = len(values) == values.shape[1] > 2
        if is_square and np.allclose(values, values.T) and np.ptp(values.diagonal()) < 1e-6:
            # As `squareform` and `cosine_similarity` give them.
            table = Table("similarities", values, rows, rows)
    else:
        cells = matrix.sparse.to_coo() if is_frame(matrix) else matrix.tocoo()
        data = cells.data.astype(np.result_type(cells.data, np.int32), copy=False)
        table = table_of_cells(source, [(cells.row, cells.col, data)], cells.shape)
        if is_frame(matrix):
            rows, columns = (list(map(str, names)) for names in matrix.axes)
            table = replace(table, rows=rows, columns=columns)
    return checked_table(source, table)


class _Argument:
    """Stands for a Source."""

    def __init__(self) -> None:
        self.budget = MemoryBudget()

    def error(self, problem: str) -> UsageError:
        return UsageError(f"the matrix: {problem}")


def as_file(frame: Any, files: ExitStack) -> FileName:
    """A CSV file of the frame, which lasts as long as `files`. pandas takes ten times as long."""
    from tempfile import TemporaryDirectory

    path = os.path.join(files.enter_context(TemporaryDirectory()), f"{DATA_FRAME}.csv")
    has_names = frame.index.name is not None or frame.index.dtype.kind != "i"
    names: list[Column] = [list(map(str, frame.index))] if has_names else []
    if frame.empty:
        raise UsageError(f"{DATA_FRAME} is empty; give one with rows and columns")
    with open(path, "wb") as file:
        write_header(file, [*[""] * has_names, *map(str, frame.columns)], ",")
        write_columns(file, [*names, *_columns(frame)], ",")
    return FileName(path)


def _columns(frame: Any) -> Iterator[Column]:
    """Neighbouring columns of one type of number come as a matrix."""
    start = 0
    for dtype, run in groupby(frame.dtypes):
        part = frame.iloc[:, start : (start := start + len(list(run)))]
        if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
            yield part.to_numpy(np.result_type(dtype, "f4" if dtype.kind == "f" else "i8"))
        else:
            cells = part.astype(object).where(part.notna(), "").to_numpy()
            yield from (list(map(str, column)) for column in cells.T)


def holds_documents(frame: Any) -> bool:
    """Whether its file would be read as documents, and not as a table or a report."""
    if report_name(list(map(str, frame.columns))):
        return False
    with ExitStack() as files, Source(as_file(frame.head(_ROWS_JUDGED), files)) as source:
        return not holds_features(source, ReadOptions())
