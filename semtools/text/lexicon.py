"""Giving each distinct byte string a small number, millions of times a second."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array, grown
from semtools.kernels import inline, kernel, load_eight, prefetch

# Never part of UTF-8, so it can end any spelling.
TERMINATOR = 0xFF
ABSENT = -1
_AHEAD = 16
_MIX = 0x2545F4914F6CDD1D


class Spans(NamedTuple):
    """Pieces of a text, which is padded so that kernels can read it eight bytes at a time."""

    text: Array
    starts: Array
    stops: Array


class HashTable(NamedTuple):
    # A slot holds a key, then length << 32 | id + 1. A string of up to eight bytes is its own key.
    slots: Array
    spellings: Array
    offsets: Array


def padded(text: bytes) -> Array:
    return np.frombuffer(text + bytes(8), np.uint8)


def terminated_spans(text: bytes, terminator: int = TERMINATOR) -> Spans:
    stops = np.flatnonzero(np.frombuffer(text, np.uint8) == terminator)
    return Spans(padded(text), np.concatenate([[0], stops + 1])[:-1], stops)


def spans_of(words: Sequence[str]) -> Spans:
    return terminated_spans(b"\xff".join([*map(str.encode, words), b""]))


class Lexicon:
    """Ids count from 0, in order of first appearance."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        self.size = 0
        slots = np.zeros((1024, 2), np.uint64)
        self.table = HashTable(slots, np.zeros(4096, np.uint8), np.zeros(513, np.int64))
        if words:
            self.intern(spans_of(words))

    def __len__(self) -> int:
        return self.size

    def intern(self, spans: Spans) -> Array:
        """The id of each span, adding those that are new."""
        ids = np.empty(len(spans.starts), np.int32)
        done = 0
        while True:
            size = np.array([self.size])
            done = _look_up(self.table, spans, done, ids, size, True)
            self.size = int(size[0])
            if done == len(ids):
                return ids
            self._make_room(int(spans.stops[done] - spans.starts[done]))

    def find(self, spans: Spans) -> Array:
        """The id of each span, or ABSENT."""
        ids = np.empty(len(spans.starts), np.int32)
        _look_up(self.table, spans, 0, ids, np.array([self.size]), False)
        return ids

    def spans(self, start: int = 0) -> Spans:
        """The spellings of the ids from `start` on."""
        offsets = self.table.offsets[start : self.size + 1]
        return Spans(self.table.spellings, offsets[:-1], offsets[1:] - 1)

    def terminated(self, start: int = 0) -> bytes:
        _, spellings, offsets = self.table
        return spellings[offsets[start] : offsets[self.size]].tobytes()

    def words(self, ids: Array | None = None) -> list[str]:
        text = self.terminated() if ids is None else self.spell(ids, TERMINATOR).tobytes()
        return text.decode(errors="surrogateescape").split("\udcff")[:-1]

    def spell(self, ids: Array, separator: int) -> Array:
        """The spellings of these ids, each followed by the separator."""
        ids = ids.astype(np.int32, copy=False)
        text = np.empty(_spell(self.table, ids, separator, np.empty(0, np.uint8)), np.uint8)
        _spell(self.table, ids, separator, text)
        return text

    def _make_room(self, length: int) -> None:
        slots, spellings, offsets = self.table
        spellings = grown(spellings, offsets[self.size] + length + 9)
        if 2 * self.size >= len(slots):
            old, slots = slots, np.zeros((2 * len(slots), 2), np.uint64)
            _rehash(old, slots)
            offsets = grown(offsets, len(slots) // 2 + 1)
        self.table = HashTable(slots, spellings, offsets)


@inline
def _first_bytes(text: Array, start: int, length: int) -> Any:
    """Up to eight bytes, at least one, as a number."""
    unwanted = np.uint64(64 - 8 * min(length, 8))
    return load_eight(text, start) << unwanted >> unwanted


@inline
def key_of(text: Array, start: int, length: int) -> Any:
    key = _first_bytes(text, start, length) if length else np.uint64(0)
    for at in range(8, length, 8):
        key *= np.uint64(_MIX)
        key = (key ^ key >> np.uint64(29)) + _first_bytes(text, start + at, length - at)
    return key


@inline
def _home(slots: Array, key: Any) -> int:
    mixed = (key ^ key >> np.uint64(31)) * np.uint64(_MIX)
    return int(np.int64(mixed >> np.uint64(32)) & len(slots) - 1)


@inline
def id_at(table: HashTable, slot: int) -> int:
    return int(np.int64(table.slots[slot, 1] & np.uint64(0xFFFFFFFF)) - 1)


@inline
def slot_of(table: HashTable, text: Array, start: int, length: int, key: Any) -> int:
    """The slot that holds this string, or the empty one where it belongs."""
    slots = table.slots
    slot = _home(slots, key)
    while slots[slot, 1]:
        if slots[slot, 0] == key and np.int64(slots[slot, 1] >> np.uint64(32)) == length:
            if length <= 8:
                break
            # With equal keys and all but the last piece equal, that piece is equal too.
            stored, at = table.offsets[id_at(table, slot)], 0
            while at + 8 < length and (
                load_eight(text, start + at) == load_eight(table.spellings, stored + at)
            ):
                at += 8
            if at + 8 >= length:
                break
        slot = slot + 1 & len(slots) - 1
    return slot


@kernel
def _look_up(table: HashTable, spans: Spans, done: int, ids: Array, size: Array, add: bool) -> int:
    """Fill `ids` from `done` on. Returns early, with its place, when the table must grow."""
    text, starts, stops = spans
    for index in range(done, len(ids)):
        ahead = min(index + _AHEAD, len(ids) - 1)
        key = key_of(text, starts[ahead], stops[ahead] - starts[ahead])
        prefetch(table.slots, 2 * _home(table.slots, key))
        start, length = starts[index], stops[index] - starts[index]
        key = key_of(text, start, length)
        slot = slot_of(table, text, start, length, key)
        if add and not table.slots[slot, 1]:
            end = table.offsets[size[0]]
            if 2 * size[0] >= len(table.slots) or end + length + 9 > len(table.spellings):
                return index
            for at in range(length):
                table.spellings[end + at] = text[start + at]
            table.spellings[end + length] = TERMINATOR
            size[0] += 1
            table.offsets[size[0]] = end + length + 1
            table.slots[slot, 0] = key
            table.slots[slot, 1] = length << 32 | size[0]
        ids[index] = id_at(table, slot)
    return len(ids)


@kernel
def _rehash(old: Array, new: Array) -> None:
    for index in range(len(old)):
        if old[index, 1]:
            slot = _home(new, old[index, 0])
            while new[slot, 1]:
                slot = slot + 1 & len(new) - 1
            new[slot, 0], new[slot, 1] = old[index, 0], old[index, 1]


@kernel
def _spell(table: HashTable, ids: Array, separator: int, text: Array) -> int:
    """Returns the length, and writes the text if there is one to write in."""
    at = 0
    for word in ids:
        start, length = table.offsets[word], table.offsets[word + 1] - table.offsets[word]
        if len(text):
            for step in range(length - 1):
                text[at + step] = table.spellings[start + step]
            text[at + length - 1] = separator
        at += length
    return at
