"""A column of text that stays bytes, since making a string of each cell takes most of the time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import kernel
from semtools.text.lexicon import HashTable, Lexicon, append_spelling

_SPACE, _TAB, _LINE_FEED = b" \t\n"


class Lines(Sequence[str]):
    """`text` is UTF-8 in which a line feed ends each of `count` cells."""

    def __init__(self, text: bytes, count: int) -> None:
        self.text, self._count = text, count

    @classmethod
    def of_words(cls, lexicon: Lexicon, ids: Array, is_word: Array) -> "Lines":
        """For each row of ids, its words between spaces. A row with none is empty."""
        ids = np.where(is_word, ids, -1).astype(np.int32, order="C")
        text = np.empty(_spell_rows(lexicon.table, ids, np.empty(0, np.uint8)), np.uint8)
        _spell_rows(lexicon.table, ids, text)
        return cls(text.tobytes(), len(ids))

    @cached_property
    def _cells(self) -> list[str]:
        return self.text.decode().split("\n")[:-1]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: Any) -> Any:
        return self._cells[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)


def pasted(columns: Sequence[Lines]) -> Array:
    """The columns side by side, with tabs between their cells, as `paste` would put them."""
    source = np.frombuffer(b"".join(column.text for column in columns), np.uint8)
    places, text = running_sum(np.array([len(c.text) for c in columns]))[:-1], np.empty_like(source)
    _paste(source, places, len(columns[0]), text)
    return text


@kernel
def _spell_rows(table: HashTable, ids: Array, text: Array) -> int:
    """Returns the length, and writes the text if there is one to write in."""
    at = 0
    for row in range(len(ids)):
        first = at
        for word in ids[row]:
            if word >= 0:
                at = append_spelling(table, word, _SPACE, text, at)
        at += at == first
        if len(text):
            text[at - 1] = _LINE_FEED
    return at


@kernel
def _paste(source: Array, places: Array, rows: int, text: Array) -> None:
    at = 0
    for _ in range(rows):
        for column in range(len(places)):
            place = places[column]
            while source[np.uint64(place)] != _LINE_FEED:
                text[np.uint64(at)] = source[np.uint64(place)]
                at, place = at + 1, place + 1
            text[at], places[column] = _TAB, place + 1
            at += 1
        text[at - 1] = _LINE_FEED
