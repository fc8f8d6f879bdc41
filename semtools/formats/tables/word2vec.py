"""Vectors as word2vec, fastText and GloVe write them: a key and its numbers."""

import re
from collections.abc import Iterator

import numpy as np

from semtools.arrays import Array
from semtools.formats.shapes import FLOAT, VECTORS_HEADER, opening_lines, trailing_numbers
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.bulk import numbers, parse_blocks, skip_lines
from semtools.formats.tables.checks import without_unmeasured
from semtools.formats.tables.tsv_writer import number_rows
from semtools.runtime.progress import counted, note, some
from semtools.runtime.threads import background, even_parts
from semtools.table import Table, dimension_names


def read_word2vec(source: Source, limit: int | None) -> Table:
    header, lines = VECTORS_HEADER.match(source.opening), opening_lines(source)
    if header:
        height, width = int(header[1]), int(header[2])
        if not height or not width:
            raise source.error("its header says that it holds no vectors; make it again")
    else:
        height, width = None, min(filter(None, map(trailing_numbers, lines)))
    body = source.head[header.end() :][:2000] if header else b""
    is_text = not header or (len(lines) > 1 and trailing_numbers(lines[1]) >= min(width, 2))
    keys: list[str] = []
    if is_text or re.fullmatch(rb"\S* [-+.\deE ]*", body):
        blocks = list(_text_blocks(source, width, bool(header), limit, keys))
    else:
        blocks = list(_binary_blocks(source, width, limit, keys))
    if height is not None and len(keys) != height and not (limit and limit <= len(keys) < height):
        raise source.error(
            f"its header promises {counted(height, 'vector')} and it holds {len(keys):,}; "
            "it may be cut off, so copy it again or mend the header"
        )
    _check_keys(source, keys)
    return Table("space", np.concatenate(blocks), keys, dimension_names(width))


def _check_keys(source: Source, keys: list[str]) -> None:
    """word2vec cuts a long word at a byte limit, even inside a letter. That spoils only a few."""
    broken = [key for key in keys if "\N{REPLACEMENT CHARACTER}" in key]
    if len(broken) > 2 + len(keys) // 20:
        raise source.error(
            f"{len(broken):,} of its keys are not UTF-8; convert text vectors with iconv, "
            "or check the header of binary ones"
        )
    if broken:
        note(f"{source.name}: {counted(len(broken), 'key')} not wholly UTF-8: {some(broken, 3)}")


def _text_blocks(
    source: Source, width: int, has_header: bool, limit: int | None, keys: list[str]
) -> Iterator[Array]:
    def without_keys() -> Iterator[bytes]:
        number = int(has_header)
        for block in skip_lines(source.blocks(errors="replace"), number):
            rows = []
            for line in block.removesuffix(b"\n").split(b"\n"):
                number += 1
                line = line.rstrip(b" \t")
                key, _, values = line.partition(b" ")
                if line and (extra := line.count(b" ") - width):
                    *words, values = line.split(b" ", max(extra, 0) + 1)
                    key = b" ".join(words)
                    is_long = extra > 0 and len(words[-1]) > 4 and b"." in words[-1]
                    if extra < 0 or (is_long and FLOAT.fullmatch(words[-1].decode())):
                        raise source.error(
                            f"this row does not have {width:,} numbers; mend it", number
                        )
                if line:
                    keys.append(key.decode())
                rows.append(values)
            yield b"\n".join([*rows, b""])
            if limit and len(keys) >= limit:
                return

    if (2 * width > len(source.head) and source.is_short) or width > 1_000_000:
        raise source.error(f"its header claims {width:,} dimensions, which it cannot hold; mend it")
    types, first_line = [np.float32] * width, 1 + has_header
    for columns in parse_blocks(
        source, background(without_keys()), types, first_line, " ", quoted=False
    ):
        yield np.ascontiguousarray(np.array([numbers(column) for column in columns]).T)


def _binary_blocks(
    source: Source, width: int, limit: int | None, keys: list[str]
) -> Iterator[Array]:
    buffer, at = bytearray(), source.head.index(b"\n") + 1
    for chunk in source.chunks():
        buffer += chunk
        vectors = []
        while 0 <= (space := buffer.find(b" ", at)) <= len(buffer) - 1 - 4 * width:
            keys.append(buffer[at:space].lstrip(b"\n").decode(errors="replace"))
            at = space + 1 + 4 * width
            vectors.append(buffer[space + 1 : at])
        if vectors:
            yield np.frombuffer(b"".join(vectors), "<f4").reshape(-1, width)
        del buffer[:at]
        at = 0
        if limit and len(keys) >= limit:
            return
    if buffer.strip():
        raise source.error("it stops inside a vector, or its header is wrong; copy it again")


def write_word2vec(sink: Sink, table: Table, header: bool = True, binary: bool = False) -> None:
    table = without_unmeasured(table)
    values = table.dense(np.float32)
    names = [re.sub("[ \t\r\n]", "_", name) or "_" for name in table.rows]
    if changed := [old for old, new in zip(table.rows, names, strict=True) if old != new]:
        note(f"this format has no spaces in keys, so _ stands for them in: {some(changed)}")
    if header:
        sink.write(b"%d %d\n" % values.shape)
    for start, stop in even_parts(len(values), 2**17 // values.shape[1]):
        block = values[start:stop]
        rows = (
            map(np.ndarray.tobytes, block.astype("<f4"))
            if binary
            else map(str.encode, number_rows(block, " "))
        )
        lines = map(b" ".join, zip(map(str.encode, names[start:stop]), rows, strict=True))
        sink.write(b"\n".join([*lines, b""]))
