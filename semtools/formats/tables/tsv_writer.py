"""Writing tables and reports as TSV or CSV. Numbers read back exactly."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.header import with_settings
from semtools.formats.streams.sinks import Sink
from semtools.kernels import inline, kernel
from semtools.runtime.threads import costed_parts, even_parts, parallel_map
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lexicon import Spans, spans_of
from semtools.text.lines import Lines, pasted

Column: TypeAlias = Sequence[str] | Array

_BLOCK_CELLS = 1 << 15
_COMMA, _LINE_FEED = b",\n"
# Readers of CSV may drop the spaces around a cell that has no quotes.
_SPECIAL = {"\t": '"\r\n\t', ",": '"\r\n\t,; '}
# A word's frequency is implied by its place, so TSV leaves that fact out.
_UNWRITTEN_FACTS = ("frequency",)
# What a spreadsheet would run when it opens a CSV file. An apostrophe before it keeps it text.
_FORMULA = re.compile(r"(?m)^'*(?:[=@].|[-+](?![\d.,]*$))")


def quoted(cells: Sequence[str], delimiter: str = "\t") -> list[str]:
    if delimiter == "," and _FORMULA.search("\n".join(cells)):
        cells = ["'" + cell if _FORMULA.match(cell) else cell for cell in cells]
    needs_quotes, text = re.compile(f"[{_SPECIAL[delimiter]}]").search, "".join(cells)
    if any(special in text for special in _SPECIAL[delimiter]):
        cells = ['"' + c.replace('"', '""') + '"' if needs_quotes(c) else c for c in cells]
    return list(cells)


def unguarded(cell: str) -> str:
    """A cell of CSV without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _json(values: Array, gap: bytes = b"") -> bytes:
    import orjson

    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    has_gaps = values.dtype.kind == "f" and not np.isfinite(values).all()
    return text.replace(b"null", gap) if has_gaps else text


def number_rows(values: Array, delimiter: str, gap: bytes = b"") -> list[str]:
    """The text of each row of a matrix, or of each number of a vector. `gap` stands for NaN."""
    if not values.size:
        return [""] * len(values)
    if values.ndim == 1:
        return _json(values, gap)[1:-1].decode().split(",")
    # Quicker than replacing in a string and splitting it at three characters.
    text = _json(values, gap).translate(bytes.maketrans(b",", delimiter.encode())).decode()
    return [row[2:] for row in text.split("]")[:-2]]


def number_lines(values: Array, gap: bytes = b"") -> bytes:
    """A line for each number of a vector."""
    return _json(values, gap)[1:-1].replace(b",", b"\n") + b"\n"


def cell_lines(rows: Spans, firsts: Array, columns: Spans, seconds: Array, data: Array) -> Array:
    """The bytes of a line for each cell: its row's name, its column's, and its number."""
    text = np.empty(0, np.uint8)
    if len(data):
        numbers = np.frombuffer(_json(data), np.uint8)[1:]
        text = np.empty(_cell_lines(rows, firsts, columns, seconds, numbers, text), np.uint8)
        _cell_lines(rows, firsts, columns, seconds, numbers, text)
    return text


def row_spans(values: Csr) -> list[tuple[int, int]]:
    """Stretches of rows that are worth a thread's while to write."""
    return costed_parts(values.indptr, 4 * _BLOCK_CELLS)


