"""Vertical files: a token a line, its annotations after tabs, and tags on lines of their own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Head, running_batches
from semtools.formats.documents.clitics import with_clitics_joined
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.documents.tagged import tagged_parts
from semtools.formats.shapes import is_tagged_tokens
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import Source
from semtools.kernels import inline, kernel

_DOCUMENT_TAG = re.compile(r"(?im)^<(doc|text|document|article|file)(?: .*)?>[ \t]*$")
# Failing those, such as <speech>: an element with attributes that opens before the first token.
_OUTER_TAG = re.compile(r"(?:<.*\n)*?<(?!(?:corpus|p|paragraph|s|sentence|head) )(\w+) .*[^/]>\n<")
_COLUMN_NAMES = re.compile(r"(?i)positional[- ]attributes: (.*?) *-->")
_DOCUMENT_START = re.compile(rb"(?m)^-DOCSTART-.*")
_ENTITIES = {b"&lt;": b"<", b"&gt;": b">", b"&quot;": b'"', b"&apos;": b"'", b"&amp;": b"&"}
_TAB, _LINE_FEED, _SPACE, _OPEN, _CLOSE, _G, _AT, _UNDERSCORE = b"\t\n <>g@_"
_GLUE_LENGTH = len("<g />")
_STOPS = tuple(b".!?")
# What ends a line of the running text.
_TAG, _BLANK_LINE, _FULL_STOP = range(3)


class _Rules(NamedTuple):
    column: int
    ending: int
    pretokenized: int
    # How these tags start; empty if there is none.
    document_tag: Array
    sentence_end: Array
    paragraph_end: Array
    heading_end: Array


def read_vertical(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """Without tags for its texts, each sentence is a document."""
    opening = source.opening
    tag = found[1] if (found := _DOCUMENT_TAG.search(opening) or _OUTER_TAG.match(opening)) else ""
    unit = reading.unit or (None if tag else "line")
    sentence = "</sentence" if "</sentence>" in opening else "</s"
    paragraph = "</paragraph" if "<paragraph" in opening else "</p"
    if f"{sentence}>" in opening or f"{paragraph}>" in opening:
        ending = _TAG
    else:
        ending = _BLANK_LINE if "\n\n" in opening.strip() else _FULL_STOP
    if unit == "paragraph" and f"{paragraph}>" in opening:
        sentence = ""
    starts = (f"<{tag}" if tag else "", sentence, paragraph, "</head")
    rules = _Rules(
        _text_column(source, reading.fields.text),
        ending,
        int(reading.pretokenized),
        *(np.frombuffer(start.encode(), np.uint8) for start in starts),
    )
    is_spaced, has_starts = _is_spaced(source), "-DOCSTART-" in opening

    def running(block: bytes) -> bytes:
        block = block.replace(b" ", b"\t") if is_spaced else block
        block = _DOCUMENT_START.sub(b"", block) if has_starts else block
        lines = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
        # A document's tag may gain a line feed before it.
        text = np.empty(2 * len(lines), np.uint8)
        return text[: _join_tokens(lines, rules, text)].tobytes()

    def as_written(part: Head | bytes) -> Head | bytes:
        if isinstance(part, Head):
            return part
        text = _unescaped(part)
        return text if rules.pretokenized or rules.column else with_clitics_joined(text, b" ")

    reading = replace(reading, fields=replace(reading.fields, text=None))
    parts = tagged_parts(source, origin, reading, tag, map(running, source.blocks()))
    return running_batches(map(as_written, parts), origin, unit)


def _is_spaced(source: Source) -> bool:
    """The files of the CoNLL shared tasks part their columns with spaces."""
    return "\t" not in source.opening and is_tagged_tokens(source)


def _unescaped(text: bytes) -> bytes:
    if b"&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    return text


def _text_column(source: Source, field: str | None) -> int:
    """The column, from 0, that has this name or number. Lemmas are told by their likeness."""
    name = column_name(field or "word")
    mark = " " if _is_spaced(source) else "\t"
    rows = [line.lower().split(mark) for line in source.opening.split("\n")[:2000] if mark in line]
    width = max(map(len, rows), default=1)
    declared = _COLUMN_NAMES.search(source.opening)
    if declared and name in (names := list(map(column_name, declared[1].split()))):
        return names.index(name)
    if name in ("word", "form"):
        return 0
    if name.isdecimal() and len(name) < 4 and 0 < int(name) <= width:
        return int(name) - 1
    alike = [
        at
        for at in range(1, width)
        if 2 * sum(at < len(row) and row[at][:2] == row[0][:2] for row in rows) > len(rows)
    ]
    if name == "lemma" and alike:
        # A column of normalised spellings is alike too, but seldom differs from the word.
        return max(alike, key=lambda at: 20 * sum(r[at:][:1] != r[:1] for r in rows) > len(rows))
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
        if is_tag and _is_tag(lines, first, last, rules.document_tag):
            text[size] = _LINE_FEED
            size = _copy(lines, first, last, text, size + 1, _SPACE, _LINE_FEED)
        elif is_tag and lines[first + 1] == _G and last - first <= _GLUE_LENGTH:
            # Glue: the tokens on its two sides were written without a space.
            size -= size > 0 and text[size - 1] == _SPACE and not rules.pretokenized
        elif is_tag or first == last:
            if _ends_line(lines, first, last, rules):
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
def _is_tag(lines: Array, first: int, last: int, tag: Array) -> bool:
    if not 0 < len(tag) < last - first:
        return False
    for at in range(len(tag)):
        if lines[first + at] != tag[at]:
            return False
    return lines[first + len(tag)] == _SPACE or lines[first + len(tag)] == _CLOSE


@inline
def _ends_line(lines: Array, first: int, last: int, rules: _Rules) -> bool:
    """For a tag or a blank line."""
    return (
        (first == last and rules.ending == _BLANK_LINE)
        or _is_tag(lines, first, last, rules.sentence_end)
        or _is_tag(lines, first, last, rules.paragraph_end)
        or _is_tag(lines, first, last, rules.heading_end)
    )


@inline
def _copy(lines: Array, first: int, last: int, text: Array, size: int, space: int, end: int) -> int:
    """The new size, after the bytes with `space` for each space, and then `end`."""
    for at in range(first, last):
        text[size] = space if lines[at] == _SPACE else lines[at]
        size += 1
    text[size] = end
    return size + 1
