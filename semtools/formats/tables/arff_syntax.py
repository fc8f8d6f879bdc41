"""The attributes and rows of Weka's ARFF, for tables and for documents.

No kept library reads all that Weka does: scipy's has no sparse rows or strings, and liac-arff no
weights, dates or comments after an attribute.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.formats.streams.sources import Source, count_lines
from semtools.kernels import inline, kernel
from semtools.runtime.progress import note
from semtools.runtime.threads import parallel_map

MISSING = "?"
NAME_COMMENT = "% name "
_TOKEN = re.compile(r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|%.*|[{}]|[^\s,{}%]+""")
_DATA = re.compile(rb"(?im)^[ \t]*@data\b.*\n?")
_TYPES = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    **dict.fromkeys(("string", "date"), "text"),
    "{": "nominal",
}
_LINE_FEED, _SPACE, _COMMA, _PERCENT, _OPEN, _CLOSE, _ZERO = b"\n ,%{}0"
_APOSTROPHE, _QUOTE, _BACKSLASH = b"'\"\\"
_DENSE, _SPARSE, _WEIGHT = range(3)


class Attribute(NamedTuple):
    name: str
    type: str
    # A nominal attribute's values, each with its place in the declaration.
    values: dict[str, int]


class Values(NamedTuple):
    """The values of some lines as they are written, end to end, and the attribute of each."""

    text: Array
    offsets: Array
    attributes: Array


class _Lines(NamedTuple):
    """For each line: 1 + where its comment starts, or 0; its number of values, and its form."""

    comments: Array
    lengths: Array
    is_row: Array
    is_sparse: Array
    has_weight: Array


class Rows(NamedTuple):
    values: Values
    # For each row: its number of values, its line, and the name that a comment of ours gave it.
    lengths: Array
    lines: Array
    names: list[str]
    is_sparse: bool

    def tokens(self, places: Array) -> list[str]:
        text, offsets = self.values.text.tobytes(), self.values.offsets
        spans = zip(offsets[places].tolist(), offsets[places + 1].tolist(), strict=True)
        return [text[start:stop].decode() for start, stop in spans]


def unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    return "\\".join(
        part.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace("\\", "")
        for part in token[1:-1].split("\\\\")
    )


def class_place(attributes: list[Attribute]) -> int | None:
    """The last nominal attribute, as Weka has it, unless a filter has moved one called class."""
    nominal = [at for at, attribute in enumerate(attributes) if attribute.values]
    named = [at for at in nominal if attributes[at].name.lower().strip("@_") == "class"]
    return max(named or nominal, default=None)


def mismatch(source: Source, line: int) -> SemError:
    return source.error("this row does not match the attributes; mend it", int(line))


def open_arff(source: Source) -> tuple[list[Attribute], Iterator[Rows]]:
    header, blocks = bytearray(), source.blocks()
    for block in blocks:
        if found := _DATA.search(block):
            break
        header += block
    else:
        raise source.error("it has no @data section, so it seems cut off; make it again")
    header += block[: found.end()]
    attributes = list(_attributes(source, header.decode()))
    body = _numbered(chain([block[found.end() :]], blocks), header.count(b"\n") + 1)
    return attributes, parallel_map(lambda lines: _rows(source, *lines, len(attributes)), body)


def _attributes(source: Source, header: str) -> Iterator[Attribute]:
    for line, text in enumerate(header.split("\n"), 1):
        keyword, name, word, *rest = [*_TOKEN.findall(text), "", "", ""]
        if keyword.lower() != "@attribute":
            continue
        kind = _TYPES.get(word.lower())
        values = rest[: rest.index("}")] if kind == "nominal" and "}" in rest else []
        if not kind or (kind == "nominal" and not values):
            raise source.error(
                f"the attribute {name} is {'a list of no values' if kind else word or 'untyped'}; "
                "only numeric, nominal, string and date attributes are read",
                line,
            )
        places = {value: at for at, value in enumerate(dict.fromkeys(map(unquoted, values)))}
        yield Attribute(unquoted(name), kind, places)


