"""Features of a path's order alone: how its steps differ from those of its points shuffled.

Each is (p - q) / sqrt(q + 0.002), where p is the share of the steps that are of some kind and q
is the mean of p over all shuffles. So each has the mean 0 on shuffled text, at any length.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import PUNCTUATION, SENTENCE
from semtools.kernels import inline, kernel
from semtools.trajectories.paths import Paths
from semtools.trajectories.regions import (
    MARKS,
    Regions,
    broad_regions,
    fine_regions,
    frequency_bands,
)

# Keeps the rarest kinds of step, which are mostly noise, from weighing the most.
_SMOOTHING = 0.002
# Steps between fine regions are too sparse to count, so only those to and from these are.
_LANDMARKS = ("<rare>", "<,>", "<.>")
# Far finer than the noise of any text, and half the digits to print.
_DECIMALS = 4
# The fewest words between two marks, for each bin of the lengths of sentences and of clauses.
_SPAN_BINS = np.array([1, 2, 3, 4, 5, 7, 9, 11, 14, 17, 21, 26, 32, 40, 54, 79])
_SPANS = {"sentence": SENTENCE, "clause": PUNCTUATION}


class _Pairing(NamedTuple):
    """Steps between a region of one map, a row, and a region of another, a column."""

    row_of: Array
    column_of: Array
    # How many columns of each row are features.
    widths: Array
    # 1 if a step goes from the column to the row.
    is_reversed: int


class _Steps(NamedTuple):
    """The path being read: its steps and its points by row and column, and its last point."""

    steps: Array
    points: Array
    last: Array
    column_sizes: Array


class _Spans(NamedTuple):
    """The path being read: spans by their bin; and its points, marks and last mark's place."""

    spans: Array
    counters: Array


class Order:
    """Describes paths that hold marks, in a space whose rows are these words."""

    def __init__(self, words: Sequence[str], vectors: Array) -> None:
        words = _distinct(words)
        bands, broad = frequency_bands(words), broad_regions(words, vectors)
        fine = fine_regions(words, vectors)
        fine_words = (len(fine.names) - len(MARKS)) * np.isin(bands.names, _LANDMARKS)
        # Marks that touch become one token, so no text has a step from one to another.
        unmarked = len(broad.names) - np.repeat([0, 2], [len(broad.names) - 2, 2])
        self.columns: list[str] = []
        self._pairings: list[tuple[_Pairing, int, tuple[int, int]]] = []
        self._add(bands, fine, fine_words, is_reversed=False)
        self._add(bands, fine, fine_words, is_reversed=True)
        self._add(broad, broad, unmarked, is_reversed=False)
        self._first_span = len(self.columns)
        self.columns += [f"{name}{least}" for name in _SPANS for least in _SPAN_BINS]

    def _add(self, rows: Regions, columns: Regions, widths: Array, is_reversed: bool) -> None:
        pairing = _Pairing(rows.of_point, columns.of_point, widths, int(is_reversed))
        self._pairings.append((pairing, len(self.columns), (len(rows.names), len(columns.names))))
        self.columns += [
            f"{column} {row}" if is_reversed else f"{row} {column}"
            for row, width in zip(rows.names, widths, strict=True)
            for column in columns.names[:width]
        ]

    def __call__(self, paths: Paths) -> Array:
        features = np.empty((len(paths), len(self.columns)), np.float32)
        for pairing, start, shape in self._pairings:
            steps = _Steps(np.zeros(shape), np.zeros(shape), np.array([-1, -1]), np.zeros(shape[1]))
            for points, ends, finished in paths.stream():
                _describe_steps(points, ends, pairing, steps, features[finished], start)
        for number, mark in enumerate(_SPANS.values()):
            spans = _Spans(np.zeros(len(_SPAN_BINS)), np.zeros(3, np.int64))
            start = self._first_span + number * len(_SPAN_BINS)
            for points, ends, finished in paths.stream():
                _describe_spans(points, ends, mark, _SPAN_BINS, spans, features[finished], start)
        return features


