"""Keywords in context: each match of a query, with the words around it as they were written."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import Documents
from semtools.errors import UsageError
from semtools.runtime.threads import costed_parts
from semtools.text.normalize import fold
from semtools.text.patterns import IS_END, IS_WORD, Matcher
from semtools.text.tokenizer import Text, requiring_words

_BYTES_AT_A_TIME = 1 << 21
_NOT_LETTERS = re.compile(r"[^\w\n\u0300-\u036f]+|_")


class Lines(NamedTuple):
    ids: list[str]
    labels: list[str]
    left: list[str]
    match: list[str]
    right: list[str]


@dataclass(frozen=True)
class _Stretch:
    """Some text with its tokens. Only the spans of words mean anything."""

    text: bytes
    documents: Documents
    masks: Array
    starts: Array
    stops: Array

    def followed_by(self, other: "_Stretch") -> "_Stretch":
        """The other's first document is this one's only document."""
        return _Stretch(
            self.text + other.text,
            other.documents,
            np.concatenate([self.masks, other.masks]),
            np.concatenate([self.starts, other.starts + len(self.text)]),
            np.concatenate([self.stops, other.stops + len(self.text)]),
        )

    def tail(self, words: int) -> "_Stretch":
        """The last words of the last document, which is unfinished."""
        first = np.flatnonzero(self.masks & IS_END).max(initial=-1) + 1
        start = self.text.rfind(b"\n") + 1
        places = first + np.flatnonzero(self.masks[first:] & IS_WORD)
        if len(places) > words:
            first, start = places[-words], self.starts[places[-words]]
        spans = self.starts[first:] - start, self.stops[first:] - start
        return _Stretch(self.text[start:], self.documents[-1:], self.masks[first:], *spans)


def concordance(
    text: Text, query: str, width: int, near: str | None = None, window: int = 0
) -> Iterator[Lines]:
    """The matches in the order of the text; with `near`, those within `window` words of it."""
    matcher = Matcher(text)
    readings, near_bit = matcher.readings(query), 0
    if near is not None and not (near_bit := matcher.any_word(near)):
        raise UsageError("--near takes one word; use * for its endings, or | between several")
    # A match that starts this many words before a cut has all that it needs.
    reach = max(width, window) + max(map(len, readings)) + 1
    masks_of, held, done = matcher.masker(), None, 0
    stretches = (
        _Stretch(batch.text, batch.documents, masks_of(spans), spans.starts, spans.stops)
        for batch, spans in text.scanned()
    )
    for stretch in requiring_words(stretches, lambda each: (each.masks & IS_WORD).any()):
        stretch = held.followed_by(stretch) if held else stretch
        firsts, lasts = _matches(stretch.masks, readings)
        is_due, held, done = firsts >= done, None, 0
        if not stretch.text.endswith(b"\n"):
            held, waiting = stretch.tail(2 * reach), len(stretch.tail(reach).masks)
            is_due &= firsts < len(stretch.masks) - waiting
            done = len(held.masks) - waiting
        if is_due.any():
            yield from _lines(stretch, firsts[is_due], lasts[is_due], width, near_bit, window)


def _matches(masks: Array, readings: list[list[int]]) -> tuple[Array, Array]:
    """Each match's first and last token. Of matches that start together, the longest counts."""
    firsts, lasts = [], []
    for bits in sorted(readings, key=len, reverse=True):
        places = np.flatnonzero(masks[: max(len(masks) - len(bits) + 1, 0)] & bits[0])
        for step, bit in enumerate(bits[1:], 1):
            places = places[masks[places + step] & bit != 0]
        firsts.append(places)
        lasts.append(places + len(bits) - 1)
    places, chosen = np.unique(np.concatenate(firsts), return_index=True)
    return places, np.concatenate(lasts)[chosen]


def _lines(
    stretch: _Stretch, firsts: Array, lasts: Array, width: int, near_bit: int, window: int
) -> Iterator[Lines]:
    # From here on, places count words and not tokens.
    words, ends = np.flatnonzero(stretch.masks & IS_WORD), np.flatnonzero(stretch.masks & IS_END)
    owners = ends.searchsorted(firsts)
    firsts, lasts = words.searchsorted(firsts), words.searchsorted(lasts)
    word_edges = np.concatenate([[0], words.searchsorted(ends), [len(words)]])
    if near_bit:
        near = np.flatnonzero(stretch.masks[words] & near_bit).searchsorted
        before = near(firsts) - near(np.maximum(firsts - window, word_edges[owners]))
        after = near(np.minimum(lasts + 1 + window, word_edges[owners + 1])) - near(lasts + 1)
        owners, firsts, lasts = (each[before + after > 0] for each in (owners, firsts, lasts))
    line_feeds = np.flatnonzero(np.frombuffer(stretch.text, np.uint8) == ord("\n"))
    byte_edges = np.concatenate([[-1], line_feeds, [len(stretch.text)]])
    # A context that reaches the end of its document takes the punctuation there too.
    lefts = stretch.starts[words.take(firsts - width, mode="clip")]
    lefts = np.where(firsts - width > word_edges[owners], lefts, byte_edges[owners] + 1)
    rights = stretch.stops[words.take(lasts + width, mode="clip")]
    rights = np.where(lasts + width + 1 < word_edges[owners + 1], rights, byte_edges[owners + 1])
    cuts = [lefts, stretch.starts[words[firsts]], stretch.stops[words[lasts]], rights]
    if not width:
        cuts[0], cuts[3] = cuts[1], cuts[2]
    for start, stop in costed_parts(running_sum(rights - lefts), _BYTES_AT_A_TIME):
        own = owners[start:stop].tolist()
        names = (
            [each[n] for n in own] for each in (stretch.documents.ids, stretch.documents.labels)
        )
        texts = (_slices(stretch.text, a[start:stop], b[start:stop]) for a, b in pairwise(cuts))
        yield Lines(*names, *texts)


def _slices(text: bytes, starts: Array, stops: Array) -> list[str]:
    """Pieces of the text, each on one line with single spaces."""
    pieces = map(text.__getitem__, map(slice, starts.tolist(), stops.tolist()))
    return [" ".join(piece.split()) for piece in b"\n".join(pieces).decode().split("\n")]


def alphabetical_order(lines: Lines, side: str, lang: str) -> list[int]:
    """By the words on one side, from the match outwards, whatever their case and punctuation.

    A letter with an accent follows the plain letter, and ı goes before i, as in Turkish.
    """
    text = unicodedata.normalize("NFD", fold("\n".join(getattr(lines, side)), lang))
    keys = _NOT_LETTERS.sub(" ", text).replace("ı", "h\uffff").split("\n")
    outwards = -1 if side == "left" else 1
    keys = [" ".join(key.split()[::outwards]) for key in keys]
    return sorted(range(len(lines.ids)), key=keys.__getitem__)
