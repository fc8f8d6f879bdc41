"""Vertical files: a token a line, its annotations after tabs, and tags on lines of their own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Head, running_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.documents.tagged import tagged_parts
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import Source
from semtools.kernels import inline, kernel

_DOCUMENT_TAG = re.compile(r"(?im)^<(doc|text|document|article|file)(?: .*)?>[ \t]*$")
_COLUMN_NAMES = re.compile(r"#vrt positional-attributes: (.*?) *-->")
_ENTITIES = {b"&lt;": b"<", b"&gt;": b">", b"&quot;": b'"', b"&apos;": b"'", b"&amp;": b"&"}
_TAB, _LINE_FEED, _SPACE, _OPEN, _CLOSE, _SLASH, _AT, _UNDERSCORE = b"\t\n <>/@_"
_G, _H, _P, _S = b"ghps"
_GLUE_LENGTH, _SHORT_END_LENGTH, _HEAD_END_LENGTH = map(len, ("<g />", "</p>", "</head>"))
_STOPS = tuple(b".!?")
# What ends a line of the running text.
_SENTENCE_TAG, _PARAGRAPH_TAG, _BLANK_LINE, _FULL_STOP = range(4)


class _Rules(NamedTuple):
    column: int
    ending: int
    # How a document's tag starts; empty if there is none.
    document_tag: Array
    pretokenized: int


def read_vertical(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """Without tags for its texts, each sentence is a document."""
    tag = found[1] if (found := _DOCUMENT_TAG.search(source.opening)) else ""
    unit = reading.unit or (None if tag or reading.in_folder else "line")
    if "</p>" in source.opening and (unit == "paragraph" or "</s>" not in source.opening):
        ending = _PARAGRAPH_TAG
    elif "</s>" in source.opening:
        ending = _SENTENCE_TAG
    else:
        ending = _BLANK_LINE if "\n\n" in source.opening.strip() else _FULL_STOP
    start = np.frombuffer(f"<{tag}".encode() if tag else b"", np.uint8)
    rules = _Rules(
        _text_column(source, reading.fields.text), ending, start, int(reading.pretokenized)
    )

    def running(block: bytes) -> bytes:
        lines = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
        # A document's tag may gain a line feed before it.
        text = np.empty(2 * len(lines), np.uint8)
        return text[: _join_tokens(lines, rules, text)].tobytes()

    reading = replace(reading, fields=replace(reading.fields, text=None))
    parts = tagged_parts(source, origin, reading, tag, map(running, source.blocks()))
    return running_batches(map(_unescaped, parts), origin, unit)


def _unescaped(part: Head | bytes) -> Head | bytes:
    if isinstance(part, bytes) and b"&" in part:
        for entity, character in _ENTITIES.items():
            part = part.replace(entity, character)
    return part


def _text_column(source: Source, field: str | None) -> int:
    """The column, from 0, that has this name or number. Lemmas are told by their likeness."""
    name = column_name(field or "word")
    rows = [line.split("\t") for line in source.opening.split("\n")[:2000] if "\t" in line]
    width = max(map(len, rows), default=1)
    declared = _COLUMN_NAMES.search(source.opening)
    if declared and name in (names := list(map(column_name, declared[1].split()))):
        return names.index(name)
    if name in ("word", "form"):
        return 0
    if name.isdecimal() and len(name) < 4 and 0 < int(name) <= width:
        return int(name) - 1
    if name == "lemma" and width > 1:
        alike = [
            sum(at < len(row) and row[at][:2].lower() == row[0][:2].lower() for row in rows)
            for at in range(1, width)
        ]
        if 2 * max(alike) > len(rows):
            return 1 + alike.index(max(alike))
    raise source.error(f"it has no column '{field}'; give --text-field a number up to {width}")


@kernel
def _join_tokens(lines: Array, rules: _Rules, text: Array) -> int:
    """The size of `text`, once it holds a sentence a line and the tags that open documents."""
    size = start = 0
    while start < len(lines):
        first, last, end = _cell(lines, start, rules.column)
        while last > first and lines[last - 1] == _SPACE:
            last -= 1
        is_tag = last - first > 2 and lines[first] == _OPEN and lines[last - 1] == _CLOSE
        if is_tag and _opens_document(lines, first, last, rules.document_tag):
            text[size] = _LINE_FEED
            size = _copy(lines, first, last, text, size + 1, _SPACE, _LINE_FEED)
        elif is_tag and lines[first + 1] == _G and last - first <= _GLUE_LENGTH:
            # Glue: the tokens on its two sides were written without a space.
            size -= size > 0 and text[size - 1] == _SPACE and not rules.pretokenized
        elif is_tag or first == last:
            if _ends_line(lines, first, last, rules.ending):
                text[size] = _LINE_FEED
                size += 1
        else:
            is_stop = rules.ending == _FULL_STOP and last == first + 1 and lines[first] in _STOPS
            space = _UNDERSCORE if rules.pretokenized else _SPACE
            size = _copy(lines, first, last, text, size, space, _LINE_FEED if is_stop else _SPACE)
        start = end + 1
    return size


@inline
def _cell(lines: Array, start: int, column: int) -> tuple[int, int, int]:
    """Where a line's cell starts and stops, and where the line ends.

    The first cell stands in for a missing one, and for a tagger's `<unknown>`, `@card@` or `_`.
    """
    first = last = at = start
    place = 0
    while True:
        if lines[at] == _TAB or lines[at] == _LINE_FEED:
            is_blank = at == start or (at == start + 1 and lines[start] == _UNDERSCORE)
            is_unknown = is_blank or lines[start] == _OPEN or lines[start] == _AT
            if place == 0 or (place == column and not is_unknown):
                first, last = start, at
            if lines[at] == _LINE_FEED:
                return first, last, at
            start, place = at + 1, place + 1
        at += 1


@inline
def _opens_document(lines: Array, first: int, last: int, tag: Array) -> bool:
    if not 0 < len(tag) < last - first:
        return False
    for at in range(len(tag)):
        if lines[first + at] != tag[at]:
            return False
    return lines[first + len(tag)] == _SPACE or lines[first + len(tag)] == _CLOSE


@inline
def _ends_line(lines: Array, first: int, last: int, ending: int) -> bool:
    """For a tag or a blank line."""
    if first == last:
        return ending == _BLANK_LINE
    name = lines[first + 2] if lines[first + 1] == _SLASH else 0
    if last - first == _SHORT_END_LENGTH:
        return name == _P or (name == _S and ending != _PARAGRAPH_TAG)
    return name == _H and last - first == _HEAD_END_LENGTH


@inline
def _copy(lines: Array, first: int, last: int, text: Array, size: int, space: int, end: int) -> int:
    """The new size, after the bytes with `space` for each space, and then `end`."""
    for at in range(first, last):
        text[size] = space if lines[at] == _SPACE else lines[at]
        size += 1
    text[size] = end
    return size + 1
