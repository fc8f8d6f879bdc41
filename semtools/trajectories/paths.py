"""Texts as paths: the rows of a space that their words visit, in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import Documents
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import even_parts
from semtools.text.sampling import Sampling, as_samples
from semtools.text.translation import KnownWords

# Points measured at a time, which bounds memory however long a text is.
PIECE_POINTS = 1 << 18
# And paths at a time, since a row of features is far larger than a short text.
_MOST_PATHS = 1 << 10


class Piece(NamedTuple):
    """Path n has the points from `bounds[n]` to `bounds[n + 1]`."""

    rows: Array
    bounds: Array
    # The first rows repeat the piece before: measures look back at them, but none ends there.
    repeated: int


@dataclass(frozen=True)
class Paths:
    """Whole paths, end to end."""

    rows: Array | SpillArray
    bounds: Array

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def is_one_piece(self) -> bool:
        return len(self.rows) <= PIECE_POINTS

    def pieces(self, look_back: int = 0) -> Iterator[Piece]:
        for start, stop in even_parts(len(self.rows), PIECE_POINTS) or [(0, 0)]:
            first = max(start - look_back, 0)
            bounds = np.clip(self.bounds, first, stop) - first
            yield Piece(self.rows[first:stop], bounds, start - first)

    def stream(self) -> Iterator[tuple[Array, Array, slice]]:
        """Pieces for a reader with a memory: the rows, where paths end in them, and which do."""
        read = finished = 0
        for piece in self.pieces():
            read += len(piece.rows)
            ending = slice(finished, int(self.bounds[1:].searchsorted(read, "right")))
            yield piece.rows, piece.bounds[1:][ending], ending
            finished = ending.stop


@dataclass(frozen=True)
class TextPaths(Paths):
    documents: Documents
    # Words in each text, with or without a vector.
    lengths: Array


def whole_paths(batches: Iterable[KnownWords], budget: MemoryBudget) -> Iterator[TextPaths]:
    """Rejoin the texts that batches cut. A long one waits in a spill array until its end comes."""
    waiting, spilled = np.empty(0, np.int32), None
    for rows, ends, documents, lengths in batches:
        rows, ends = np.concatenate([waiting, rows]), ends + len(waiting)
        if spilled and len(ends):
            spilled.append(rows[: ends[0]])
            yield TextPaths(spilled, np.array([0, len(spilled)]), documents[:1], lengths[:1])
            rows, ends, spilled = rows[ends[0] :], ends[1:] - ends[0], None
            documents, lengths = documents[1:], lengths[1:]
        bounds = np.append(0, ends)
        for start, stop in even_parts(len(ends), _MOST_PATHS):
            span, edges = slice(start, stop), bounds[start : stop + 1]
            yield TextPaths(
                rows[edges[0] : edges[-1]], edges - edges[0], documents[span], lengths[span]
            )
        waiting = rows[bounds[-1] :]
        if len(waiting) > PIECE_POINTS // 2:
            spilled = spilled or budget.spill_array(np.int32)
            spilled.append(waiting)
            waiting = waiting[:0]


def windows(paths: Paths, sampling: Sampling, cover: bool) -> Iterator[tuple[Array, Array, Paths]]:
    """Paths cut into windows: each window's source, its number there, and the windows.

    What is left over is dropped; or, to `cover` it, a last window steps back to be full if it can.
    """
    points, size, step = np.diff(paths.bounds), sampling.size, sampling.step
    firsts = running_sum(-(-points // step) if cover else sampling.counts(points))
    at_a_time = min(max(PIECE_POINTS // max(size, step), 1), _MOST_PATHS)
    for start, stop in even_parts(int(firsts[-1]), at_a_time):
        sources = np.searchsorted(firsts, np.arange(start, stop), "right") - 1
        numbers = np.arange(start, stop) - firsts[sources]
        sizes = np.minimum(points[sources], size)
        places = paths.bounds[sources] + np.minimum(numbers * step, points[sources] - sizes)
        span = paths.rows[int(places[0]) : int(places[-1] + sizes[-1])]
        bounds = running_sum(sizes)
        rows = span[np.arange(bounds[-1]) + np.repeat(places - places[0] - bounds[:-1], sizes)]
        yield sources, numbers, Paths(rows, bounds)


def samples_of(texts: TextPaths, sampling: Sampling) -> Iterator[TextPaths]:
    """Samples as documents. They are cut from paths, not from text, to count known words only."""
    for sources, numbers, samples in windows(texts, sampling, cover=False):
        documents = as_samples(texts.documents, sources.tolist(), numbers.tolist())
        yield TextPaths(samples.rows, samples.bounds, documents, np.diff(samples.bounds))
