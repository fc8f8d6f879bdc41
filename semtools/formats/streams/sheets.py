"""Workbooks and Parquet files as CSV, so that whatever reads rows reads them too."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from semtools.formats.column_names import LIKE_TEXT, TEXT
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import CHUNK_BYTES, Source
from semtools.runtime.progress import note, some

_ROWS_AT_ONCE = 1024
_COVER_ROWS = 3
_MOST_CELLS = 100_000_000
_UNNAMED_INDEX = re.compile(r"\A__index_level_0__")
_UNEVEN = "its vectors differ in length; mend or remove those rows"
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def open_workbook(source: Source) -> None:
    """The first sheet that is shown and is more than a cover."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    file = source.seekable()
    with source.parsed_as("Excel or OpenDocument workbook"):
        if source.head.startswith(b"PK"):
            _refuse_vast_sheets(source, file)
        workbook = CalamineWorkbook.from_filelike(file)
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        first, others = None, []
        for sheet in (sheet for sheet in sheets if sheet.height):
            if first and first.height <= _COVER_ROWS and sheet.height >= 3 * _COVER_ROWS:
                first, sheet = sheet, first
            if first:
                others.append(sheet.name)
            first = first or sheet
    if first and others:
        note(
            f"{source.name}: reading the sheet {first.name} and not {some(others)}; "
            "for another, save it by itself"
        )
    source.sheet_rows = partial(_sheet_rows, source, first)
    source.become_csv(_csv_chunks(source.sheet_rows()), has_header=False)


def _refuse_vast_sheets(source: Source, file: IO[bytes]) -> None:
    """A sheet is held as a full rectangle, which one stray cell can make larger than any memory."""
    with zipfile.ZipFile(file) as package:
        for name in package.namelist():
            with package.open(name) as part:
                last = name.startswith("xl/worksheets/") and _LAST_CELL.search(part.read(4096))
            if last:
                width = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1]))
                if width * int(last[2]) > _MOST_CELLS:
                    raise source.error(
                        f"a sheet reaches to {(last[1] + last[2]).decode()}, over {_MOST_CELLS:,} "
                        "cells; delete its unused rows and columns, or save it as CSV"
                    )
    file.seek(0)


def _sheet_rows(source: Source, sheet: Any) -> Iterator[list[str]]:
    with source.parsed_as("workbook"):
        for row in sheet.iter_rows() if sheet else ():
            # A workbook holds every number as a float.
            yield [cell if type(cell) is str else str(cell).removesuffix(".0") for cell in row]


def _csv_chunks(rows: Iterator[list[str]]) -> Iterator[bytes]:
    while some_rows := list(islice(rows, _ROWS_AT_ONCE)):
        csv.writer(text := io.StringIO()).writerows(some_rows)
        yield text.getvalue().encode()


def open_parquet(source: Source) -> None:
    source.become_csv(_parquet_text(source, source.seekable()), has_header=True)


def _parquet_text(source: Source, file: IO[bytes]) -> Iterator[bytes]:
    import pyarrow as arrow
    from pyarrow import parquet
    from pyarrow.csv import WriteOptions, write_csv

    with source.parsed_as("Parquet file"):
        reader = parquet.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
        names = _usable_columns(reader.schema_arrow)
        if not names:
            raise source.error("all its columns hold lists, records or bytes; flatten it first")
        batches = reader.iter_batches(_ROWS_AT_ONCE, columns=names, use_threads=False)
        header: list[str] = []
        for batch in batches:
            columns = dict(pair for name in names for pair in _spread(source, name, batch[name]))
            if not header:
                header = list(columns)
                yield from _csv_chunks(iter([[_UNNAMED_INDEX.sub("", name) for name in header]]))
            if list(columns) != header:
                raise source.error(_UNEVEN)
            text = arrow.BufferOutputStream()
            write_csv(arrow.record_batch(columns), text, WriteOptions(include_header=False))
            yield text.getvalue().to_pybytes()


def _usable_columns(schema: Any) -> list[str]:
    """Those of single values, and of vectors unless there is a text; a pandas index first."""
    from pyarrow import types

    def is_usable(field: Any) -> bool:
        if types.is_nested(field.type):
            is_list = "list" in str(field.type).partition("<")[0]
            return is_list and types.is_floating(field.type.value_type) and not has_text
        is_numbering = _UNNAMED_INDEX.match(field.name) and types.is_integer(field.type)
        return not is_numbering and "binary" not in str(field.type)

    has_text = any(column_name(name) in (*TEXT, *LIKE_TEXT) for name in schema.names)
    index = (schema.pandas_metadata or {}).get("index_columns", ())
    return sorted((f.name for f in schema if is_usable(f)), key=lambda name: name not in index)


def _spread(source: Source, name: str, column: Any) -> list[tuple[str, Any]]:
    """A column of vectors as a column for each dimension."""
    from pyarrow import types

    if not types.is_nested(column.type):
        return [(name, column)]
    from pyarrow import compute

    lengths = compute.min_max(compute.list_value_length(column)).as_py()
    if lengths["min"] != lengths["max"]:
        raise source.error(_UNEVEN)
    width = lengths["max"] or 0
    return [(f"{name}{at + 1}", compute.list_element(column, at)) for at in range(width)]