def write_columns(sink: Sink, columns: Sequence[Column], delimiter: str = "\t") -> None:
    """Rows made of these columns. A matrix stands for several."""
    if (
        delimiter == "\t"
        and isinstance(columns[0], Lines)
        and columns[0]
        and all(map(_is_plain, columns))
    ):
        sink.write(pasted([_as_lines(column) for column in columns]))
        return
    width = sum(c.shape[1] if isinstance(c, np.ndarray) and c.ndim == 2 else 1 for c in columns)
    for start, stop in even_parts(len(columns[0]), _BLOCK_CELLS // width):
        parts = [column[start:stop] for column in columns]
        # One join over everything is faster than a join for each row.
        cells = [*["", delimiter] * (len(parts) - 1), "", "\n"] * (stop - start)
        for place, part in enumerate(parts):
            cells[2 * place :: 2 * len(parts)] = _texts(part, delimiter)
        sink.write("".join(cells).encode())


def _is_plain(column: Column) -> bool:
    """Whether it is one column whose cells can be written without looking at each."""
    if isinstance(column, Lines):
        return not any(special in column.text for special in b'"\r\t')
    return isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind in "iuf"


def _as_lines(column: Any) -> Lines:
    if isinstance(column, Lines):
        return column
    return Lines(number_lines(column), len(column))


def write_header(sink: Sink, names: Sequence[str], delimiter: str = "\t") -> None:
    sink.write((delimiter.join(quoted(names, delimiter)) + "\n").encode())


def _texts(column: Column, delimiter: str) -> list[str]:
    if isinstance(column, np.ndarray):
        is_text = column.dtype.kind in "OU"
        return quoted(column.tolist(), delimiter) if is_text else number_rows(column, delimiter)
    return quoted(column, delimiter)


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
    extra_columns: dict[str, Column] = {name: cells for name, cells in named.items() if cells}
    unwritten = (*_UNWRITTEN_FACTS, *table.left_out_of_tsv)
    return extra_columns | {
        k: fact for k, fact in table.row_statistics.items() if k not in unwritten
    }


def _header(table: Table, bare: bool) -> list[str]:
    settings = {**table.stored_settings, "kind": table.kind}
    if isinstance(table.values, Csr):
        if not table.is_square:
            settings.setdefault("columns", "other")
        if table.kind == "counts":
            # So that a reader can tell whether a filter has taken any out.
            settings["pairs"] = str(table.values.cells)
        value = "count" if table.kind == "counts" else "score"
        return ["word1", "word2", value if bare else with_settings(value, settings)]
    if extra_columns := list(_asides(table)):
        # Named, because a column of values may be called `label` too.
        settings["asides"] = "\n".join(extra_columns)
    name = "id" if table.kind == "features" else "word"
    return [name if bare else with_settings(name, settings), *extra_columns, *table.columns]


def _write_sparse(sink: Sink, table: Table, values: Csr, delimiter: str) -> None:
    """A row or column without cells gets one of 0, so that its name is not lost."""
    rows, columns = (
        spans_of([name + delimiter for name in quoted(names, delimiter)])
        for names in (table.rows, table.columns)
    )
    is_square = table.is_square
    is_unseen = np.full(len(table.columns), not is_square)

    def block_lines(span: tuple[int, int]) -> Array:
        block, start = values.between(*span), span[0]
        firsts, seconds, data = start + block.row_of_cells(), block.indices, block.data
        if len(empty := np.flatnonzero(np.diff(block.indptr) == 0)):
            places = block.indptr[empty]
            firsts = np.insert(firsts, places, start + empty)
            seconds = np.insert(seconds, places, start + empty if is_square else 0)
            data = np.insert(data, places, 0)
        is_unseen[seconds] = False
        return cell_lines(rows, firsts, columns, seconds, data)

    for text in parallel_map(block_lines, row_spans(values)):
        sink.write(text)
    if len(unseen := np.flatnonzero(is_unseen).astype(np.int32)):
        last = np.full_like(unseen, len(table.rows) - 1)
        sink.write(cell_lines(rows, last, columns, unseen, np.zeros_like(unseen)))


@inline
def _append(names: Spans, name: int, text: Array, at: int) -> int:
    start, stop = names.starts[name], names.stops[name]
    for step in range(stop - start if len(text) else 0):
        text[np.uint64(at + step)] = names.text[np.uint64(start + step)]
    return at + stop - start


@kernel
def _cell_lines(
    rows: Spans, firsts: Array, columns: Spans, seconds: Array, numbers: Array, text: Array
) -> int:
    """Returns the length, and writes if there is a text to write in. `numbers` is like `1,2]`."""
    at = read = 0
    for cell in range(len(firsts)):
        at = _append(columns, seconds[cell], text, _append(rows, firsts[cell], text, at))
        while len(text):
            is_end = numbers[read] == _COMMA or read == len(numbers) - 1
            text[at] = _LINE_FEED if is_end else numbers[read]
            at, read = at + 1, read + 1
            if is_end:
                break
    return at if len(text) else at + len(numbers)
