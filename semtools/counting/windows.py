"""Counting the words near each word.

The corpus is indexed by word, so each row is summed whole from its word's occurrences. That gives
both triangles in order, with nothing to sort or transpose.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import DROPPED, END
from semtools.counting.job import Counts, Job
from semtools.errors import SemError
from semtools.kernels import inline, kernel, prefetch
from semtools.runtime.threads import even_parts, in_parts, jobs, parallel_map
from semtools.settings import Settings
from semtools.sparse.accumulator import Accumulator, Cells, add, flush, row_blocks
from semtools.sparse.algebra import sum_of_runs
from semtools.sparse.csr import Csr
from semtools.sparse.tally import tally

WIDEST_WINDOW = 1000
# Weights are summed as whole numbers of 1/scale, so the order of adding cannot change a bit.
_LARGEST_SCALE = 2**24
_BOUNDARY = -1
_AHEAD = 32

WEIGHTS: dict[str, Callable[[Array, int], Array]] = {
    "flat": lambda distance, window: np.ones(window),
    "linear": lambda distance, window: (window + 1 - distance) / window,
    "harmonic": lambda distance, window: 1 / distance,
}
# The steps that lead from a word to its neighbours.
SIDES = {"both": (-1, 1), "left": (-1,), "right": (1,)}


def weight_scale(settings: Settings) -> int:
    """What makes every weight whole: exactly, but for harmonic windows wider than 18."""
    window = int(settings.get("window", 1))
    scales = {"linear": window, "harmonic": min(math.lcm(*range(1, window + 1)), _LARGEST_SCALE)}
    return scales.get(settings.get("weight", "flat"), 1)


class _Segment(NamedTuple):
    """Part of the corpus as rows, between boundaries, and where each word stands in it."""

    places: Array
    starts: Array
    occurrences: Array


def count_windows(job: Job) -> Counts:
    window, once = job.options.window, job.options.count == "once"
    settings = {
        "window": str(window),
        "weight": job.options.weight,
        "count": "once" if once else "all",
        **({} if job.options.side == "both" else {"side": job.options.side}),
    }
    steps = SIDES[job.options.side]
    weights = WEIGHTS[job.options.weight](np.arange(1, window + 1), window)
    amounts = np.rint(weights * weight_scale(settings)).astype(np.int64)

    def counts_in(segment: _Segment) -> Iterator[Csr]:
        documents = np.flatnonzero(segment.places == _BOUNDARY) if once else np.empty(0, np.int64)

        work = len(steps) * window * np.diff(segment.starts)
        # Narrow sums are quicker, and a row's total bounds each of its cells.
        dtype = np.int32 if int(work.max()) * int(amounts[0]) < 2**31 else np.int64

        def fill(start: int, stop: int, row: Accumulator, cells: Cells) -> None:
            if once:
                seen = np.zeros((2, job.size + 1), np.int64)
                _count_once(segment, documents, window, steps, seen, start, stop, row, cells)
            else:
                _count_all(segment, amounts.astype(dtype), steps, start, stop, row, cells)

        # Most blocks' counts fit a byte or two. A spill array widens them again as it is read.
        return row_blocks(fill, work, job.size, dtype, (np.uint8, np.uint16, np.int32))

    parts = ((counts_in(segment), is_last) for segment, is_last in _segments(job, once))
    return Counts(sum_of_runs(parts, (job.size, job.size), job.budget), settings)


def _segments(job: Job, whole_documents: bool) -> Iterator[tuple[_Segment, bool]]:
    """As much at a time as fits. A segment repeats a window's width of its neighbours' places."""
    tokens, margin = job.encoded.tokens, job.options.window
    room = min(len(tokens), job.budget.work_room() // 8, 2**30) + 4 * margin + 2
    places, occurrences = np.empty(room, np.int32), np.empty(room, np.int32)
    places[0] = _BOUNDARY
    filled = first = 1
    read = 0
    while read < len(tokens):
        stop = min(len(tokens), read + room - filled - 1)
        filled += _place_all(tokens.pieces(read, stop), job.row_of, places[filled:])
        read, last = stop, filled
        if read == len(tokens):
            tokens.discard()
        else:
            last = filled - margin
            if whole_documents:
                last = filled - int((places[filled - 1 :: -1] == _BOUNDARY).argmax())
        if last <= first and filled == room - 1:
            raise SemError("a document is too long for --count once in this memory; raise --memory")
        if last > first or read == len(tokens):
            places[filled] = _BOUNDARY
            yield (
                _indexed(places[: filled + 1], first, last, occurrences, job.size),
                read == len(tokens),
            )
            kept = places[max(last - margin, 1) : filled].copy()
            places[1 : 1 + len(kept)] = kept
            first, filled = 1 + len(kept) - (filled - last), 1 + len(kept)


def _place_all(pieces: Iterable[Array], row_of: Array, places: Array) -> int:
    """Fill `places` from its start, a piece of tokens to a thread. Returns the number filled."""

    def shares() -> Iterator[tuple[Array, Array, Array]]:
        rest = places
        for piece in pieces:
            own, rest = np.split(rest, [_count_places(piece)])
            yield piece, row_of, own

    return sum(parallel_map(lambda share: _take_places(*share), shares()))


def _indexed(places: Array, first: int, last: int, occurrences: Array, size: int) -> _Segment:
    """A counting sort of the places from `first` to `last`, a stretch to a thread."""
    parts = even_parts(last - first, (last - first) // min(jobs(), 8) + 1)
    counts = np.zeros((len(parts), size + 1), np.int64)
    share = {start: counts[number] for number, (start, _) in enumerate(parts)}
    in_parts(lambda start, stop: tally(places[first + start : first + stop], share[start]), parts)
    starts = running_sum(counts.sum(axis=0))
    counts[:] = starts[:-1] + counts.cumsum(axis=0) - counts
    in_parts(lambda a, b: _distribute(places, first + a, first + b, share[a], occurrences), parts)
    return _Segment(places, starts[:-1], occurrences)


@inline
def _takes_a_place(token: int) -> bool:
    """Punctuation and sentence ends do not."""
    return (token == END) | (token >= DROPPED)


@kernel
def _count_places(tokens: Array) -> int:
    count = 0
    for at in range(len(tokens)):
        count += _takes_a_place(tokens[at])
    return count


@kernel
def _take_places(tokens: Array, row_of: Array, places: Array) -> int:
    filled = 0
    for token in tokens:
        if filled == len(places):
            break
        places[np.uint64(filled)] = _BOUNDARY if token == END else row_of[np.uint32(token)]
        filled += _takes_a_place(token)
    return filled


@kernel
def _distribute(places: Array, start: int, stop: int, next_slot: Array, occurrences: Array) -> None:
    for at in range(np.uint64(start), np.uint64(stop)):
        if places[at] != _BOUNDARY:
            word = np.uint32(places[at])
            occurrences[np.uint64(next_slot[word])] = at
            next_slot[word] += 1


@kernel
def _count_all(
    segment: _Segment,
    amounts: Array,
    steps: tuple[int, ...],
    start: int,
    stop: int,
    row: Accumulator,
    cells: Cells,
) -> None:
    places, starts, occurrences = segment
    filled = 0
    for word in range(start, stop):
        for occurrence in range(starts[word], starts[word + 1]):
            soon = occurrences[np.uint64(min(occurrence + _AHEAD, starts[stop] - 1))]
            prefetch(places, soon - min(len(amounts), 8))
            prefetch(places, soon + min(len(amounts), 8))
            centre = occurrences[np.uint64(occurrence)]
            for step in steps:
                at = np.int64(centre)
                for amount in amounts:
                    at += step
                    if places[np.uint64(at)] == _BOUNDARY:
                        break
                    add(row, places[np.uint64(at)], amount)
        filled = cells.ends[word - start] = flush(row, cells, filled)


@kernel
def _count_once(
    segment: _Segment,
    boundaries: Array,
    window: int,
    steps: tuple[int, ...],
    seen: Array,
    start: int,
    stop: int,
    row: Accumulator,
    cells: Cells,
) -> None:
    """`seen` holds, for each side and neighbour, the last visit to a document that counted it."""
    places, starts, occurrences = segment
    filled = visit = 0
    for word in range(start, stop):
        document_end = 0
        for centre in occurrences[starts[word] : starts[word + 1]]:
            if centre > document_end:
                visit += 1
                document_end = boundaries[np.searchsorted(boundaries, centre)]
            for side, step in enumerate(steps):
                for distance in range(1, window + 1):
                    other = places[centre + distance * step]
                    if other == _BOUNDARY:
                        break
                    if seen[side, other] != visit:
                        seen[side, other] = visit
                        add(row, other, 1)
        filled = cells.ends[word - start] = flush(row, cells, filled)