def _distinct(words: Sequence[str]) -> Sequence[str]:
    """Another tool's `The` and `the` are one word here, and columns need names of their own."""
    if len(set(words)) == len(words):
        return words
    seen: Counter[str] = Counter()
    names = []
    for word in words:
        seen[word] += 1
        names.append(word if seen[word] == 1 else f"{word}#{seen[word]}")
    return names


@inline
def _excess(share: float, shuffled_share: float) -> float:
    difference = np.float32(share - shuffled_share)
    excess = difference / np.sqrt(np.float32(shuffled_share + _SMOOTHING))
    return float(np.rint(excess * np.float32(10**_DECIMALS)) / 10**_DECIMALS)


@kernel
def _describe_steps(
    points: Array, ends: Array, pairing: _Pairing, path: _Steps, features: Array, start: int
) -> None:
    done = 0
    for number in range(len(ends) + 1):
        stop = ends[number] if number < len(ends) else len(points)
        last_row, last_column = path.last[0], path.last[1]
        for point in points[done:stop]:
            row, column = np.int64(pairing.row_of[point]), np.int64(pairing.column_of[point])
            path.points[row, column] += 1
            if last_row >= 0 and pairing.is_reversed:
                path.steps[row, last_column] += 1
            elif last_row >= 0:
                path.steps[last_row, column] += 1
            last_row, last_column = row, column
        path.last[0], path.last[1], done = last_row, last_column, stop
        if number < len(ends):
            _finish_steps(path, pairing.widths, features[number, start:])


@inline
def _finish_steps(path: _Steps, widths: Array, features: Array) -> None:
    column_sizes, size, done = path.column_sizes, 0.0, 0
    for row in range(len(widths)):
        for column in range(len(column_sizes)):
            column_sizes[column] += path.points[row, column]
            size += path.points[row, column]
    per_step = 1 / (size - 1) if size > 1 else 0.0
    per_pair = per_step / max(size, 1.0)
    for row in range(len(widths)):
        steps, points, out = path.steps[row], path.points[row], features[done : done + widths[row]]
        row_size = 0.0
        for column in range(len(points)):
            row_size += points[column]
        for column in range(len(out)):
            # A point that is in both regions cannot follow itself.
            pairs = row_size * column_sizes[column] - points[column]
            out[column] = _excess(steps[column] * per_step, pairs * per_pair)
        for column in range(len(points)):
            steps[column] = points[column] = 0
        done += widths[row]
    for column in range(len(column_sizes)):
        column_sizes[column] = 0
    path.last[0] = -1


@kernel
def _describe_spans(
    points: Array, ends: Array, mark: int, bins: Array, path: _Spans, features: Array, start: int
) -> None:
    """Spans lie between one mark and the next. A sentence's end ends a clause too."""
    size, marks, last = path.counters[0], path.counters[1], path.counters[2]
    done = 0
    for number in range(len(ends) + 1):
        stop = ends[number] if number < len(ends) else len(points)
        for point in points[done:stop]:
            size += 1
            if -mark <= point < 0:
                place = -1
                for least in bins:
                    place += size - last > least
                if marks and place >= 0:
                    path.spans[place] += 1
                marks, last = marks + 1, size
        done = stop
        if number < len(ends):
            _finish_spans(path.spans, size, marks, bins, features[number, start:])
            size = marks = last = 0
    path.counters[0], path.counters[1], path.counters[2] = size, marks, last


@inline
def _finish_spans(spans: Array, size: int, marks: int, bins: Array, features: Array) -> None:
    per_point = 1 / max(size, 1)
    # The spans of at least `length` points that a shuffle gives on average.
    length, as_long = 1, max(marks - 1, 0) * (size - marks) * per_point
    for place in range(len(bins)):
        from_here = as_long
        while place + 1 < len(bins) and length < bins[place + 1]:
            as_long *= max(size - marks - length, 0) / max(size - length, 1)
            length += 1
        shuffled = from_here - as_long if place + 1 < len(bins) else from_here
        features[place] = _excess(spans[place] * per_point, shuffled * per_point)
        spans[place] = 0
