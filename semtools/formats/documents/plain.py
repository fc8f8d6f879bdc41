"""Documents in plain text, by the line, paragraph or file, in batches of bounded size."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from semtools.corpus import Documents, TextBatch
from semtools.formats.documents.books import (
    without_boilerplate,
    without_line_end_hyphens,
    wrapping_of,
)
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import Source, count_lines
from semtools.runtime.progress import note
from semtools.text.markup import LONGEST_TAG

_WORD_END = re.compile(r"(?s).*[^\W_](?=[ \t\r])")
_ANY_WORD_END = re.compile(r"(?s).*[^\W_](?=[^\w'’.\u0300-\u036f])")
_OPEN_TAG = re.compile(rf"<[/!a-zA-Z][^<>]{{0,{LONGEST_TAG}}}\Z")
_BLANK_LINES = re.compile(rb"\n(?:[ \t\f]*\n)+")
_LOOK_BACK = 4096
_LARGE = 1 << 19


class Origin(NamedTuple):
    """Where a file's documents come from."""

    # What a whole file is called, and what goes before the number of a line or row.
    name: str
    prefix: str
    label: str = ""
    # The group of documents that are parts of the file.
    group: str = ""


def read_plain(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """A document is a line; but a folder's file, and a paragraph of wrapped prose."""
    unit, chunks = reading.unit, source.text(reading.chunk_bytes)
    if unit in (None, "paragraph") and (wrapping := wrapping_of(source.opening)):
        if unit is None:
            note("reading wrapped prose by paragraphs; --unit line makes each line a document")
        chunks, unit = wrapping.with_blank_lines(chunks), "paragraph"
    if unit not in (None, "line"):
        chunks = without_line_end_hyphens(chunks)
    return plain_batches(chunks, origin, unit or "line")


def plain_batches(chunks: Iterable[bytes], origin: Origin, unit: str) -> Iterator[TextBatch]:
    number = 1
    chunks = _without_last_newlines(without_boilerplate(chunks), counts_lines=unit == "line")
    for text in cut_after_words(_UNITS[unit](chunks)):
        finished = count_lines(text)
        count = finished + (not text.endswith(b"\n"))
        if unit == "file":
            ids, group = [origin.name], ""
        else:
            ids, group = list(map(str, range(number, number + count))), origin.group
            ids = [origin.prefix + name for name in ids] if origin.prefix else ids
        yield TextBatch(text, Documents(ids, [origin.label] * count, [group] * count))
        number += finished


def _without_last_newlines(chunks: Iterable[bytes], counts_lines: bool) -> Iterator[bytes]:
    """No chunk ends in a run of blank lines, and those that end the file are left out.

    Of a long run of white space only the number of its lines is held.
    """
    blank, more_lines = b"", 0
    for chunk in chunks:
        if content := chunk.rstrip():
            for done in range(0, more_lines if counts_lines else 0, _LARGE):
                yield b"\n" * min(more_lines - done, _LARGE)
            yield blank + content
            blank, more_lines = b"", 0
        blank += chunk[len(content) :]
        if len(blank) > _LARGE:
            lines = count_lines(blank)
            blank, more_lines = b"\n" * min(lines, 2) + b" ", more_lines + max(lines - 2, 0)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    chunk = b""
    for chunk in chunks:
        yield chunk
    if chunk:
        yield b"\n"


def _paragraphs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    def marked() -> Iterator[bytes]:
        for number, chunk in enumerate(chunks):
            parts = _BLANK_LINES.split(chunk if number else chunk.lstrip())
            yield b"\n".join(part.replace(b"\n", b"\r") for part in parts)

    return _lines(marked())


def _whole(chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk.replace(b"\n", b"\r")
    yield b"\n"


_UNITS = {"line": _lines, "paragraph": _paragraphs, "file": _whole}


def cut_after_words(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text in pieces that end with a document or, in a long one, with a word."""
    held: list[bytes] = []
    for chunk in chunks:
        cut = chunk.rfind(b"\n") + 1
        if not cut and (len(chunk) >= _LARGE or len(held) > 1):
            cut = _word_end(chunk, _WORD_END)
        if not cut and sum(map(len, held)) >= _LARGE:
            # There is no white space to wait for, and memory must stay bounded.
            cut = _word_end(chunk, _ANY_WORD_END) or len(chunk)
        if cut:
            yield b"".join([*held, memoryview(chunk)[:cut]])
            held = []
        if cut < len(chunk):
            held.append(chunk[cut:])
    if held:
        yield b"".join(held)


def _word_end(chunk: bytes, pattern: re.Pattern[str]) -> int:
    """The end of a word late in the chunk and outside any tag; 0 if there is none."""
    tail = chunk[-_LOOK_BACK:].decode(errors="ignore")
    word = pattern.match(tail)
    while word and (tag := _OPEN_TAG.search(tail, 0, word.end())):
        word = pattern.match(tail, 0, tag.start())
    return len(chunk) - len(tail[word.end() :].encode()) if word else 0


def merge_small(batches: Iterable[TextBatch], size: int = _LARGE) -> Iterator[TextBatch]:
    """Fewer, larger batches, since each costs every stage a little."""
    texts: list[bytes] = []
    documents, held = Documents([], [], []), 0
    for batch in batches:
        resumes = bool(texts) and not texts[-1].endswith(b"\n")
        documents.extend(batch.documents[1:] if resumes else batch.documents)
        texts.append(batch.text)
        held += len(batch.text)
        if held >= size:
            yield TextBatch(b"".join(texts), documents)
            texts, documents, held = [], Documents([], [], []), 0
    if texts:
        yield TextBatch(b"".join(texts), documents)
