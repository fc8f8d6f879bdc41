"""The lecture's 100 features: histograms of the distances and angles along a path."""

import math
from collections.abc import Iterable
from functools import partial, reduce

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel, prefetch
from semtools.runtime.threads import parallel_map
from semtools.text.sampling import Sampling
from semtools.trajectories.paths import Paths, Piece, windows

SERIES = ("d1", "d2", "d3", "a12", "a23")
BINS = 10
HISTOGRAM_COLUMNS = [
    f"{series}_{part}{number}"
    for series in SERIES
    for part in ("value", "freq")
    for number in range(1, BINS + 1)
]
# A series is constant if it varies less than the rounding of float32 vectors makes it vary.
_ROUNDING = 1e-6
# Shorter than nearly any text that is worth describing, yet five values a bin.
_STRETCH = Sampling(size=50, step=50)
_LOOK_BACK = 3
_FETCH_AHEAD = 8


def histograms(paths: Paths, vectors: Array, raw_counts: bool) -> Array:
    measure = partial(_measured, vectors)
    if paths.is_one_piece:
        [(piece, series, ranges)] = map(measure, paths.pieces())
        edges = _edges([ranges])
        counts = _counted(piece, series, edges)
    else:
        # The series are ten times the size of the path, so they are measured again, not kept.
        edges = _edges(parallel_map(lambda piece: measure(piece)[2], paths.pieces(_LOOK_BACK)))
        counts = sum(
            parallel_map(lambda p: _counted(*measure(p)[:2], edges), paths.pieces(_LOOK_BACK)),
            np.zeros(1, np.int64),
        )
    frequencies = counts if raw_counts else counts / np.maximum(counts.sum(2, keepdims=True), 1)
    centres = (edges[:, :, :-1] + edges[:, :, 1:]) / 2
    return np.concatenate([centres, frequencies], axis=2).reshape(len(edges), -1)


def stretch_histograms(paths: Paths, vectors: Array) -> Array:
    """The mean over stretches of one length, as extremes grow with the points they come from."""
    sums, counts = np.zeros((len(paths), len(HISTOGRAM_COLUMNS))), np.zeros(len(paths))
    for sources, features in parallel_map(
        lambda cut: (cut[0], histograms(cut[2], vectors, raw_counts=False)),
        windows(paths, _STRETCH, cover=True),
    ):
        np.add.at(sums, sources, features)
        np.add.at(counts, sources, 1)
    return sums / np.maximum(counts, 1)[:, None]


def _measured(vectors: Array, piece: Piece) -> tuple[Piece, Array, Array]:
    """The five values that end at each point, and each path's -minimum and maximum of each."""
    series = np.empty((len(piece.rows), len(SERIES)))
    ranges = np.full((len(piece.bounds) - 1, len(SERIES), 2), -np.inf)
    _measure(vectors, piece, series, ranges)
    return piece, series, ranges


def _edges(ranges_of_pieces: Iterable[Array]) -> Array:
    """By the arithmetic of numpy.histogram, so that a value on an edge falls the same way."""
    ranges = np.nan_to_num(reduce(np.maximum, ranges_of_pieces), neginf=0)
    low, high = 0 - ranges[:, :, :1], ranges[:, :, 1:]
    high = np.where(high - low <= _ROUNDING * high, low, high)
    edges = np.arange(BINS + 1) * ((high - low) / BINS) + low
    edges[:, :, -1:] = high
    return edges


def _counted(piece: Piece, series: Array, edges: Array) -> Array:
    counts = np.zeros((len(edges), len(SERIES), BINS), np.int64)
    _count(piece, series, edges, counts)
    return counts


@inline
def _angle(side: float, other_side: float, opposite: float) -> float:
    """From the squared sides of a triangle, by the law of cosines; NaN if a side is 0."""
    if not side * other_side > 0:
        return math.nan
    cosine = (side + other_side - opposite) / (2 * math.sqrt(side * other_side))
    return math.acos(min(max(cosine, -1.0), 1.0)) / math.pi


@kernel
def _measure(vectors: Array, piece: Piece, series: Array, ranges: Array) -> None:
    rows, width = piece.rows, vectors.shape[1]
    for path in range(len(ranges)):
        start = piece.bounds[path]
        last_one = last_two = math.nan
        for point in range(start, piece.bounds[path + 1]):
            coming = rows[min(point + _FETCH_AHEAD, len(rows) - 1)] * width
            for offset in range(0, width, 16):
                prefetch(vectors, coming + offset)
            here, back1 = vectors[rows[point]], vectors[rows[max(point - 1, start)]]
            back2, back3 = (
                vectors[rows[max(point - 2, start)]],
                vectors[rows[max(point - 3, start)]],
            )
            one = two = three = 0.0
            for axis in range(width):
                value = np.float64(here[axis])
                one += (value - back1[axis]) ** 2
                two += (value - back2[axis]) ** 2
                three += (value - back3[axis]) ** 2
            if point < start + 3:
                one = one if point > start else math.nan
                two = two if point > start + 1 else math.nan
                three = math.nan
            values = series[point]
            values[0], values[1], values[2] = math.sqrt(one), math.sqrt(two), math.sqrt(three)
            values[3], values[4] = _angle(last_one, one, two), _angle(last_two, one, three)
            last_one, last_two = one, two
            for kind in range(5):
                if values[kind] >= 0:
                    ranges[path, kind, 0] = max(ranges[path, kind, 0], -values[kind])
                    ranges[path, kind, 1] = max(ranges[path, kind, 1], values[kind])


@kernel
def _count(piece: Piece, series: Array, edges: Array, counts: Array) -> None:
    for path in range(len(counts)):
        for kind in range(5):
            edge, tally = edges[path, kind], counts[path, kind]
            last = BINS - 1 if edge[BINS] > edge[0] else 0
            scale = BINS / (edge[BINS] - edge[0]) if last else 0.0
            for point in range(max(piece.bounds[path], piece.repeated), piece.bounds[path + 1]):
                value = series[point, kind]
                if value >= 0:
                    place = min(max(int((value - edge[0]) * scale), 0), last)
                    if place > 0 and value < edge[place]:
                        place -= 1
                    elif value >= edge[place + 1] and place < last:
                        place += 1
                    tally[place] += 1
