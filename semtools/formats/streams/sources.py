"""Opening what a command reads: files and pipes, compressed or not, as bytes or as text."""

import io
import mmap
import os
import re
import stat
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain
from typing import IO, Any

import numpy as np
import webencodings

from semtools.errors import SemError, UsageError
from semtools.formats.streams.header import declared_kind

STANDARD_INPUT = "-"
CHUNK_BYTES = 1 << 20
_PEEK_BYTES = 1 << 12
_HEAD_BYTES = 1 << 16
_LONGEST_HEAD = 1 << 26
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d(1AY&SY|\x17rE8)|\xfd7zXZ\x00|\x28\xb5\x2f\xfd")
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$")


def suffix_of(path: str) -> str:
    """The extension that tells the format: `.tsv` for `a.TSV.gz`."""
    return os.path.splitext(_COMPRESSED_SUFFIX.sub("", path.lower()))[1]


def printable(path: str) -> str:
    """A file name as text, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


class Source:
    """An input that can be read once. `head` holds its first bytes, to tell its format by."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        """`encoding` is given for documents; everything else is UTF-8, or starts with a BOM."""
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else printable(path)
        self.suffix = suffix_of(path)
        self.encoding = encoding
        if path == STANDARD_INPUT and os.isatty(0):
            raise UsageError("no input; name a file or pipe one in (--help has examples)")
        self._file = _open(path)
        self._stream: IO[bytes] = self._file
        if _COMPRESSED.match(self._file.peek(10)):
            from xopen import xopen

            self._stream = xopen(self._file, "rb", threads=0)
        self._piped = 0
        self.head = self._read(_HEAD_BYTES)
        # Whether the head is all there is.
        self.is_short = len(self.head) < _HEAD_BYTES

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
        text, _ = webencodings.decode(self.head, self.encoding or "utf-8")
        return str(text if self._is_verbatim else text.replace("\r\n", "\n").replace("\r", "\n"))

    def forget_encoding(self) -> None:
        self.encoding = None
        self.__dict__.pop("opening", None)

    def look_further(self) -> None:
        """Make the head hold a few whole lines, however wide a table is."""
        while not self.is_short and self.head.count(b"\n") < 4 and len(self.head) < _LONGEST_HEAD:
            more = self._read(len(self.head))
            self.head, self.is_short = self.head + more, len(more) < len(self.head)
            self.__dict__.pop("opening", None)

    @property
    def _is_verbatim(self) -> bool:
        """In a table as we wrote it, a carriage return can only be part of a name."""
        is_ours = b"[kind=" in self.head[:40] and declared_kind(self.head[:40].decode("latin-1"))
        return bool(is_ours and re.search(rb"(?<!\r)\n", self.head))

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
        descriptor = self._file.fileno()
        is_plain = self._stream is self._file and stat.S_ISREG(os.fstat(descriptor).st_mode)
        if is_plain and not self.is_short and self._file.tell() == len(self.head):
            return mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
        content = bytearray()
        for chunk in self.chunks():
            content += chunk
        return content

    def text(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        """The content as UTF-8, with every kind of line end as a line feed."""
        if self.opening.count("\0") > 2 + len(self.opening) // 50:
            raise self.error("this is binary data, or UTF-16 without a byte-order mark; give text")
        line = 1
        newlines = io.IncrementalNewlineDecoder(None, translate=not self._is_verbatim)
        try:
            pieces, _ = webencodings.iter_decode(
                self.chunks(size), self.encoding or "utf-8", "strict"
            )
            for piece in chain(pieces, [None]):
                chunk = newlines.decode(piece or "", final=piece is None).encode()
                line += count_lines(chunk)
                yield chunk
        except UnicodeDecodeError as failure:
            way_out = "save it as UTF-8"
            if self.encoding:
                way_out = "name its encoding, such as --encoding cp1254 for Turkish Windows files"
            line += failure.object[: failure.start].count(b"\n")
            raise self.error(
                f"not valid {self.encoding or 'utf-8'} text; {way_out}", line
            ) from None

    def blocks(self) -> Iterator[bytes]:
        """The text in pieces that end with a whole line; the last as the file ends."""
        held: list[bytes] = []
        for chunk in self.text():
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
        try:
            chunk = self._stream.read(size)
        except Exception as failure:
            # Each decompressor has exceptions of its own.
            if self._stream is self._file:
                raise
            raise self.error(f"the compressed data is damaged or cut off ({failure})") from None
        self._piped += len(chunk)
        return chunk


def count_lines(text: bytes) -> int:
    """numpy is several times faster than `bytes.count`, once it has started."""
    if len(text) < 10_000:
        return text.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def has_piped_input(wait: bool) -> bool:
    """Whether standard input is a pipe or a file; with `wait`, one that turns out not empty."""
    mode = os.fstat(0).st_mode if sys.stdin else 0
    is_piped = stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode)
    return is_piped and (not wait or bool(_standard_input().peek(1)))


def _open(path: str) -> Any:
    # Naming the buffer's size saves a system call, which tells in a folder of small files.
    return _standard_input() if path == STANDARD_INPUT else open(path, "rb", _PEEK_BYTES)


@cache
def _standard_input() -> io.BufferedReader:
    return open(0, "rb", closefd=False)
