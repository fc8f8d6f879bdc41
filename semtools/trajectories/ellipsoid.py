"""The size of the least ellipsoid that encloses some points, within the flat that they span."""

import math
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline

# A direction whose squared extent is under this share of the largest is rounding error.
_FLAT = 1e-10
# No point's squared distance, in the ellipsoid's own units, is left more than this share above 1.
_TOLERANCE = 0.005
_MOST_ROUNDS = 20_000


class EllipsoidRoom(NamedTuple):
    """Scratch arrays, since kernels cannot allocate."""

    coordinates: Array
    inverse: Array
    corners: Array
    leverages: Array
    weights: Array
    pulled: Array

    @classmethod
    def of(cls, size: int) -> "EllipsoidRoom":
        coordinates, inverse = np.empty((2, size, size))
        return cls(coordinates, inverse, np.empty(size, np.int64), *np.empty((3, size)))


@inline
def dot(first: Array, second: Array, length: int) -> float:
    total = 0.0
    for axis in range(length):
        total += np.float64(first[axis]) * second[axis]
    return total


@inline
def mean_radius(gram: Array, count: int, room: EllipsoidRoom) -> float:
    """The geometric mean of the semi-axes. `gram` holds products of offsets from point 0."""
    rank, log_determinant = _span(gram, count, room)
    if not rank:
        return 0.0
    # Equal weights on its corners give a simplex its least ellipsoid.
    log_determinant -= (rank + 1) * math.log(rank + 1)
    if count > rank + 1:
        _as_mixtures_of_corners(count, rank, room)
        log_determinant += _grow(count, rank + 1, room)
    return math.sqrt(rank) * math.exp(log_determinant / (2 * rank))


@inline
def _span(gram: Array, count: int, room: EllipsoidRoom) -> tuple[int, float]:
    """Cholesky with pivots: the rank, and the log determinant of the pivots' Gram matrix.

    The pivots, with point 0, are the corners of a large simplex among the points.
    """
    left, coordinates = room.leverages, room.coordinates
    largest = log_determinant = 0.0
    for point in range(count):
        left[point] = gram[point, point]
        largest = max(largest, left[point])
    for rank in range(count):
        pivot = 0
        for point in range(count):
            pivot = point if left[point] > left[pivot] else pivot
        if left[pivot] <= _FLAT * largest:
            return rank, log_determinant
        room.corners[rank], height = pivot, math.sqrt(left[pivot])
        log_determinant += math.log(left[pivot])
        for point in range(count):
            coordinates[point, rank] = 0.0
            if left[point] >= 0 and point != pivot:
                known = dot(coordinates[point], coordinates[pivot], rank)
                coordinates[point, rank] = (gram[pivot, point] - known) / height
                left[point] = max(left[point] - coordinates[point, rank] ** 2, 0.0)
        coordinates[pivot, rank], left[pivot] = height, -1.0
    return count, log_determinant


@inline
def _as_mixtures_of_corners(count: int, rank: int, room: EllipsoidRoom) -> None:
    """Make the coordinates barycentric, point 0 being the last corner, and weigh the corners."""
    coordinates, corners, weights = room.coordinates, room.corners, room.weights
    corners[rank] = 0
    for point in range(count):
        weights[point] = 0
    for corner in corners[: rank + 1]:
        weights[corner] = 1 / (rank + 1)
    for point in range(count):
        if not weights[point]:
            shares, rest = coordinates[point], 1.0
            for axis in range(rank - 1, -1, -1):
                corner_at = coordinates[corners[axis]]
                share = shares[axis] / corner_at[axis]
                for lower in range(axis):
                    shares[lower] -= share * corner_at[lower]
                shares[axis], rest = share, rest - share
            shares[rank] = rest
    for number in range(rank + 1):
        for axis in range(rank + 1):
            coordinates[corners[number], axis] = axis == number
            room.inverse[number, axis] = (rank + 1) * (axis == number)


@inline
def _grow(count: int, size: int, room: EllipsoidRoom) -> float:
    """Khachiyan's algorithm with Wolfe's away steps: what it adds to the log determinant.

    Weight moves to the point that is farthest outside, or from the one that is deepest inside.
    """
    coordinates, inverse, _, leverages, weights, pulled = room
    for point in range(count):
        leverages[point] = size * dot(coordinates[point], coordinates[point], size)
    growth = 0.0
    for _ in range(_MOST_ROUNDS):
        outer = inner = 0
        for point in range(count):
            outer = point if leverages[point] > leverages[outer] else outer
            if weights[point] and (leverages[point] < leverages[inner] or not weights[inner]):
                inner = point
        if leverages[outer] <= size + _TOLERANCE * (size - 1):
            break
        chosen = outer if leverages[outer] - size >= size - leverages[inner] else inner
        leverage, emptying = leverages[chosen], -weights[chosen] / (1 - weights[chosen])
        move = max((leverage - size) / (size * max(leverage - 1, _FLAT)), emptying)
        stretch, scale = 1 - move + move * leverage, 1 / (1 - move)
        growth += (size - 1) * math.log(1 - move) + math.log(stretch)
        # Sherman and Morrison's update of the inverse, and of each point's leverage under it.
        for axis in range(size):
            pulled[axis] = dot(inverse[axis], coordinates[chosen], size)
        for axis in range(size):
            row, factor = inverse[axis], pulled[axis] * move / stretch
            for other in range(size):
                row[other] = (row[other] - factor * pulled[other]) * scale
        for point in range(count):
            fall = dot(coordinates[point], pulled, size) ** 2 * move / stretch
            leverages[point] = (leverages[point] - fall) * scale
            weights[point] *= 1 - move
        weights[chosen] = 0.0 if move == emptying else weights[chosen] + move
    return growth
