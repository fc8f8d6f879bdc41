"""Dividing a file that holds a document a line, so that several machines can read it."""

import codecs
import os
from collections.abc import Iterator
from itertools import pairwise

from semtools.errors import SemError
from semtools.formats.detection import is_plain
from semtools.formats.documents.books import wrapping_of
from semtools.formats.documents.folders import DocumentFile
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import CHUNK_BYTES, Source, count_lines

# Empty lines, as long as a byte-order mark, so that nothing is taken for the start of a file.
_LEAD = b"\n" * 3


def line_spans(file: DocumentFile, reading: ReadOptions, size: int) -> list[tuple[int, int]]:
    """Ranges of whole lines, of about `size` bytes or fewer; none if the file cannot be divided."""
    total, edges = os.path.getsize(file.path), [0]
    if total <= size or not _has_a_document_a_line(file, reading):
        return []
    count = -(-total // size)
    with open(file.path, "rb") as raw:
        for number in range(1, count):
            raw.seek(max(total * number // count, edges[-1]))
            while (rest := raw.readline(CHUNK_BYTES)) and not rest.endswith(b"\n"):
                pass
            edges.append(raw.tell())
    return list(pairwise(sorted({*edges, total})))


def _has_a_document_a_line(file: DocumentFile, reading: ReadOptions) -> bool:
    with Source(file.path, reading.encoding) as source, open(file.path, "rb") as raw:
        # Neither compressed nor in an encoding, such as UTF-16, whose line feed is not one byte.
        is_raw = raw.read(len(source.head)) == source.head and b"\0" not in source.head
        is_prose = file.in_folder or wrapping_of(source.opening)
        return (
            is_raw
            and is_plain(source, reading)
            and (reading.unit == "line" or not (reading.unit or is_prose))
            # A Project Gutenberg book is read from its START line to its END line.
            and b"gutenberg" not in source.head[:1000].lower()
        )


class FilePart(Source):
    """Gives only a range of a file's lines. Its head, and so its format, are the whole file's."""

    def __init__(self, path: str, encoding: str, span: tuple[int, int]) -> None:
        super().__init__(path, encoding)
        self._start, self._stop = span
        # Even a head that holds the whole file is not what this part gives.
        self.is_short = False

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        if self._start:
            yield (codecs.BOM_UTF8 if self.head.startswith(codecs.BOM_UTF8) else b"") + _LEAD
        yield from self._between(self._start, self._stop, size)

    def error(self, problem: str, line: int | None = None) -> SemError:
        if line and self._start:
            line += sum(map(count_lines, self._between(0, self._start, CHUNK_BYTES)))
            line -= len(_LEAD)
        return super().error(problem, line)

    def _between(self, start: int, stop: int, size: int) -> Iterator[bytes]:
        self._file.seek(start)
        self._piped = start
        while chunk := self._read(min(size, stop - self._piped)):
            yield chunk
