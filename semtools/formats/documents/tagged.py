"""Corpora in lines with tags between them, which need not be XML: WikiExtractor's and vertical."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Head, record_keys, running_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import clean, column_name
from semtools.formats.streams.sources import Source

_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_DOCUMENT_TAG = re.compile(r"(?im)^<(doc|text|document|article|file)(?:\s.*)?>[ \t]*$")
_COLUMN_NAMES = re.compile(r"#vrt positional-attributes: (.*?) *-->")
_BREAKS = {"line": rb"s|p|head", "paragraph": rb"p|head"}
_TAG_LINE = re.compile(rb"\n<[/!?]?[\w-].*> *(?=\n)")
_GLUE = re.compile(rb"\n<g ?/> *\n")
_ENTITIES = {b"&lt;": b"<", b"&gt;": b">", b"&quot;": b'"', b"&apos;": b"'", b"&amp;": b"&"}


def read_wikiextractor(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """An article is a document. Its first line is its title, and the others are paragraphs."""
    blocks = (block.replace(b"</doc>", b"") for block in source.blocks())
    parts = _parts(source, origin, reading, "doc", blocks, lambda text: text)
    return running_batches(parts, origin, reading.unit)


def read_vertical(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """A token a line, with its annotations after tabs. Without tags for texts, sentences."""
    tag = _DOCUMENT_TAG.search(source.opening)
    unit = reading.unit or (None if tag or reading.in_folder else "line")
    has_paragraphs = unit == "paragraph" and "</p>" in source.opening
    ends = rb"\n</(?:%s)> *(?=\n)" % _BREAKS["paragraph" if has_paragraphs else "line"]
    if "</s>" not in source.opening and "</p>" not in source.opening:
        # A blank line ends a sentence, and TreeTagger marks not even that.
        is_spaced = "\n\n" in source.opening.strip()
        ends += rb"|\n(?=\n)" if is_spaced else rb"|(?<=\n[.!?])(?=\n)"
    breaks = re.compile(ends)
    column = _text_column(source, reading.fields.text)
    # Where the tagger had no lemma, and in a tag, this finds the line's first cell.
    cell = re.compile(
        rb"\n(?:(?:[^\t\n]*\t){%d}(?!<unknown>|@card@|_\s))?([^\t\n]*)" % column
        if column
        else rb"\n([^\t\n]*)"
    )

    def running(lines: bytes) -> bytes:
        text = b"\n" + b"\n".join(cell.findall(b"\n" + lines.removesuffix(b"\n"))) + b"\n"
        # Until the tags are out, a tab stands for the end of a sentence.
        text = breaks.sub(b"\n\t", text)
        if not reading.pretokenized:
            text = _GLUE.sub(b"", text)
        text = _TAG_LINE.sub(b"", text)
        if reading.pretokenized:
            text = re.sub(rb" +\n", b"\n", text).replace(b" ", b"_")
        for entity, character in _ENTITIES.items() if b"&" in text else ():
            text = text.replace(entity, character)
        return text[1:].replace(b"\n", b" ").replace(b"\t ", b"\n")

    reading = replace(reading, fields=replace(reading.fields, text=None))
    parts = _parts(source, origin, reading, tag[1] if tag else "", source.blocks(), running)
    return running_batches(parts, origin, unit)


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


def _parts(
    source: Source,
    origin: Origin,
    reading: ReadOptions,
    tag: str,
    blocks: Iterable[bytes],
    running: Callable[[bytes], bytes],
) -> Iterator[Head | bytes]:
    """A head for each line that opens the tag, and the running text of the lines between."""
    if not tag:
        yield Head(origin.name)
        yield from map(running, blocks)
        return
    opening_tag = re.compile(rb"\n<%s((?: [^\n]*)?)>[ \t]*(?=\n)" % tag.encode())
    sample = list(map(_attributes, opening_tag.findall(b"\n" + source.opening.encode())))
    keys = record_keys(source, origin, reading, [{**own, "text": ""} for own in sample or [{}]])
    number = 0
    for block in blocks:
        before, *rest = opening_tag.split(b"\n" + block)
        text = running(before[1:]) if before[1:] else b""
        if not number and text.strip():
            number += 1
            yield Head(f"{origin.prefix}1")
        if number:
            yield text
        for attributes, lines in zip(map(_attributes, rest[::2]), rest[1::2], strict=True):
            number += 1
            name, label, group = (attributes.get(key, "") for key in keys[:3])
            yield Head(name or f"{origin.prefix}{number}", label, group)
            yield running(lines[1:])


def _attributes(text: bytes) -> dict[str, str]:
    return {
        name.removeprefix("xml:"): clean(html.unescape("".join(values)))
        for name, *values in _ATTRIBUTE.findall(text.decode())
    }
