"""A Word document's paragraphs, tables, text boxes and notes, with tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from functools import partial

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Head, running_batches
from semtools.formats.documents.markup import feed, xml_parser
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.sources import CHUNK_BYTES, Source

_MARKS = {"w:p": "\n", "w:br": "\r", "w:cr": "\r", "w:tab": " ", "w:noBreakHyphen": "-"}
# A second copy of a text box for old versions of Word, and text that was moved elsewhere.
_COPIES = ("mc:Fallback", "w:moveFrom")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def read_word(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def parts() -> Iterator[Head | bytes]:
        yield Head(origin.name)
        with source.parsed_as("Word document"), zipfile.ZipFile(source.seekable()) as package:
            names = package.namelist()
            # Word on the web numbers its main part.
            main = "word/document2.xml" if "word/document2.xml" in names else "word/document.xml"
            for name in (main, *(name for name in _NOTES if name in names)):
                with package.open(name) as part:
                    yield from _text(source, iter(partial(part.read, CHUNK_BYTES), b""))

    return running_batches(parts(), origin, reading.unit)


def _text(source: Source, chunks: Iterator[bytes]) -> Iterator[bytes]:
    parser, copies = xml_parser(source), 0
    parts: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal copies
        if tag in _COPIES:
            copies += 1
        elif tag == "w:t" and not copies:
            parser.CharacterDataHandler = parts.append
        elif tag in _MARKS and not copies:
            parts.append(_MARKS[tag])

    def end(tag: str) -> None:
        nonlocal copies
        if tag == "w:t":
            parser.CharacterDataHandler = None
        elif tag == "w:p" and not copies:
            parts.append("\n")
        elif tag in _COPIES:
            copies -= 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    for _ in feed(source, parser, chunks):
        yield "".join(parts).encode()
        parts.clear()
