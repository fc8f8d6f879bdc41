"""The columns of a delimited table of numbers, whatever its shape."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.records import Layout, decimal_mark, is_number
from semtools.formats.streams.sources import Source
from semtools.formats.tables.bulk import parse_blocks, skip_lines
from semtools.runtime.threads import background


def holds_numbers(rows: list[list[str]], place: int) -> bool:
    """Numbers in dress, such as `(5)` or `5%`, count too: they are refused, not taken for names."""
    cells = [row[place] for row in rows[:50] if place < len(row) and row[place].strip()]
    return 2 * sum(is_number(cell.strip(" ()%-\N{MINUS SIGN}")) for cell in cells) > len(cells)


def parsed_columns(
    source: Source, layout: Layout, types: list[Any], is_ours: bool, are_counts: bool = False
) -> Iterator[list[Any]]:
    cells = [
        cell
        for row in layout.body
        for cell, kind in zip(row.cells[:200], types, strict=False)
        if kind not in (str, None)
    ]
    has_commas = any("," in cell for cell in cells)
    mark = "." if is_ours and not has_commas else decimal_mark(source, cells, are_counts)
    first = layout.sample[0]
    skipped = first.line - 1 + (1 + "".join(first.cells).count("\n") if layout.has_header else 0)

    def blocks() -> Iterator[bytes]:
        for block in skip_lines(source.blocks(), skipped):
            if is_ours and not block.endswith(b"\n"):
                raise source.error(
                    "it stops in mid-line, so it seems cut off; if whole, end the line"
                )
            yield block

    # Spreadsheets quote the cells of a TSV, and most programs do not.
    quoted = None if layout.delimiter == "\t" and not is_ours else True
    found = False
    for columns in background(
        parse_blocks(source, blocks(), types, skipped + 1, layout.delimiter, mark, quoted)
    ):
        found = True
        yield columns
    if not found:
        raise source.error("it has a header and no rows; check the stage that wrote it")


def renumbered(names: list[str], order: list[str]) -> Array:
    place = {name: number for number, name in enumerate(order)}
    return np.array([place.get(name, -1) for name in names], np.int32)


def whole_if_possible(data: Array) -> Array:
    """The narrowest integers that hold these numbers exactly, or else the numbers."""
    largest = np.abs(data).max(initial=0)
    if not largest <= 2**53:
        return data
    whole = data.astype(np.int32 if largest < 2**31 else np.int64)
    return whole if (whole == data).all() else data
