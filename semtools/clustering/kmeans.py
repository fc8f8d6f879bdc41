"""k-means by Hartigan's rule, which reaches a lower inertia than Lloyd's in fewer passes."""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.geometry import squared_lengths
from semtools.kernels import inline, kernel
from semtools.runtime.progress import track
from semtools.runtime.threads import even_parts

# The multiplications that one pass of every start may take together.
_WORK_OF_STARTS = 100_000_000
_LEAST_SAMPLE = 5000
_SAMPLE_A_CLUSTER = 40
_MOST_ROUNDS = 200
_SWEEPS_A_ROUND = 2
_LEAST_GAIN = 2e-4
_BLOCK_CELLS = 1 << 18


class _Clusters(NamedTuple):
    of_point: Array
    centres: Array
    sizes: Array


def kmeans(points: Array, count: int, seed: int = 0, most_starts: int = 10) -> Array:
    """Each point's cluster. Fewer than `count` distinct points make fewer clusters."""
    points = normalised(points)
    rng = np.random.default_rng(seed)
    wanted = max(_LEAST_SAMPLE, _SAMPLE_A_CLUSTER * count)
    is_sampled = len(points) > 2 * wanted
    sample = points[np.sort(rng.choice(len(points), wanted, False))] if is_sampled else points
    starts = min(max(_WORK_OF_STARTS // (sample.size * count), 1), most_starts)
    tries = (_refined(sample, _spread_seeds(sample, count, rng)) for _ in range(starts))
    best, _ = min(tries, key=lambda tried: tried[1])
    if is_sampled:
        is_short = len(best.centres) < count
        best, _ = _refined(points, _spread_seeds(points, count, rng) if is_short else best.centres)
    return best.of_point


def normalised(points: Array) -> Array:
    """Centred and within ±1 or so, where float32 tells near points apart and cannot overflow."""
    centred = points - points.mean(axis=0, dtype=np.float64).astype(np.result_type(points, "f4"))
    centred /= max(centred.max(), -centred.min()) or 1
    return np.ascontiguousarray(centred, np.float32)


def _spread_seeds(points: Array, count: int, rng: "np.random.Generator") -> Array:
    """Greedy k-means++: of a few points drawn by their distance, the one that helps most."""
    squares = squared_lengths(points)
    seeds = [int(rng.integers(len(points)))]
    nearest = _squared_distances(points, seeds[0])
    while len(seeds) < count and nearest.any():
        running = np.cumsum(nearest, dtype=np.float64)
        draws = rng.random(2 + int(np.log(count))) * running[-1]
        drawn = np.searchsorted(running, draws, "right")
        distances = squares[drawn, None] - 2 * points[drawn] @ points.T + squares
        seeds.append(int(drawn[np.minimum(distances, nearest).sum(axis=1).argmin()]))
        np.minimum(nearest, _squared_distances(points, seeds[-1]), out=nearest)
    return points[seeds]


def _squared_distances(points: Array, origin: int) -> Array:
    """From differences, so that a copy of the origin is at exactly 0 and is never drawn."""
    distances = np.empty(len(points), np.float32)
    _measure(points, origin, distances)
    return distances


def _refined(points: Array, centres: Array) -> tuple[_Clusters, float]:
    """A matrix product finds each point a rival cluster; cheap sweeps then try only that one."""
    of_point = np.full(len(points), -1, np.int32)
    clusters = _Clusters(of_point, centres.copy(), np.full(len(centres), np.inf, np.float32))
    of_point[:] = _rivals(points, clusters)
    sums = np.empty(centres.shape)
    _average(points, clusters, sums)
    inertia = _inertia(points, clusters)
    for _ in track(range(_MOST_ROUNDS), "clustering"):
        rivals = _rivals(points, clusters)
        gain = sum(_sweep(points, clusters, rivals) for _ in range(_SWEEPS_A_ROUND))
        inertia -= gain
        if gain <= (_LEAST_GAIN * inertia if len(points) >= _LEAST_SAMPLE else 0):
            break
    return clusters, inertia


def _rivals(points: Array, clusters: _Clusters) -> Array:
    """For each point, the other cluster whose inertia it would raise least."""
    centres = clusters.centres
    weights = 1 - 1 / (clusters.sizes + 1)
    squares = squared_lengths(centres)
    rivals = np.empty(len(points), np.int32)
    for start, stop in even_parts(len(points), _BLOCK_CELLS // len(centres)):
        block = points[start:stop]
        costs = block @ centres.T
        _price(block, clusters.of_point[start:stop], squares, weights, costs)
        rivals[start:stop] = costs.argmin(axis=1)
    return rivals


@kernel
def _price(points: Array, of_point: Array, squares: Array, weights: Array, costs: Array) -> None:
    """`costs` holds the products of points and centres at first."""
    for point in range(len(points)):
        square = np.float32(0)
        for axis in range(points.shape[1]):
            square += points[point, axis] * points[point, axis]
        for cluster in range(len(squares)):
            product = costs[point, cluster]
            costs[point, cluster] = weights[cluster] * (
                square + squares[cluster] - product - product
            )
        if of_point[point] >= 0:
            costs[point, of_point[point]] = np.inf


@inline
def _gap(first: Array, row: int, second: Array, other: int) -> float:
    total = np.float32(0)
    for axis in range(first.shape[1]):
        step = first[row, axis] - second[other, axis]
        total += step * step
    return float(total)


@kernel
def _measure(points: Array, origin: int, distances: Array) -> None:
    for point in range(len(points)):
        distances[point] = _gap(points, point, points, origin)


@kernel
def _average(points: Array, clusters: _Clusters, sums: Array) -> None:
    of_point, centres, sizes = clusters
    sums[:], sizes[:] = 0, 0
    for point in range(len(points)):
        cluster = of_point[point]
        sizes[cluster] += 1
        for axis in range(points.shape[1]):
            sums[cluster, axis] += points[point, axis]
    for cluster in range(len(sizes)):
        for axis in range(points.shape[1] if sizes[cluster] else 0):
            centres[cluster, axis] = sums[cluster, axis] / sizes[cluster]


@kernel
def _inertia(points: Array, clusters: _Clusters) -> float:
    total = 0.0
    for point in range(len(points)):
        total += _gap(points, point, clusters.centres, clusters.of_point[point])
    return total


@kernel
def _sweep(points: Array, clusters: _Clusters, rivals: Array) -> float:
    """Move each point to its rival if that lowers the inertia, and return by how much in all."""
    of_point, centres, sizes = clusters
    gain = 0.0
    for point in range(len(points)):
        old, new = of_point[point], rivals[point]
        if sizes[old] < 2 or old == new:
            continue
        saved = _gap(points, point, centres, old) * sizes[old] / (sizes[old] - 1)
        added = _gap(points, point, centres, new) * sizes[new] / (sizes[new] + 1)
        # The margin keeps rounding from passing a point to and fro.
        if added < saved * 0.99999 - 1e-13:
            gain += saved - added
            sizes[old] -= 1
            sizes[new] += 1
            shrunk, grown = sizes[old], sizes[new]
            for axis in range(points.shape[1]):
                centres[old, axis] -= (points[point, axis] - centres[old, axis]) / shrunk
            for axis in range(points.shape[1]):
                centres[new, axis] += (points[point, axis] - centres[new, axis]) / grown
            of_point[point], rivals[point] = new, old
    return gain
