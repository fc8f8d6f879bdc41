"""Parsing millions of delimited numbers, with Arrow's CSV reader."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.sources import Source, count_lines
from semtools.runtime.progress import counted

_BLOCK_BYTES = 1 << 23
_UNCLOSED_QUOTE = re.compile(rb'"(?<=[\t\n]")(?:[^"\t\n]|"")*+(?!"(?:[\t\n]|\Z))')


def parse_blocks(
    source: Source,
    blocks: Iterable[bytes],
    types: list[Any],
    first_line: int,
    delimiter: str,
    decimal_mark: str = ".",
    quoted: bool | None = True,
) -> Iterator[list[Any]]:
    """Arrow columns for each stretch of rows. A type is `str`, a numpy float, or None to skip.

    With `quoted` None, quotes enclose cells until a row shows that they are just characters.
    """
    import pyarrow as arrow
    from pyarrow import csv

    names = [str(place) for place in range(len(types))]
    wanted = {
        name: arrow.string() if kind is str else arrow.from_numpy_dtype(kind)
        for name, kind in zip(names, types, strict=True)
        if kind
    }
    converting = csv.ConvertOptions(
        column_types=wanted,
        include_columns=list(wanted),
        null_values=[""],
        decimal_point=decimal_mark,
    )

    # Arrow's own allocator keeps what each of its threads has freed.
    pool = arrow.system_memory_pool()

    def parse(text: bytes) -> Any:
        has_quotes = quoted is not False and b'"' in text
        return csv.read_csv(
            # Arrow would drop a byte-order mark that starts a name.
            arrow.py_buffer(b"\n" + text if text.startswith(codecs.BOM_UTF8) else text),
            csv.ReadOptions(column_names=names, block_size=max(1 << 20, 200 * len(names))),
            csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
            ),
            converting,
            pool,
        )

    line = first_line
    blank_rows = rb"(?m)^[ \t%s]+$" % re.escape(delimiter.encode())
    padding = re.compile(blank_rows + (rb"|^ +| +$| (?= )" if delimiter == " " else b""))
    for text in larger_blocks(source, blocks, quoted is not False):
        if quoted is None and b'"' in text and _has_bare_quotes(text, len(types)):
            quoted = False
        try:
            try:
                table = parse(text)
            except arrow.ArrowInvalid:
                # Padding with spaces is rare, and dear to look for.
                table = parse(padding.sub(b"", text))
        except arrow.ArrowInvalid as failure:
            raise _explained(source, str(failure), text, line) from None
        line += count_lines(text)
        if table.num_rows:
            yield [column.combine_chunks(pool) for column in table.columns]


def _has_bare_quotes(text: bytes, width: int) -> bool:
    """Whether a cell opens a quote and does not close it, though every line is a whole row."""
    if not _UNCLOSED_QUOTE.search(b"\n" + text):
        return False
    return {line.count(b"\t") for line in text.split(b"\n") if line.strip()} == {width - 1}


def larger_blocks(source: Source, blocks: Iterable[bytes], quoted: bool = False) -> Iterator[bytes]:
    """Enough text at a time to keep a parser's threads busy, never cut inside a quoted cell."""
    least = min(_BLOCK_BYTES, source.budget.memory // 256)
    held: list[bytes] = []
    size = quotes = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        quotes += block.count(b'"') if quoted and b'"' in block else 0
        # A quote that is still open after so long is a bare one.
        if size >= (4 * _BLOCK_BYTES if quotes % 2 else least):
            yield b"".join(held)
            held, size, quotes = [], 0, 0
    if size:
        yield b"".join(held)


def _explained(source: Source, message: str, text: bytes, first_line: int) -> Exception:
    if "[kind=" in message:
        way_out = "give each file by itself, and sort only the lines below the header"
        return source.error(f"a header stands among its rows; {way_out}")
    if found := re.search(r"Expected (\d+) columns, got (\d+): (.{0,60})", message):
        problem = f"this row has {counted(int(found[2]), 'cell')} and the others have {found[1]}"
        place = re.search(rb"(?m)^%s$" % re.escape(found[3].encode()), text)
        place = place or re.search(rb"(?m)^%s" % re.escape(found[3].encode()), text)
    elif found := re.search(r"invalid value '(.{0,60}?)'$", message):
        problem = f"'{found[1]}' stands where a number should"
        place = re.search(rb'[\t;, "]%s(?![^\t;, "\n])' % re.escape(found[1].encode()), text)
    else:
        problem, place = f"it cannot be read as a table ({message[:80]!r})", None
    return source.error(
        f"{problem}; mend it", place and first_line + text.count(b"\n", 0, place.start())
    )


def numbers(column: Any) -> Array:
    """An Arrow column as an array, with NaN for empty cells. `to_numpy` would import pandas."""
    present, data = column.buffers()
    values = np.frombuffer(data, f"f{column.type.byte_width}", len(column))
    if column.null_count:
        bits = np.unpackbits(np.frombuffer(present, np.uint8), count=len(column), bitorder="little")
        values = np.where(bits, values, np.nan)
    return values


def skip_lines(blocks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for block in blocks:
        if count:
            *skipped, block = block.split(b"\n", count)
            count -= len(skipped)
        if block and not count:
            yield block
