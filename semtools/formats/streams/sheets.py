"""Workbooks and Parquet files as CSV, so that whatever reads rows reads them too."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from semtools.formats.streams.sources import CHUNK_BYTES, Source
from semtools.runtime.progress import note, some

_ROWS_AT_ONCE = 1024
_MOST_CELLS = 100_000_000
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def open_workbook(source: Source) -> None:
    """The first sheet that is shown and holds anything."""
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
        filled = (sheet for sheet in sheets if sheet.height)
        first, others = next(filled, None), [sheet.name for sheet in filled]
    if first and others:
        note(
            f"{source.name}: reading the sheet {first.name} and not {some(others)}; "
            "for another, move it to the front"
        )
    source.become_csv(_sheet_text(source, first) if first else iter([]), has_header=False)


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


def _sheet_text(source: Source, sheet: Any) -> Iterator[bytes]:
    with source.parsed_as("workbook"):
        rows = sheet.iter_rows()
        while some_rows := list(islice(rows, _ROWS_AT_ONCE)):
            yield "".join(map(_csv_line, some_rows)).encode()


def _csv_line(row: list[Any]) -> str:
    return ",".join(map(_csv_cell, row)) + "\n"


def _csv_cell(value: Any) -> str:
    """Several times faster than the csv module on long texts."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"' if value else ""
    # A workbook holds every number as a float.
    return str(value).removesuffix(".0") if isinstance(value, float) else f'"{value}"'


def open_parquet(source: Source) -> None:
    """The columns of single values, after the index if pandas saved one of names."""
    source.become_csv(_parquet_text(source, source.seekable()), has_header=True)


def _parquet_text(source: Source, file: IO[bytes]) -> Iterator[bytes]:
    import pyarrow as arrow
    from pyarrow import csv, parquet, types

    with source.parsed_as("Parquet file"):
        reader = parquet.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
        schema = reader.schema_arrow
        index = [
            name
            for name in (schema.pandas_metadata or {}).get("index_columns", ())
            if name in schema.names
        ]
        unnamed = [name for name in index if name.startswith("__index_level_")]
        names = [
            field.name
            for field in sorted(schema, key=lambda field: field.name not in index)
            if not (types.is_nested(field.type) or "binary" in str(field.type))
            and not (field.name in unnamed and types.is_integer(field.type))
        ]
        if not names:
            raise source.error("all its columns hold lists, records or bytes; flatten it first")
        yield _csv_line(["" if name in unnamed else name for name in names]).encode()
        options = csv.WriteOptions(include_header=False)
        for batch in reader.iter_batches(_ROWS_AT_ONCE, columns=names, use_threads=False):
            text = arrow.BufferOutputStream()
            csv.write_csv(batch.select(names), text, options)
            yield text.getvalue().to_pybytes()