def _numbered(blocks: Iterator[bytes], line: int) -> Iterator[tuple[bytes, int]]:
    """Whole lines, with the number of the first. A last comment goes with the row that it names."""
    held = b""
    for block in blocks:
        block = held + block + b"\n" * (not block.endswith(b"\n") and bool(block))
        last = block.rfind(b"\n", 0, -1) + 1
        cut = last if block.startswith(b"%", last) else len(block)
        block, held = block[:cut], block[cut:]
        yield block, line
        line += count_lines(block)


def _rows(source: Source, block: bytes, first_line: int, width: int) -> Rows:
    size, count = len(block), count_lines(block)
    values = Values(np.empty(size, np.uint8), *np.empty((2, size + 1), np.int32))
    lines = _Lines(*np.zeros((5, count), np.int32))
    if (sound := _split(np.frombuffer(block, np.uint8), width, values, lines)) < count:
        raise mismatch(source, first_line + sound)
    if lines.has_weight.any():
        note(f"{source.name}: its rows have weights, which are left out")
    rows, total = np.flatnonzero(lines.is_row), lines.lengths.sum()
    names, mark = [""] * len(rows), f"{NAME_COMMENT}'".encode()
    above = np.where(np.diff(rows, prepend=-1) > 1, lines.comments[rows - 1], 0)
    for row in np.flatnonzero(above).tolist():
        if block.startswith(mark, start := above[row] - 1):
            comment = block[start + len(NAME_COMMENT) : block.index(b"\n", start)]
            names[row] = unquoted(comment.decode().rstrip())
    text, offsets, attributes = values
    values = Values(text[: offsets[total]], offsets[: total + 1], attributes[:total])
    return Rows(values, lines.lengths[rows], first_line + rows, names, bool(lines.is_sparse.any()))


@inline
def _end_of_token(text: Array, at: int) -> int:
    """-1 if it opens a quote that the line does not close."""
    first = text[at]
    if first == _APOSTROPHE or first == _QUOTE:  # noqa: SIM109
        at += 1
        while text[at] != first:
            at += text[at] == _BACKSLASH
            if text[at] == _LINE_FEED:
                return -1
            at += 1
        return at + 1
    while True:
        byte = text[np.uint64(at)]
        if byte <= _SPACE or byte in (_COMMA, _PERCENT, _OPEN, _CLOSE):
            return at
        at += 1


@kernel
def _split(text: Array, width: int, values: Values, lines: _Lines) -> int:
    """The number of lines before the first that is neither a row of this width nor empty."""
    at = count = size = 0
    values.offsets[0] = 0
    for line in range(len(lines.lengths)):
        first, form, index = count, _DENSE, -1
        while text[at] != _LINE_FEED:
            byte, stop = text[at], at + 1
            if byte == _PERCENT:
                lines.comments[line] = at + 1
                while text[stop] != _LINE_FEED:
                    stop += 1
            elif byte == _OPEN:
                form = _WEIGHT if lines.is_row[line] else _SPARSE
                lines.has_weight[line] |= form == _WEIGHT
                lines.is_sparse[line] |= form == _SPARSE
                lines.is_row[line] = 1
            elif byte == _CLOSE:
                if form == _DENSE or index >= 0:
                    return line
                form = _DENSE
            elif byte > _SPACE and byte != _COMMA:
                stop, lines.is_row[line] = _end_of_token(text, at), 1
                if stop < 0 or (form == _DENSE and lines.is_sparse[line]):
                    return line
                if form == _SPARSE and index < 0:
                    index = 0
                    for digit in text[at:stop]:
                        index = 10 * index + int(digit) - _ZERO
                        if not _ZERO <= digit < _ZERO + 10 or index >= width:
                            return line
                elif form != _WEIGHT:
                    for step in range(np.uint64(stop - at)):
                        values.text[np.uint64(size) + step] = text[np.uint64(at) + step]
                    values.attributes[count] = index if form == _SPARSE else count - first
                    size, count, index = size + stop - at, count + 1, -1
                    values.offsets[count] = size
            at = stop
        is_dense_row = lines.is_row[line] and not lines.is_sparse[line]
        if form != _DENSE or (is_dense_row and count - first != width):
            return line
        lines.lengths[line], at = count - first, at + 1
    return len(lines.lengths)
