"""Exact t-SNE (van der Maaten and Hinton), which at a map's size ends before a library loads."""

from functools import partial

import numpy as np

from semtools.arrays import Array
from semtools.geometry import squared_distances
from semtools.kernels import kernel
from semtools.runtime.progress import track
from semtools.runtime.threads import even_parts, in_parts

_PERPLEXITY = 30
_STEPS, _EARLY_STEPS, _EXAGGERATION = 500, 125, 2
_PAIRS_A_PART = 1 << 21


def tsne(points: Array, start: Array) -> Array:
    """A plane in which each point keeps its neighbours. `start` is a first guess at it."""
    size = len(points)
    affinities = _affinities(points, min(_PERPLEXITY, max(size / 4, 2)))
    plane = np.ascontiguousarray(start.T * (1e-4 / start[:, 0].std()), np.float32)
    velocity, gains = np.zeros_like(plane), np.ones_like(plane)
    pulls, pushes = np.empty_like(plane), np.empty_like(plane)
    # The parts do not depend on the number of threads, so neither does the rounding of their sum.
    parts = even_parts(size, _PAIRS_A_PART // size)
    for step in track(range(_STEPS), "projecting", _STEPS):
        exaggeration = _EXAGGERATION if step < _EARLY_STEPS else 1
        total = sum(in_parts(partial(_forces, affinities, plane, pulls, pushes), parts))
        gradient = exaggeration * pulls - pushes / total
        gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        velocity = 0.8 * velocity - size / _EXAGGERATION * gains * gradient
        plane += velocity
    return plane.T


def _affinities(points: Array, perplexity: float) -> Array:
    """Each point's Gaussian is as wide as gives it this many neighbours, found by bisection."""
    distances = squared_distances(points)
    np.fill_diagonal(distances, distances.max())
    distances -= distances.min(axis=1, keepdims=True)
    distances /= distances.mean() or 1
    sharpness = np.ones((len(points), 1), np.float32)
    for step in 8 / 2 ** np.arange(12):
        exponents = np.minimum(distances * sharpness, 50)
        shares = np.exp(-exponents)
        np.fill_diagonal(shares, 0)
        totals = shares.sum(axis=1)
        entropy = np.log(totals) + np.einsum("ij,ij->i", shares, exponents) / totals
        sharpness[:, 0] *= np.exp(np.where(entropy > np.log(perplexity), step, -step))
    shares /= totals[:, None] * (2 * len(points))
    return np.ascontiguousarray(shares + shares.T)


@kernel
def _forces(
    affinities: Array, plane: Array, pulls: Array, pushes: Array, start: int, stop: int
) -> float:
    """Returns these points' part of the total nearness, by which pushes must still be divided."""
    total, one = 0.0, np.float32(1)
    for point in range(start, stop):
        pull_x = pull_y = push_x = push_y = near = np.float32(0)
        for other in range(plane.shape[1]):
            x, y = plane[0, point] - plane[0, other], plane[1, point] - plane[1, other]
            nearness = one / (one + x * x + y * y)
            pull, push = affinities[point, other] * nearness, nearness * nearness
            pull_x, pull_y = pull_x + pull * x, pull_y + pull * y
            push_x, push_y = push_x + push * x, push_y + push * y
            near += nearness
        pulls[0, point], pulls[1, point] = pull_x, pull_y
        pushes[0, point], pushes[1, point] = push_x, push_y
        total += float(near) - 1
    return total
