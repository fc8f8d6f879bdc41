"""Bringing points down to the two dimensions of a map."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.learning.kmeans import normalised

Projected = tuple[Array, tuple[str, str]]


def principal_plane(points: Array, seed: int) -> Projected:
    centred = points - points.mean(axis=0, dtype=np.float64)
    if len(centred) < centred.shape[1]:
        variances, turns = np.linalg.eigh(centred @ centred.T)
        plane = turns[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))
    else:
        variances, turns = np.linalg.eigh(centred.T @ centred)
        plane = centred @ turns[:, :-3:-1]
    plane = as_plane(plane * np.where(plane.max(axis=0) < -plane.min(axis=0), -1, 1))
    shares = (plane**2).sum(axis=0) / (variances.sum() or 1)
    first, second = (f"component {n + 1} ({shares[n]:.0%} of the variance)" for n in range(2))
    return plane, (first, second)


def neighbour_plane(points: Array, seed: int) -> Projected:
    if len(points) < 4 or not np.ptp(points, axis=0).any() or points.shape[1] < 2:
        return principal_plane(points, seed)
    from sklearn.manifold import TSNE

    perplexity = min(30, (len(points) - 1) / 3)
    plane = TSNE(perplexity=perplexity, random_state=seed).fit_transform(normalised(points))
    return principal_plane(plane, seed)[0], ("", "")


def as_plane(points: Array) -> Array:
    """Points of one dimension lie on a line."""
    return np.pad(points.astype(np.float64), ((0, 0), (0, 2 - points.shape[1])))


PROJECTIONS: dict[str, Callable[[Array, int], Projected]] = {
    "pca": principal_plane,
    "tsne": neighbour_plane,
}
