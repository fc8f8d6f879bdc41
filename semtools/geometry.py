"""Rows of a dense matrix as points: z-scores, principal axes and squared distances."""

import numpy as np

from semtools.arrays import Array

# Our tables are float32, so a direction with less of the variance than this is rounding error.
_NEGLIGIBLE = 1e-10


def standardising(values: Array) -> tuple[Array, Array]:
    """The mean of each column, and one over its standard deviation; 0 if it is constant."""
    mean, deviation = values.mean(axis=0, dtype=np.float64), values.std(axis=0, dtype=np.float64)
    varies = (values.max(axis=0) > values.min(axis=0)) & (deviation > 0)
    return mean, np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)


def z_scores(values: Array) -> Array:
    """Each column less its mean, in standard deviations. A constant column becomes 0."""
    mean, scale = standardising(values)
    return (values - mean) * scale


def principal_axes(centred: Array) -> tuple[Array, Array]:
    """Unit axes as columns, and the sum of squares along each, the largest first."""
    is_wide = centred.shape[1] > centred.shape[0]
    squares, axes = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    kept = np.flatnonzero(squares > _NEGLIGIBLE * max(squares[-1], _NEGLIGIBLE))[::-1]
    squares, axes = squares[kept], axes[:, kept]
    return centred.T @ (axes / np.sqrt(squares)) if is_wide else axes, squares


def squared_lengths(points: Array) -> Array:
    return np.einsum("ij,ij->i", points, points)


def squared_distances(points: Array, others: Array | None = None) -> Array:
    """From each point to each of `others`, or to each point. Centre them first, for precision."""
    others = points if others is None else others
    distances = -2 * points @ others.T
    distances += squared_lengths(points)[:, None] + squared_lengths(others)
    return np.maximum(distances, 0, out=distances)
