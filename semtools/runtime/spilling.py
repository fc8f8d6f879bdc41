"""Long arrays that are written once, in pieces, and may live outside memory."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from semtools.arrays import Array
from semtools.runtime.memory import resident_memory, return_free_pages

# Python, its libraries, a vocabulary and the batches under way.
_OVERHEAD = 400 << 20


class Spill(Protocol):
    """Scratch space outside memory."""

    def put(self, array: Array) -> int:
        """Store the array's bytes and return their offset."""

    def get(self, offset: int, into: Array) -> None: ...

    def mapped(self) -> Any:
        """All that was put, as a read-only buffer."""

    def another(self) -> "Spill":
        """Separate space, which is freed when it is no longer referred to."""


class MemoryBudget:
    """The memory that a job may use. Its spill arrays share a part of that and spill the rest."""

    def __init__(self, memory: int = 2**62, spill: Spill | None = None) -> None:
        self.memory = memory
        self.spill = spill
        self.array_room = max(memory - _OVERHEAD, 0) // 3

    def spill_array(self, dtype: Any, width: int | None = None) -> "SpillArray":
        """With a width, the array is written out as a matrix of that many columns."""
        return SpillArray(self, np.dtype(dtype), width)

    def gathered(self, chunks: Iterable[bytes]) -> Any:
        """The bytes as one buffer, which is mapped from a file if they do not fit."""
        content, rest = bytearray(), iter(chunks)
        for chunk in rest:
            content += chunk
            if self.spill and len(content) > self.array_room:
                spill = self.spill.another()
                for piece in chain[Any]([content], rest):
                    spill.put(np.frombuffer(piece, np.uint8))
                return spill.mapped()
        self.array_room -= len(content)
        return content

    def tidy(self) -> None:
        """Give freed memory back to the system, unless the cap is far off."""
        if resident_memory() > self.memory // 4:
            return_free_pages()

    def work_room(self) -> int:
        """Bytes for the next step's large arrays, leaving some for spill arrays and threads."""
        self.tidy()
        free = self.memory - resident_memory() - self.array_room
        return max(free * 2 // 3, self.memory // 32)


class _Spilled(NamedTuple):
    offset: int
    dtype: np.dtype[Any]


class SpillArray:
    """Slices like a one-dimensional array, so it can stand for one in a table being written."""

    def __init__(self, budget: MemoryBudget, dtype: np.dtype[Any], width: int | None) -> None:
        self.dtype = dtype
        self._budget = budget
        self._spill = budget.spill and budget.spill.another()
        self._width = width
        self._pieces: list[Array | _Spilled] = []
        self._edges = [0]

    def __len__(self) -> int:
        return self._edges[-1]

    def __del__(self) -> None:
        self.discard()

    def discard(self) -> None:
        """Give back its memory and its disk space. It keeps its length, but cannot be read."""
        self._budget.array_room += sum(p.nbytes for p in self._pieces if isinstance(p, np.ndarray))
        self._pieces, self._spill = [], None

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self) // self._width, self._width) if self._width else (len(self),)

    def append(self, piece: Array) -> None:
        """Add a piece, which must not change afterwards. A wider type widens the array."""
        piece = np.ascontiguousarray(piece).reshape(-1)
        self.dtype = np.promote_types(self.dtype, piece.dtype)
        if self._spill and piece.nbytes > self._budget.array_room:
            self._pieces.append(_Spilled(self._spill.put(piece), piece.dtype))
        else:
            self._pieces.append(piece)
            self._budget.array_room -= piece.nbytes
        self._edges.append(len(self) + len(piece))

    def __getitem__(self, span: slice) -> Array:
        start, stop, _ = span.indices(len(self))
        joined, filled = np.empty(max(stop - start, 0), self.dtype), 0
        for piece in self.pieces(start, stop):
            if len(piece) == len(joined):
                return piece
            joined[filled : filled + len(piece)] = piece
            filled += len(piece)
        return joined

    def whole(self) -> Array:
        """One real array. If any of it has spilled, it is mapped from a file."""
        if not self._spill or all(isinstance(piece, np.ndarray) for piece in self._pieces):
            return self[:]
        spill = self._spill.another()
        for piece in self.pieces():
            spill.put(piece)
        return np.frombuffer(spill.mapped(), self.dtype)

    def pieces(self, start: int = 0, stop: int | None = None) -> Iterator[Array]:
        stop = len(self) if stop is None else stop
        while start < stop:
            number = bisect_right(self._edges, start) - 1
            piece, skip = self._pieces[number], start - self._edges[number]
            length = min(stop, self._edges[number + 1]) - start
            if isinstance(piece, np.ndarray):
                values = piece[skip : skip + length]
            elif self._spill:
                values = np.empty(length, piece.dtype)
                self._spill.get(piece.offset + skip * piece.dtype.itemsize, values)
            yield values.astype(self.dtype, copy=False)
            start += length
