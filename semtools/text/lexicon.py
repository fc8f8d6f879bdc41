"""Giving each distinct byte string a small number, millions of times a second."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array, grown
from semtools.kernels import inline, kernel, load_eight, prefetch

# Never part of UTF-8, so it can end any spelling.
TERMINATOR = 0xFF
ABSENT = -1
_AHEAD = 32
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


class _Search(NamedTuple):
    """Each span's key and id, and the places of the spans whose ids are only guesses so far."""

    keys: Array
    ids: Array
    unsure: Array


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
        search, done = self._search(spans), 0
        while True:
            size = np.array([self.size])
            done = _look_up(self.table, spans, search, done, size, True)
            self.size = int(size[0])
            if done == len(search.unsure):
                return search.ids
            index = search.unsure[done]
            self._make_room(int(spans.stops[index] - spans.starts[index]))

    def find(self, spans: Spans) -> Array:
        """The id of each span, or ABSENT."""
        search = self._search(spans)
        _look_up(self.table, spans, search, 0, np.array([self.size]), False)
        return search.ids

    def _search(self, spans: Spans) -> _Search:
        kinds = (np.uint64, np.int32, np.int64)
        search = _Search(*(np.empty(len(spans.starts), kind) for kind in kinds))
        return search._replace(unsure=search.unsure[: _look_at_home(self.table, spans, search)])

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
def id_at(table: HashTable, slot: Any) -> int:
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
def _look_at_home(table: HashTable, spans: Spans, search: _Search) -> int:
    """Settle the short strings that lie in the first slot tried. Returns the number left unsure.

    That is most words, and takes no branch that the processor could guess wrongly.
    """
    (text, starts, stops), (keys, ids, unsure), slots = spans, search, table.slots
    for index in range(len(keys)):
        keys[index] = key_of(text, starts[index], stops[index] - starts[index])
    left = 0
    for index in range(len(keys)):
        prefetch(slots, 2 * _home(slots, keys[np.uint64(min(index + _AHEAD, len(keys) - 1))]))
        slot, length = np.uint64(_home(slots, keys[index])), stops[index] - starts[index]
        ids[index], unsure[np.uint64(left)] = id_at(table, slot), index
        is_same = (slots[slot, 0] == keys[index]) & (np.int64(slots[slot, 1]) >> 32 == length)
        left += not (is_same & (length <= 8) & (ids[index] != ABSENT))
    return left


@kernel
def _look_up(
    table: HashTable, spans: Spans, search: _Search, done: int, size: Array, add: bool
) -> int:
    """Settle the unsure from `done` on. Returns early, with its place, when the table must grow."""
    (text, starts, stops), (keys, ids, unsure) = spans, search
    last = len(unsure) - 1
    for place in range(done, len(unsure)):
        prefetch(table.offsets, ids[unsure[min(place + _AHEAD, last)]])
        soon = unsure[min(place + _AHEAD // 2, last)]
        prefetch(table.spellings, table.offsets[max(ids[soon], 0)])
        prefetch(table.slots, 2 * _home(table.slots, keys[soon]))
        index = unsure[place]
        start, length, key = starts[index], stops[index] - starts[index], keys[index]
        slot = slot_of(table, text, start, length, key)
        if add and not table.slots[slot, 1]:
            end = table.offsets[size[0]]
            if 2 * size[0] >= len(table.slots) or end + length + 9 > len(table.spellings):
                return place
            for at in range(length):
                table.spellings[end + at] = text[start + at]
            table.spellings[end + length] = TERMINATOR
            size[0] += 1
            table.offsets[size[0]] = end + length + 1
            table.slots[slot, 0] = key
            table.slots[slot, 1] = length << 32 | size[0]
        ids[index] = id_at(table, slot)
    return len(unsure)


@kernel
def _rehash(old: Array, new: Array) -> None:
    """The earliest words, which are the commonest, have first pick of the slots."""
    for early in (True, False):
        for index in range(len(old)):
            number = np.int64(old[index, 1] & np.uint64(0xFFFFFFFF))
            if number and (number <= len(old) // 32) == early:
                slot = _home(new, old[index, 0])
                while new[slot, 1]:
                    slot = slot + 1 & len(new) - 1
                new[slot, 0], new[slot, 1] = old[index, 0], old[index, 1]


@inline
def append_spelling(table: HashTable, word: int, separator: int, text: Array, at: int) -> int:
    """Returns where the word and its separator end, and writes them unless `text` is empty."""
    start, length = table.offsets[word], table.offsets[word + 1] - table.offsets[word]
    if len(text):
        for step in range(length - 1):
            text[at + step] = table.spellings[start + step]
        text[at + length - 1] = separator
    return int(at + length)


@kernel
def _spell(table: HashTable, ids: Array, separator: int, text: Array) -> int:
    """Returns the length, and writes the text if there is one to write in."""
    at = 0
    for word in ids:
        at = append_spelling(table, word, separator, text, at)
    return at
