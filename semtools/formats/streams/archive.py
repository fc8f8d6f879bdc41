"""The NPZ container: named arrays, aligned so that they can be mapped, and checked when read."""

import io
import json
import math
import struct
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from zlib_ng.zlib_ng import crc32, crc32_combine

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.runtime import process
from semtools.runtime.memory import release_pages, require_memory
from semtools.runtime.pipes import WIDE_PIPE_BYTES
from semtools.runtime.spilling import SpillArray
from semtools.runtime.threads import even_parts, in_parts

R = TypeVar("R")

# Version 2 records the token rules, which a reader of version 1 would pass over.
FORMAT_VERSION = 2
_ALIGNMENT = 64
_WIDEST_NUMBER = 8
_LOCAL_HEADER = 30
_ZIP64_EXTRA = 20
_PADDING_ID = 0xD935
# Deflate cannot shrink data further than this.
_BEST_COMPRESSION = 1040
# The sizes and checksum that may follow a member.
_LONGEST_DESCRIPTOR = 24
# Arrays are checked a block at a time, so that memory stays flat and the top can be read alone.
BLOCK_BYTES = 1 << 23
_MOST_BYTES_KEPT = 1 << 28


def json_array(value: Any) -> Array:
    """Text as UTF-8 JSON bytes: numpy's string arrays are as wide as the longest word."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return np.frombuffer(text.encode(), np.uint8)


def block_checksums(array: Array | SpillArray) -> Array:
    """The CRC-32 of each block of the array's bytes, for `Archive.array_for_top`."""
    flat = array if isinstance(array, SpillArray) else array.reshape(-1)
    step = BLOCK_BYTES // array.dtype.itemsize
    blocks = (flat[start : start + step] for start in range(0, len(flat), step))
    return np.array([crc32(np.ascontiguousarray(block).data) for block in blocks], np.uint32)


