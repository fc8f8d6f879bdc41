"""MatrixMarket. The format has no names, so ours travel in comments, which other tools skip."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, get_args

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source, count_lines
from semtools.formats.tables.bulk import larger_blocks
from semtools.formats.tables.listed_cells import Cells
from semtools.formats.tables.numbered import number_names, table_of_cells
from semtools.formats.tables.tsv_writer import cell_lines, number_lines, row_spans
from semtools.runtime.progress import counted
from semtools.runtime.threads import background, parallel_map
from semtools.sparse.csr import Csr
from semtools.table import Kind, Table
from semtools.text.lexicon import spans_of

_NAMES = ("rows", "columns", "labels", "groups")
_BANNER = re.compile(rb"(?i)\A\s*%%?MatrixMarket")
_UNREAD = re.compile(rb"(?i).*?\b(vector|complex)\b")
_SIZE_LINE = re.compile(rb"(?m)^[ \t]*[^%\s].*")
_COMMENT = re.compile(rb"(?m)^%semtools (\w+) (.*)$")


def write_matrix_market(sink: Sink, table: Table) -> None:
    """Not by scipy, which takes twice as long and holds the whole text."""
    entries: list[tuple[str, Any]] = [("kind", table.kind), ("settings", table.stored_settings)]
    entries += [(key, name) for key in _NAMES for name in getattr(table, key) or ()]
    if table.kind == "counts" and "frequency" in table.row_statistics:
        entries += [("frequency", each) for each in table.row_statistics["frequency"].tolist()]
    values, (height, width) = table.values, table.values.shape
    layout, cells = ("coordinate", f" {values.cells}") if isinstance(values, Csr) else ("array", "")
    field = "real" if values.dtype.kind == "f" else "integer"
    lines = [f"%%MatrixMarket matrix {layout} {field} general"]
    lines += [f"%semtools {key} {json.dumps(value)}" for key, value in entries]
    sink.write("\n".join([*lines, f"{height} {width}{cells}", ""]).encode())
    if not isinstance(values, Csr):
        for column in values.T:
            sink.write(number_lines(column, gap=b"nan"))
        return
    numbers = spans_of([f"{number} " for number in range(1, max(height, width) + 1)])

    def block_lines(span: tuple[int, int]) -> Array:
        block = values.between(*span)
        rows = span[0] + block.row_of_cells()
        return cell_lines(numbers, rows, numbers, block.indices, block.data)

    for text in parallel_map(block_lines, row_spans(values)):
        sink.write(text)


def read_matrix_market(source: Source, limit: int | None) -> Table:
    from scipy.io import mminfo

    header, body = _header_and_body(source.blocks())
    # gensim writes the banner in lower case, which scipy does not know.
    header = _BANNER.sub(b"%%MatrixMarket", header, count=1)
    if unread := _UNREAD.match(header):
        raise source.error(
            f"its MatrixMarket banner says '{unread[1].decode()}'; save a matrix of real numbers"
        )
    try:
        height, width, cells, layout, _, symmetry = mminfo(io.BytesIO(header))
        shape = (height, width)
        if layout != "array":
            blocks = background(_cell_blocks(source, header, body, shape, cells))
            return _named(table_of_cells(source, blocks, shape), header)
        text = b"".join([header, *body])
        stored = height * width // (1 if symmetry == "general" else 3)
        if 2 * stored > len(text):
            raise ValueError(f"its header claims {stored:,} cells, more than it can hold")
        rows, columns = number_names(source, shape, stored)
        values = np.ascontiguousarray(_parsed(text), np.float64)
        return _named(Table("features", values, rows, columns), header)
    except (ValueError, OverflowError, TypeError, AttributeError) as failure:
        raise source.error(f"not a whole MatrixMarket file ({failure}); make it again") from None


def _header_and_body(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The header ends with its first line that is no comment, which gives the size."""
    comments: list[bytes] = []
    for block in blocks:
        if size := _SIZE_LINE.search(block):
            header = b"".join([*comments, block[: size.end()], b"\n"])
            return header, chain([block[size.end() + 1 :]], blocks)
        comments.append(block)
    return b"".join(comments), blocks


def _parsed(text: bytes) -> Any:
    from scipy.io import mmread

    if b"\0" in text:
        raise ValueError("it holds binary data")
    return mmread(io.BytesIO(text if text.endswith(b"\n") else text + b"\n"), spmatrix=False)


def _cell_blocks(
    source: Source, header: bytes, body: Iterator[bytes], shape: tuple[int, int], claimed: int
) -> Iterator[Cells]:
    """scipy reads only whole files, so each stretch of lines is given to it as one."""
    banner, lines_above, found = header[: header.index(b"\n")], count_lines(header), 0

    def parsed(text: bytes, cells: int) -> Any:
        return _parsed(b"%s\n%d %d %d\n%s" % (banner, *shape, cells, text))

    for text in larger_blocks(source, body):
        lines = count_lines(text)
        try:
            matrix = parsed(text, cells := lines)
        except ValueError:
            # Blank lines are rare, and dear to look for.
            cells = sum(bool(line.strip()) for line in text.split(b"\n"))
            try:
                matrix = parsed(text, cells)
            except ValueError as failure:
                own = re.match(r"Line (\d+): (.*?)\.?$", str(failure))
                if not own:
                    raise
                raise ValueError(f"line {lines_above + int(own[1]) - 2}: {own[2]}") from None
        lines_above, found = lines_above + lines, found + cells
        yield matrix.row, matrix.col, matrix.data
    if found != claimed:
        raise ValueError(f"its header claims {counted(claimed, 'cell')} and it holds {found:,}")


def _named(table: Table, header: bytes) -> Table:
    """With the kind, names and settings that our comments give, if it has them."""
    found: dict[str, list[Any]] = {}
    for key, value in _COMMENT.findall(header):
        found.setdefault(key.decode(), []).append(json.loads(value))
    if not found:
        return table
    [kind], [settings] = found.get("kind", []), found.get("settings", [])
    names: dict[str, Any] = {key: list(map(str, found[key])) for key in _NAMES if key in found}
    statistics = {key: np.array(found[key], np.int64) for key in found.keys() & {"frequency"}}
    if kind not in get_args(Kind) or any(
        len(entries) != len(table.columns if key == "columns" else table.rows)
        for key, entries in (names | statistics).items()
    ):
        raise ValueError("the names in its comments do not match its size")
    values = table.dense(np.float32) if kind == "space" else table.values
    settings = {key: str(value) for key, value in settings.items()}
    named = replace(table, kind=kind, values=values, row_statistics=statistics, **names)
    return named.with_stored_settings(settings)
