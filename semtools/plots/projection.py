"""Bringing points down to the two dimensions of a map."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array
from semtools.clustering.kmeans import normalised
from semtools.geometry import principal_axes, squared_distances
from semtools.plots.tsne import tsne
from semtools.runtime.threads import even_parts
from semtools.similarity.neighbours import top

Projected = tuple[Array, tuple[str, str]]

TSNE_CAPTION = "t-SNE: neighbours stay near, but long distances mean little"
# The share of the variance with which a flat projection is a fair picture.
_FAITHFUL = 0.6
# Fewer points have no neighbourhoods to keep.
_LEAST_FOR_TSNE = 12
# The time of t-SNE grows with the square of this.
_MOST_LAID_OUT = 3000
_GUIDES, _ROWS_A_BLOCK = 5, 2048


def _principal(points: Array) -> tuple[Array, Array]:
    """The first two principal components, and their shares of the variance."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    # At unit scale, no variance is too small to count or too large to square.
    unit = np.abs(centred).max() or 1
    axes, squares = principal_axes(centred / unit)
    plane = as_plane(centred @ axes[:, :2])
    plane *= np.where(plane.max(axis=0) < -plane.min(axis=0), -1, 1)
    return plane, np.square(plane / unit).sum(axis=0) / (squares.sum() or 1)


def principal_plane(points: Array) -> Projected:
    plane, shares = _principal(points)
    first, second = (f"component {n + 1} ({shares[n]:.0%} of the variance)" for n in range(2))
    return plane, (first, second)


def neighbour_plane(points: Array) -> Projected:
    start, shares = _principal(points)
    if len(points) < 4 or not shares.any():
        return principal_plane(points)
    points = normalised(points)
    laid_out = np.sort(np.random.default_rng(0).permutation(len(points))[:_MOST_LAID_OUT])
    plane = fixed = tsne(points[laid_out], start[laid_out])
    if len(laid_out) < len(points):
        blocks = (points[slice(*part)] for part in even_parts(len(points), _ROWS_A_BLOCK))
        plane = np.concatenate([_beside(block, points[laid_out], fixed) for block in blocks])
        plane[laid_out] = fixed
    return _principal(plane)[0], (TSNE_CAPTION, "")


def _beside(points: Array, guides: Array, places: Array) -> Array:
    """Places among each point's nearest guides. Guides that lie far from the nearest count less."""
    near = places[top(-squared_distances(points, guides), _GUIDES).columns.reshape(-1, _GUIDES)]
    weights = 1 / (1 + np.square(near - near[:, :1]).sum(axis=2, keepdims=True))
    return (near * weights).sum(axis=1) / weights.sum(axis=1)


def fitting_plane(points: Array) -> Projected:
    is_flat = len(points) < _LEAST_FOR_TSNE or _principal(points)[1].sum() >= _FAITHFUL
    return principal_plane(points) if is_flat else neighbour_plane(points)


def as_plane(points: Array) -> Array:
    """Points of one dimension lie on a line."""
    return np.pad(points.astype(np.float64), ((0, 0), (0, 2 - points.shape[1])))


PROJECTIONS: dict[str, Callable[[Array], Projected]] = {
    "auto": fitting_plane,
    "pca": principal_plane,
    "tsne": neighbour_plane,
}
