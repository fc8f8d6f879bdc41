"""The shortest route from the first of some points to the last, through all the others."""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline

# The work of an exact answer doubles with each point.
MOST_EXACT = 10
_LONGEST_MOVED = 3
_ROUNDING = 1e-9


class RouteRoom(NamedTuple):
    """Scratch arrays, since kernels cannot allocate."""

    route: Array
    by_subset: Array

    @classmethod
    def of(cls, size: int) -> "RouteRoom":
        return cls(np.empty(size, np.uint32), np.empty((1 << MOST_EXACT - 2, MOST_EXACT - 2)))


@inline
def shortest_route(distances: Array, count: int, length: float, room: RouteRoom) -> float:
    """Its length, given that of the points in their own order. Past MOST_EXACT, a near miss."""
    if count <= 3:
        return length
    if count <= MOST_EXACT:
        return _held_karp(distances, count - 2, room.by_subset)
    route = room.route[:count]
    for place in range(count):
        route[place] = place
    least, saving = _ROUNDING * length, length
    while saving > 0:
        saving = _reverse_parts(distances, route, least) + _move_parts(distances, route, least)
        length -= saving
    return length


@inline
def _held_karp(distances: Array, inner: int, by_subset: Array) -> float:
    """`by_subset[s, p]` is the shortest way through the set s of inner points that ends at p."""
    for subset in range(1, 1 << inner):
        for last in range(inner):
            best, before = np.inf, subset ^ 1 << last
            if not before:
                best = distances[0, last + 1]
            elif before < subset:
                for other in range(inner):
                    best = min(best, by_subset[before, other] + distances[last + 1, other + 1])
            by_subset[subset, last] = best
    best = np.inf
    for last in range(inner):
        best = min(best, by_subset[(1 << inner) - 1, last] + distances[inner + 1, last + 1])
    return best


@inline
def _reverse(route: Array, first: int, last: int) -> None:
    for step in range((last - first + 1) // 2):
        route[first + step], route[last - step] = route[last - step], route[first + step]


@inline
def _reverse_parts(distances: Array, route: Array, least: float) -> float:
    """A pass of 2-opt: the length saved by walking parts of the route backwards."""
    saved = 0.0
    for first in range(1, len(route) - 2):
        before = distances[route[first - 1]]
        for last in range(first + 1, len(route) - 1):
            head, tail, after = route[first], route[last], route[last + 1]
            saving = before[head] + distances[tail, after] - before[tail] - distances[head, after]
            if saving > least:
                _reverse(route, first, last)
                saved += saving
    return saved


@inline
def _move_parts(distances: Array, route: Array, least: float) -> float:
    """A pass of Or-opt: the length saved by moving short parts elsewhere, either way round."""
    saved = 0.0
    for size in range(1, _LONGEST_MOVED + 1):
        for first in range(1, len(route) - size):
            last = first + size - 1
            head, tail = distances[route[first]], distances[route[last]]
            before, after = route[first - 1], route[last + 1]
            freed = head[before] + tail[after] - distances[before, after]
            for gap in range(len(route) - 1):
                left, right = route[gap], route[gap + 1]
                forwards, backwards = head[left] + tail[right], tail[left] + head[right]
                saving = freed + distances[left, right] - min(forwards, backwards)
                if saving > least and not first - 1 <= gap <= last:
                    if forwards < backwards:
                        _reverse(route, first, last)
                    # Two reversals swap the part, itself reversed, with what lies up to the gap.
                    if gap > last:
                        _reverse(route, last + 1, gap)
                        _reverse(route, first, gap)
                    else:
                        _reverse(route, gap + 1, first - 1)
                        _reverse(route, gap + 1, last)
                    saved += saving
                    break
    return saved
