"""Documents in plain text, by the line, paragraph or file, in batches of bounded size."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from semtools.corpus import Documents, TextBatch
from semtools.formats.streams.sources import count_lines

_WORD_END = re.compile(r"(?s).*[^\W_](?=[ \t\r])")
_BLANK_LINES = re.compile(rb"\n(?:[ \t]*\n)+")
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


def plain_batches(chunks: Iterable[bytes], origin: Origin, unit: str) -> Iterator[TextBatch]:
    number = 1
    for text in cut_after_words(_UNITS[unit](_without_last_newlines(chunks))):
        finished = count_lines(text)
        count = finished + (not text.endswith(b"\n"))
        if unit == "file":
            ids, group = [origin.name], ""
        else:
            ids, group = list(map(str, range(number, number + count))), origin.group
            ids = [origin.prefix + name for name in ids] if origin.prefix else ids
        yield TextBatch(text, Documents(ids, [origin.label] * count, [group] * count))
        number += finished


def _without_last_newlines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """No chunk ends in a run of blank lines, and those that end the file are left out."""
    blank = b""
    for chunk in chunks:
        if content := chunk.rstrip():
            yield blank + content
            blank = b""
        blank += chunk[len(content) :]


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
            tail = chunk[-_LOOK_BACK:].decode(errors="ignore")
            if word := _WORD_END.match(tail):
                cut = len(chunk) - len(tail[word.end() :].encode())
        if cut:
            yield b"".join([*held, memoryview(chunk)[:cut]])
            held = []
        if cut < len(chunk):
            held.append(chunk[cut:])
    if held:
        yield b"".join(held)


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
