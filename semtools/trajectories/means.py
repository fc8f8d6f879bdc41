"""Our own features of a path. Each is a mean along it, so length does not shift any of them."""

import math
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel
from semtools.runtime.threads import parallel_map
from semtools.trajectories.paths import Paths, Piece

_LAGS = (1, 2, 4, 8, 16)
# Spaces have their strongest axes first, and those tell kinds of words rather than topics.
_DEPTHS = (2, 8, 32)
_HEADING_AXES = 32


class _Layout(NamedTuple):
    lags: Array
    # How many leading axes each distance is taken on; the last is all of them.
    depths: Array
    heading_axes: int


class _Sums(NamedTuple):
    """A row for each path."""

    centre: Array
    stride: Array
    heading: Array
    reach: Array
    returns: Array


def _layout(width: int) -> _Layout:
    depths = [depth for depth in _DEPTHS if depth < width] + [width]
    return _Layout(np.array(_LAGS), np.array(depths), min(width, _HEADING_AXES))


def mean_columns(width: int) -> list[str]:
    layout = _layout(width)
    pairs = zip(*np.tril_indices(layout.heading_axes), strict=True)
    return [
        *(f"{name}{axis + 1}" for name in ("centre", "stride") for axis in range(width)),
        *(f"heading{low + 1}_{high + 1}" for high, low in pairs),
        *(f"reach{lag}_{depth}" for lag in _LAGS for depth in layout.depths),
        *(f"return{lag}" for lag in _LAGS),
    ]


def path_means(paths: Paths, vectors: Array) -> Array:
    """A path too short for a feature gets 0."""
    layout = _layout(vectors.shape[1])
    sums = reduce(np.add, parallel_map(partial(_summed, vectors, layout), paths.pieces(max(_LAGS))))
    spans = np.concatenate(
        [
            np.repeat(
                [0, 1], [vectors.shape[1], vectors.shape[1] + _triangle(layout.heading_axes)]
            ),
            np.repeat(_LAGS, len(layout.depths)),
            _LAGS,
        ]
    )
    return sums / np.maximum(np.diff(paths.bounds)[:, None] - spans, 1)


def _triangle(side: int) -> int:
    return side * (side + 1) // 2


def _summed(vectors: Array, layout: _Layout, piece: Piece) -> Array:
    width, lags = vectors.shape[1], len(layout.lags)
    widths = (width, width, _triangle(layout.heading_axes), lags * len(layout.depths), lags)
    sums = _Sums(*(np.zeros((len(piece.bounds) - 1, columns)) for columns in widths))
    _sum(vectors, piece, layout, sums, np.empty(width))
    return np.hstack(sums)


@inline
def _add_heading(step: Array, heading: Array) -> None:
    square = 0.0
    for axis in range(len(step)):
        square += step[axis] ** 2
    if square > 0:
        done = 0
        for high in range(len(step)):
            products, weight = heading[done : done + high + 1], step[high] / square
            for low in range(len(products)):
                products[low] += weight * step[low]
            done += high + 1


@inline
def _add_reach(here: Array, before: Array, depths: Array, reach: Array) -> float:
    """Returns the squared distance on all axes."""
    square, done = 0.0, 0
    for number in range(len(depths)):
        for axis in range(np.uint64(done), np.uint64(depths[number])):
            square += (np.float64(here[axis]) - before[axis]) ** 2
        reach[number] += math.sqrt(square)
        done = depths[number]
    return square


@kernel
def _sum(vectors: Array, piece: Piece, layout: _Layout, sums: _Sums, step: Array) -> None:
    for path in range(len(sums.centre)):
        start, centre, stride = piece.bounds[path], sums.centre[path], sums.stride[path]
        for point in range(max(start, piece.repeated), piece.bounds[path + 1]):
            here, before = vectors[piece.rows[point]], vectors[piece.rows[max(point - 1, start)]]
            for axis in range(len(step)):
                centre[axis] += here[axis]
                step[axis] = np.float64(here[axis]) - before[axis]
                stride[axis] += abs(step[axis])
            _add_heading(step[: layout.heading_axes], sums.heading[path])
            for number in range(len(layout.lags)):
                if point - layout.lags[number] >= start:
                    before = vectors[piece.rows[point - layout.lags[number]]]
                    reach = sums.reach[path, number * len(layout.depths) :]
                    sums.returns[path, number] += (
                        _add_reach(here, before, layout.depths, reach) == 0
                    )
