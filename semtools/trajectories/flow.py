"""The named measures of how speech or a story moves: coherence, forward flow, speed and others."""

import math
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import SENTENCE
from semtools.kernels import inline, kernel, prefetch
from semtools.trajectories.ellipsoid import EllipsoidRoom, dot, mean_radius
from semtools.trajectories.paths import Paths
from semtools.trajectories.routes import RouteRoom, shortest_route

FLOW_COLUMNS = [
    "coherence",
    "coherence_min",
    "coherence2",
    "tangentiality",
    "forward_flow",
    "speed",
    "volume",
    "circuitousness",
]
BY_SENTENCE = 0
# Volume and circuitousness take far more than linear time, so they are means over such stretches.
STRETCH = 256
_FETCH_AHEAD = 8

# What is known of the path being read. A path's measures are made of these sums.
(
    _POINTS,
    _WORDS,
    _WEIGHT,
    _COHERENCE,
    _LEAST,
    _COHERENCE2,
    _LIKE_FIRST,
    _LIKE_FIRST_BY_PLACE,
    _FORWARD_FLOW,
    _DISTANCE,
    _VOLUME,
    _CIRCUITOUSNESS,
) = range(12)


class _Path(NamedTuple):
    """The path being read."""

    sums: Array
    # The weighted sum of the words of the point under way.
    total: Array
    # The latest points, in a ring, and one over the length of each.
    recent: Array
    scales: Array
    # The first point and the sum of all of them, each point at length 1.
    first: Array
    earlier: Array


class _Room(NamedTuple):
    offsets: Array
    gram: Array
    distances: Array
    ellipsoid: EllipsoidRoom
    route: RouteRoom


def flow_measures(vectors: Array, weights: Array, words: int, paths: Paths) -> Array:
    """Each path's measures, NaN where it is too short for one.

    A point is the weighted mean of so many known `words`, or of a sentence's. Paths hold marks.
    """
    width = vectors.shape[1]
    ring = np.zeros((STRETCH, width)), np.zeros(STRETCH)
    path = _Path(np.zeros(_CIRCUITOUSNESS + 1), np.zeros(width), *ring, *np.zeros((2, width)))
    gram, distances = np.empty((2, STRETCH, STRETCH))
    room = _Room(
        np.empty_like(ring[0]), gram, distances, EllipsoidRoom.of(STRETCH), RouteRoom.of(STRETCH)
    )
    measures = np.full((len(paths), len(FLOW_COLUMNS)), np.nan)
    for rows, ends, finished in paths.stream():
        _measure(rows, ends, vectors, weights, words, path, room, measures[finished])
    # No digit beyond those of the float32 vectors means anything.
    return (measures.round(10) + 0.0).astype(np.float32)


@kernel
def _measure(
    rows: Array,
    ends: Array,
    vectors: Array,
    weights: Array,
    words: int,
    path: _Path,
    room: _Room,
    measures: Array,
) -> None:
    sums, total, width = path.sums, path.total, vectors.shape[1]
    at = number = 0
    while at < len(rows) or number < len(ends):
        is_end = number < len(ends) and at == ends[number]
        row = -SENTENCE if is_end else rows[at]
        at += not is_end
        if row >= 0:
            coming = rows[min(at + _FETCH_AHEAD, len(rows) - 1)] * width
            for offset in range(0, width, 16):
                prefetch(vectors, coming + offset)
            vector, weight = vectors[row], weights[row]
            for axis in range(width):
                total[axis] += weight * vector[axis]
            sums[_WORDS] += 1
            sums[_WEIGHT] += weight
        is_full = row == -SENTENCE if words == BY_SENTENCE else sums[_WORDS] == words
        is_new = is_full and sums[_WORDS] > 0
        if is_new:
            _add_point(path)
        count = int(sums[_POINTS])
        # The last stretch steps back to be full.
        if (is_new and count % STRETCH == 0) or (is_end and count % STRETCH):
            _add_stretch(path, count, room)
        if is_end:
            _finish(path, measures[number])
            number += 1


@inline
def _add_point(path: _Path) -> None:
    sums, total, recent, scales, first, earlier = path
    count, width = int(sums[_POINTS]), len(total)
    point, share = recent[count % STRETCH], 1 / sums[_WEIGHT]
    for axis in range(width):
        point[axis], total[axis] = total[axis] * share, 0
    square = dot(point, point, width)
    scale = scales[count % STRETCH] = 1 / math.sqrt(square) if square else 0.0
    if count:
        before = recent[(count - 1) % STRETCH]
        cosine = dot(point, before, width) * scale * scales[(count - 1) % STRETCH]
        sums[_COHERENCE] += cosine
        sums[_LEAST] = min(sums[_LEAST], cosine) if count > 1 else cosine
        like_first = dot(point, first, width) * scale
        sums[_LIKE_FIRST] += like_first
        sums[_LIKE_FIRST_BY_PLACE] += count * like_first
        sums[_FORWARD_FLOW] += 1 - dot(point, earlier, width) * scale / count
        square = 0.0
        for axis in range(width):
            square += (point[axis] - before[axis]) ** 2
        sums[_DISTANCE] += math.sqrt(square)
    else:
        for axis in range(width):
            first[axis], earlier[axis] = point[axis] * scale, 0
    if count > 1:
        place = (count - 2) % STRETCH
        sums[_COHERENCE2] += dot(point, recent[place], width) * scale * scales[place]
    for axis in range(width):
        earlier[axis] += point[axis] * scale
    sums[_POINTS], sums[_WORDS], sums[_WEIGHT] = count + 1, 0, 0


@inline
def _add_stretch(path: _Path, seen: int, room: _Room) -> None:
    count, width, offsets, gram = min(seen, STRETCH), len(path.total), room.offsets, room.gram
    origin, distances, length = path.recent[(seen - count) % STRETCH], room.distances, 0.0
    for point in range(count):
        here, offset = path.recent[(seen - count + point) % STRETCH], offsets[point]
        for axis in range(width):
            offset[axis] = here[axis] - origin[axis]
        for other in range(point + 1):
            gram[point, other] = gram[other, point] = dot(offset, offsets[other], width)
        for other in range(point + 1):
            square = gram[point, point] + gram[other, other] - 2 * gram[point, other]
            distances[point, other] = distances[other, point] = math.sqrt(max(square, 0.0))
        length += distances[point, max(point - 1, 0)]
    path.sums[_VOLUME] += mean_radius(gram, count, room.ellipsoid)
    shortest = shortest_route(distances, count, length, room.route)
    path.sums[_CIRCUITOUSNESS] += length / shortest if shortest else 1.0


@inline
def _finish(path: _Path, measures: Array) -> None:
    sums = path.sums
    steps, stretches = sums[_POINTS] - 1, math.ceil(sums[_POINTS] / STRETCH)
    if steps >= 1:
        measures[0], measures[1] = sums[_COHERENCE] / steps, sums[_LEAST]
        measures[4], measures[5] = sums[_FORWARD_FLOW] / steps, sums[_DISTANCE] / steps
        measures[6], measures[7] = sums[_VOLUME] / stretches, sums[_CIRCUITOUSNESS] / stretches
    if steps >= 2:
        measures[2] = sums[_COHERENCE2] / (steps - 1)
        # The least-squares slope against the places 1, 2... steps.
        covariation = sums[_LIKE_FIRST_BY_PLACE] - (steps + 1) / 2 * sums[_LIKE_FIRST]
        measures[3] = covariation / (steps * (steps * steps - 1) / 12)
    for place in range(len(sums)):
        sums[place] = 0
    for axis in range(len(path.total)):
        path.total[axis] = 0