def each_block(source: Source, flat: Array, work: Callable[[int, int], R]) -> list[R]:
    """The result of `work(start, stop)` for each block of an array from this source."""
    # Giving mapped pages back keeps memory flat, and costs whoever reads them next.
    is_frugal = source.budget.spill or flat.nbytes > _MOST_BYTES_KEPT

    def worked(start: int, stop: int) -> R:
        result = work(start, stop)
        if is_frugal:
            release_pages(flat)
        return result

    parts = even_parts(len(flat), BLOCK_BYTES // flat.itemsize) if len(flat) else []
    # Starting threads takes as long as checking a few blocks.
    return in_parts(worked, parts) if len(parts) > 4 else [worked(*part) for part in parts]


class _Forward:
    """A stream that cannot seek, so that a file, a pipe and `>>` all get the same bytes."""

    def __init__(self, sink: Sink) -> None:
        self.sink: Sink | None = sink
        self.position = 0

    def write(self, data: Any) -> int:
        size = memoryview(data).nbytes
        if self.sink:
            self.sink.write(data)
        self.position += size
        return size

    def flush(self) -> None:
        pass


def write_archive(
    sink: Sink, about: Mapping[str, Any], arrays: Mapping[str, Array | SpillArray]
) -> None:
    """`about` holds at least `kind` and `settings`."""
    if process.is_command:
        # The same checksum in a quarter of the time. A library must leave zipfile as it is.
        vars(zipfile)["crc32"] = crc32
    stream: Any = _Forward(sink)
    members = {"semtools": json_array({"version": FORMAT_VERSION, **about}), **arrays}
    with zipfile.ZipFile(stream, "w") as archive:
        try:
            for name, array in members.items():
                _write_member(archive, stream.position, f"{name}.npy", array)
        except BaseException:
            # Closing writes the index, which would make the cut-off archive look whole.
            stream.sink = None
            raise


def _write_member(
    archive: zipfile.ZipFile, position: int, name: str, array: Array | SpillArray
) -> None:
    info = zipfile.ZipInfo(name)
    padding = -(position + _LOCAL_HEADER + len(name) + _ZIP64_EXTRA + 4) % _ALIGNMENT
    info.extra = struct.pack("<HH", _PADDING_ID, padding) + bytes(padding)
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    with archive.open(info, "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, header)
        for piece in array.pieces() if isinstance(array, SpillArray) else [array]:
            raw = np.ascontiguousarray(piece).reshape(-1).view(np.uint8)
            # A pipe's reader takes one part while the checksum of the next is made.
            for start, stop in even_parts(len(raw), WIDE_PIPE_BYTES):
                member.write(raw[start:stop].data)


class _Seekable(io.RawIOBase):
    """A buffer as a file, without the copy that BytesIO makes."""

    def __init__(self, content: Any) -> None:
        self._content, self._at = memoryview(content), 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = max(0, offset + (0, self._at, len(self._content))[whence])
        return self._at

    def readinto(self, target: Any) -> int:
        piece = self._content[self._at : self._at + len(target)]
        target[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)


class Archive:
    """An open NPZ. No array is made before its header is checked against the bytes that exist."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._content = source.whole()
        self.size = len(self._content)
        with self.checked():
            self._zip = zipfile.ZipFile(_Seekable(self._content))
            self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]
            self._check_index()
            self.about: dict[str, Any] = dict(self.json("semtools")) if "semtools" in self else {}
            if self.about.get("version", 0) > FORMAT_VERSION:
                raise source.error("a newer semtools wrote this file; upgrade to read it")

    def __contains__(self, name: str) -> bool:
        return name in self.names

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Turn whatever goes wrong while reading members into one message."""
        try:
            yield
        except (MemoryError, SemError):
            raise
        except Exception as failure:
            problem = f"the NPZ is cut off or damaged ({failure}); make it again"
            raise self.source.error(problem) from None

    def _check_index(self) -> None:
        """The index has no checksum, and a member that it misnamed or lost would go unmissed."""
        members = sorted(self._zip.infolist(), key=lambda info: info.header_offset)
        for info in members:
            # Opening compares the name in the index with the one before the member.
            self._zip.open(info).close()
        starts = [info.header_offset for info in members] + [self._zip.start_dir]
        ends = [0] + [self._start(info) + info.compress_size for info in members]
        if any(start - end > _LONGEST_DESCRIPTOR for start, end in zip(starts, ends, strict=True)):
            raise ValueError("its index lacks a member")

    def json(self, name: str) -> Any:
        return json.loads(self.array(name).tobytes())

    def strings(self, name: str) -> list[str]:
        names = self.json(name)
        if not isinstance(names, list) or set(map(type, names)) - {str}:
            raise ValueError(f"{name} is not a list of names")
        return names

    def array(self, name: str) -> Array:
        """The member, once its checksum has been found right."""
        info = self._zip.getinfo(f"{name}.npy")
        content, start = self._member(info)
        raw, checksum = np.frombuffer(content, np.uint8, info.file_size, start), 0
        for crc, size in each_block(self.source, raw, lambda a, b: (crc32(raw[a:b].data), b - a)):
            checksum = crc32_combine(checksum, crc, size)
        if checksum != info.CRC:
            raise ValueError(f"the checksum of {name} is wrong")
        return self._parsed(name, content, start, info.file_size)

    def array_for_top(self, name: str, rows: int, checksums: Array) -> Array:
        """A matrix of which only the first `rows` are read, and checked by `block_checksums`."""
        info = self._zip.getinfo(f"{name}.npy")
        matrix = self._parsed(name, *self._member(info), info.file_size)
        blocks = math.ceil(matrix[:rows].nbytes / BLOCK_BYTES)
        found = block_checksums(matrix.reshape(-1)[: blocks * BLOCK_BYTES // matrix.itemsize])
        # Whoever saves other values with numpy leaves these checksums behind; the zip's is new.
        return matrix if np.array_equal(found, checksums[:blocks]) else self.array(name)

    def _parsed(self, name: str, content: Any, start: int, size: int) -> Array:
        header = io.BytesIO(content[start : start + min(size, 1 << 14)])
        is_first_version = np.lib.format.read_magic(header) == (1, 0)
        formats = np.lib.format
        read = formats.read_array_header_1_0 if is_first_version else formats.read_array_header_2_0
        shape, by_columns, dtype = read(header)
        if dtype.hasobject:
            raise self.source.error(f"{name} is a pickle, which is never loaded; save plain arrays")
        count = math.prod(shape)
        if min(shape, default=0) < 0 or header.tell() + count * dtype.itemsize != size:
            raise ValueError(f"the header of {name} does not match its size")
        flat = np.frombuffer(content, dtype, count, start + header.tell())
        array = flat.reshape(shape, order="F" if by_columns else "C")
        return np.require(array, dtype.newbyteorder("="), ["C", "A"])

    def _start(self, info: zipfile.ZipInfo) -> int:
        lengths = struct.unpack_from("<HH", self._content, info.header_offset + 26)
        return info.header_offset + _LOCAL_HEADER + sum(lengths)

    def _member(self, info: zipfile.ZipInfo) -> tuple[Any, int]:
        """A buffer that holds the member, and its offset there. A large one may be on disk."""
        # numpy neither aligns its members nor, in savez_compressed, leaves them as they are.
        if info.compress_type == zipfile.ZIP_STORED and self._start(info) % _WIDEST_NUMBER == 0:
            return self._content, self._start(info)
        if info.file_size > _BEST_COMPRESSION * len(self._content):
            raise ValueError(f"{info.filename} claims more bytes than the file can hold")
        if not self.source.budget.spill:
            require_memory(info.file_size, f"unpacking {self.source.name}", "save it uncompressed")
        return self.source.budget.gathered(self._unpacked(info)), 0

    def _unpacked(self, info: zipfile.ZipInfo) -> Iterator[bytes]:
        with self._zip.open(info) as member:
            while chunk := member.read(BLOCK_BYTES):
                release_pages(self._content)
                yield chunk
