"""Opening what a command reads: files and pipes, compressed or not, as bytes or as text."""

import codecs
import io
import math
import mmap
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import chain
from typing import IO, Any

import numpy as np
import webencodings

from semtools.errors import SemError, UsageError
from semtools.formats.streams.claims import check_input, claim_standard_input
from semtools.formats.streams.header import FAILURE_MARK, declared_kind
from semtools.runtime.pipes import is_flagged
from semtools.runtime.spilling import MemoryBudget

STANDARD_INPUT = "-"
# The library reads a data frame from a temporary file of this name.
DATA_FRAME = "the data frame"
CHUNK_BYTES = 1 << 20
_PEEK_BYTES = 1 << 12
_HEAD_BYTES = 1 << 16
_LONGEST_HEAD = 1 << 26
# The groups are xopen's names for the formats. pzstd begins with a frame that is to be skipped.
_COMPRESSED = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh\d(?:1AY&SY|\x17rE8))|(?P<xz>\xfd7zXZ\x00)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$")


def suffix_of(path: str) -> str:
    """The extension that tells the format: `.tsv` for `a.TSV.gz`."""
    return os.path.splitext(_COMPRESSED_SUFFIX.sub("", path.lower()))[1]


def printable(path: str) -> str:
    """A file name as text, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


@cache
def find_encoding(name: str) -> Any:
    """The encoding that the web or Python knows by this name, or None."""
    if found := webencodings.lookup(name):
        return found
    try:
        # Python also has codecs that are not for text, such as hex.
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    return webencodings.Encoding(name, codecs.lookup(name))


class Source:
    """An input that can be read once. `head` holds its first bytes, to tell its format by."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        """`encoding` is given for documents; everything else is UTF-8, or starts with a BOM."""
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else printable(path)
        self.suffix = suffix_of(path)
        self.encoding = encoding
        if path == STANDARD_INPUT:
            claim_standard_input()
            if os.isatty(0):
                raise UsageError("no input; name a file or pipe one in (--help has examples)")
        self._file = _open(path)
        self._stream: IO[bytes] = self._file
        if compressed := _COMPRESSED.match(self._file.peek(10)):
            from xopen import xopen

            kind: Any = compressed.lastgroup
            self._stream = xopen(self._file, "rb", threads=0, format=kind)
        status = os.fstat(self._file.fileno())
        is_sized = stat.S_ISREG(status.st_mode) and self._stream is self._file
        # The files of /proc claim to be empty.
        self._size = status.st_size if is_sized and status.st_size else math.inf
        self._piped, self._tail = 0, b""
        # What a table that is read from it may take.
        self.budget = MemoryBudget()
        self._converted: Iterator[bytes] | None = None
        # What is certain of a spreadsheet, Parquet file or data frame once it is read as CSV.
        self.is_sheet = self.has_header = path.endswith(f"/{DATA_FRAME}.csv")
        self.name = DATA_FRAME if self.is_sheet else self.name
        # A workbook's cells, for readers that would only split the CSV into them again.
        self.sheet_rows: Callable[[], Iterator[list[str]]] | None = None
        self.head = self._read(_HEAD_BYTES)
        # Whether the head is all there is.
        self.is_short = len(self.head) < _HEAD_BYTES
        if not self.head and is_flagged(self._file.fileno()):
            raise self.error(
                "it is empty, since the command that should write it failed; mend that"
            )
        check_input(self.name, status, is_archive=self.head.startswith(b"PK\3\4"))

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        if self.path != STANDARD_INPUT:
            self._file.close()

    def error(self, problem: str, line: int | None = None) -> SemError:
        return SemError(f"{self.name}{f', line {line}' if line else ''}: {problem}")

    @cached_property
    def opening(self) -> str:
        """The head as text, however it decodes."""
        try:
            text, _ = webencodings.decode(self.head, find_encoding(self.encoding or "utf-8"))
        except UnicodeError:
            text = ""
        return self._newlines().decode(text, final=True) if "\r" in text else str(text)

    def use_encoding(self, name: str | None) -> None:
        self.encoding = name
        self.__dict__.pop("opening", None)

    def become_csv(self, chunks: Iterator[bytes], has_header: bool) -> None:
        """From now on give this UTF-8 text, which is made from `seekable()`."""
        self._converted, self.is_sheet, self.has_header = chunks, True, has_header
        self.head = self._read(_HEAD_BYTES)
        self.is_short = len(self.head) < _HEAD_BYTES
        self.use_encoding(None)

    def look_further(self) -> None:
        """Make the head hold a few whole lines, however wide a table is."""
        while not self.is_short and self.head.count(b"\n") < 4 and len(self.head) < _LONGEST_HEAD:
            more = self._read(len(self.head))
            self.head, self.is_short = self.head + more, len(more) < len(self.head)
            self.__dict__.pop("opening", None)

    def _newlines(self) -> io.IncrementalNewlineDecoder:
        """In a table as we wrote it, a carriage return can only be part of a name."""
        is_ours = b"[kind=" in self.head[:40] and declared_kind(self.head[:40].decode("latin-1"))
        is_verbatim = is_ours and re.search(rb"(?<!\r)\n", self.head)
        return io.IncrementalNewlineDecoder(None, translate=not is_verbatim)

    @property
    def bytes_read(self) -> int:
        return self._file.tell() if self._file.seekable() else self._piped

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        for start in range(0, len(self.head), size):
            yield self.head[start : start + size]
        while not self.is_short and (chunk := self._read(size)):
            yield chunk

    def whole(self) -> Any:
        """All the bytes as a buffer. A plain file is mapped, so only what is used is read."""
        if self._is_plain_file:
            return mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        return self.budget.gathered(self.chunks())

    def seekable(self) -> IO[bytes]:
        """All the bytes as a file, for formats whose index is at the end. A pipe is held whole."""
        if not self._is_plain_file:
            return io.BytesIO(self.whole())
        self._file.seek(0)
        return self._stream

    @property
    def _is_plain_file(self) -> bool:
        if self._stream is not self._file or self._converted or self.is_short:
            return False
        is_regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        return is_regular and self._file.tell() == len(self.head)

    @contextmanager
    def parsed_as(self, name: str) -> Iterator[None]:
        """Turn whatever a format's library raises into one message."""
        try:
            yield
        except (SemError, MemoryError):
            raise
        except BaseException as failure:
            # A panic in a library written in Rust is no Exception.
            if not isinstance(failure, Exception) and type(failure).__name__ != "PanicException":
                raise
            cause = " ".join(str(failure).split())[:100]
            raise self.error(f"not a whole {name} ({cause}); save or copy it again") from None

    def text(self, size: int = CHUNK_BYTES, errors: str = "strict") -> Iterator[bytes]:
        """The content as UTF-8, with every kind of line end as a line feed."""
        opening = self.opening
        if "\0" in opening and not self.is_sheet and opening.count("\0") > 2 + len(opening) // 50:
            raise self.error("this is binary data, or UTF-16 without a byte-order mark; give text")
        if self.is_short and 0 < len(opening) <= size and "\ufffd" not in opening:
            # A folder's small files are decoded once.
            yield opening.encode()
            return
        line, newlines = 1, self._newlines()
        try:
            pieces, _ = webencodings.iter_decode(
                self.chunks(size), find_encoding(self.encoding or "utf-8"), errors
            )
            for piece in chain(pieces, [None]):
                # Looking for a carriage return is ten times as quick as translating none.
                if piece is None or "\r" in piece or newlines.getstate()[1] & 1:
                    piece = newlines.decode(piece or "", final=piece is None)
                chunk = piece.encode()
                line += count_lines(chunk)
                yield chunk
        except UnicodeError as failure:
            way_out = "save it as UTF-8"
            if self.encoding:
                way_out = "name its encoding, such as --encoding cp1254 for Turkish Windows files"
            if isinstance(failure, UnicodeDecodeError):
                line += failure.object[: failure.start].count(b"\n")
            raise self.error(
                f"not valid {self.encoding or 'utf-8'} text; {way_out}", line
            ) from None

    def blocks(self, errors: str = "strict") -> Iterator[bytes]:
        """The text in pieces that end with a whole line; the last as the file ends."""
        held: list[bytes] = []
        for chunk in self.text(errors=errors):
            whole_lines, newline, rest = chunk.rpartition(b"\n")
            if newline:
                yield b"".join([*held, whole_lines, newline])
                held = []
            held.append(rest)
        if any(held):
            yield b"".join(held)

    def lines(self) -> Iterator[str]:
        """Lines without their ends."""
        for block in self.blocks():
            yield from block.decode().removesuffix("\n").split("\n")

    def _read(self, size: int) -> bytes:
        if self._converted:
            converted = b""
            while len(converted) < size and (more := next(self._converted, b"")):
                converted += more
            return converted
        try:
            chunk = self._stream.read(size)
        except Exception as failure:
            # Each decompressor has exceptions of its own.
            if self._stream is self._file:
                raise
            raise self.error(f"the compressed data is damaged or cut off ({failure})") from None
        self._piped += len(chunk)
        if self._piped > self._size:
            raise self.error("it is still being written; wait, or send that output elsewhere")
        # The mark may straddle two chunks, and a filter such as sort may have moved it.
        seam = self._tail + chunk[: len(FAILURE_MARK)]
        if FAILURE_MARK in seam or (FAILURE_MARK[:1] in chunk and FAILURE_MARK in chunk):
            raise self.error("it is cut off, since the command that wrote it failed; mend that one")
        self._tail = chunk[-len(FAILURE_MARK) :]
        return chunk


def count_lines(text: bytes) -> int:
    """numpy is several times faster than `bytes.count`, once it has started."""
    if len(text) < 10_000:
        return text.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def has_piped_input(wait: bool) -> bool:
    """Whether standard input is a pipe or a file; with `wait`, one that was meant to hold data."""
    mode = os.fstat(0).st_mode if sys.stdin else 0
    is_piped = stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode)
    return is_piped and (not wait or bool(_standard_input().peek(1)) or is_flagged(0))


def _open(path: str) -> Any:
    # Naming the buffer's size saves a system call, which tells in a folder of small files.
    return _standard_input() if path == STANDARD_INPUT else open(path, "rb", _PEEK_BYTES)


@cache
def _standard_input() -> io.BufferedReader:
    return open(0, "rb", closefd=False)
