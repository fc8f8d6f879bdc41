"""Writing tables and reports as TSV or CSV. Numbers read back exactly."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array, Csr
from semtools.formats.header import with_settings
from semtools.formats.sinks import Sink
from semtools.table import Table
from semtools.threads import costed_parts, even_parts

Column: TypeAlias = Sequence[str] | Array

_BLOCK_CELLS = 1 << 17
# Readers of CSV may drop the spaces around a cell that has no quotes.
_SPECIAL = {"\t": '["\r\n\t]', ",": '["\r\n\t,; ]'}
# A word's frequency is implied by its place, so TSV leaves that fact out.
_UNWRITTEN_FACTS = ("frequency",)
# What a spreadsheet would run when it opens a CSV file. An apostrophe before it keeps it text.
_FORMULA = re.compile(r"(?m)^'*(?:[=@].|[-+](?![\d.,]*$))")


def quoted(cells: Sequence[str], delimiter: str = "\t") -> list[bytes]:
    if delimiter == "," and _FORMULA.search("\n".join(cells)):
        cells = ["'" + cell if _FORMULA.match(cell) else cell for cell in cells]
    needs_quotes = re.compile(_SPECIAL[delimiter]).search
    if needs_quotes("".join(cells)):
        cells = ['"' + c.replace('"', '""') + '"' if needs_quotes(c) else c for c in cells]
    return list(map(str.encode, cells))


def unguarded(cell: str) -> str:
    """A cell of CSV without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def number_rows(values: Array, delimiter: str) -> list[bytes]:
    """The text of each row of a matrix, or of each number of a vector. NaN is an empty cell."""
    import orjson

    if not values.size:
        return [b""] * len(values)
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        text = text.replace(b"null", b"")
    if values.ndim == 1:
        return text[1:-1].split(b",")
    mark = delimiter.encode()
    return text[2:-2].replace(b",", mark).split(b"]" + mark + b"[")


def write_columns(sink: Sink, columns: Sequence[Column], delimiter: str = "\t") -> None:
    """Rows made of these columns. A matrix stands for several."""
    width = sum(c.shape[1] if isinstance(c, np.ndarray) and c.ndim == 2 else 1 for c in columns)
    for start, stop in even_parts(len(columns[0]), _BLOCK_CELLS // width):
        parts = [column[start:stop] for column in columns]
        _write_cells(sink, [_texts(part, delimiter) for part in parts], delimiter)


def write_header(sink: Sink, names: Sequence[str], delimiter: str = "\t") -> None:
    sink.write(delimiter.encode().join(quoted(names, delimiter)) + b"\n")


def _texts(column: Column, delimiter: str) -> list[bytes]:
    if isinstance(column, np.ndarray):
        is_text = column.dtype.kind in "OU"
        return quoted(column.tolist(), delimiter) if is_text else number_rows(column, delimiter)
    return quoted(column, delimiter)


def _write_cells(sink: Sink, columns: list[list[bytes]], delimiter: str) -> None:
    lines = map(delimiter.encode().join, zip(*columns, strict=True))
    sink.write(b"\n".join([*lines, b""]))


def write_tsv(
    sink: Sink, blocks: Iterable[Table], delimiter: str = "\t", bare: bool = False
) -> None:
    """One table, given as blocks of its rows. A `bare` header carries no settings."""
    for number, table in enumerate(blocks):
        if not number:
            write_header(sink, _header(table, bare), delimiter)
        if isinstance(table.values, Csr):
            _write_sparse(sink, table, table.values, delimiter)
        elif table.rows:
            write_columns(sink, [table.rows, *_asides(table).values(), table.values], delimiter)


def _asides(table: Table) -> dict[str, Column]:
    """The columns between a dense row's name and its values."""
    named = {"label": table.labels, "group": table.groups}
    asides: dict[str, Column] = {name: cells for name, cells in named.items() if cells}
    return asides | {k: fact for k, fact in table.facts.items() if k not in _UNWRITTEN_FACTS}


def _header(table: Table, bare: bool) -> list[str]:
    settings = {**table.settings, "kind": table.kind}
    if isinstance(table.values, Csr):
        if not table.is_square:
            settings.setdefault("columns", "other")
        value = "count" if table.kind == "counts" else "score"
        return ["word1", "word2", value if bare else with_settings(value, settings)]
    if asides := list(_asides(table)):
        # Named, because a column of values may be called `label` too.
        settings["asides"] = "\n".join(asides)
    name = "id" if table.kind == "features" else "word"
    return [name if bare else with_settings(name, settings), *asides, *table.columns]


def _write_sparse(sink: Sink, table: Table, values: Csr, delimiter: str) -> None:
    """A row or column without cells gets one of 0, so that its name is not lost."""
    rows = np.array(quoted(table.rows, delimiter), object)
    columns = np.array(quoted(table.columns, delimiter), object)
    is_square = table.is_square
    is_unseen = np.full(len(columns), not is_square)
    for start, stop in costed_parts(values.indptr, _BLOCK_CELLS):
        block = values.between(start, stop)
        firsts, seconds, data = start + block.row_of_cells(), block.indices, block.data
        if len(empty := np.flatnonzero(np.diff(block.indptr) == 0)):
            places = block.indptr[empty]
            firsts = np.insert(firsts, places, start + empty)
            seconds = np.insert(seconds, places, start + empty if is_square else 0)
            data = np.insert(data, places, 0)
        is_unseen[seconds] = False
        cells = [rows[firsts].tolist(), columns[seconds].tolist(), number_rows(data, delimiter)]
        _write_cells(sink, cells, delimiter)
    if unseen := columns[is_unseen].tolist():
        _write_cells(sink, [[rows[-1]] * len(unseen), unseen, [b"0"] * len(unseen)], delimiter)
