"""Least squares and pace regression, for several responses at once."""

from itertools import pairwise

import numpy as np

from semtools.arrays import Array
from semtools.geometry import principal_axes

# Features are float32, so a direction with less of the variance than this is rounding error.
_NEGLIGIBLE = 1e-10
# Pace regression's constants, as in Weka: see docs/classification.md.
_SPARE_ROWS = 20
_SEPARATION = 0.05
_INTERVAL = 3
_TRIM = 0.7
_CERTAIN = 10
# Ordering the columns takes cubic time for each class.
_MOST_COLUMNS = 500
_MOST_AXES = 200


def least_squares(values: Array, responses: Array) -> tuple[Array, Array]:
    """Weights and intercepts. Of several best fits, the one with the shortest weights."""
    mean = values.mean(axis=0)
    centred = values - mean
    axes, squares = principal_axes(centred)
    weights = axes @ (axes.T @ (centred.T @ responses) / squares[:, None])
    return weights, responses.mean(axis=0) - mean @ weights


def pace(values: Array, responses: Array) -> tuple[Array, Array]:
    """Wang and Witten's empirical Bayes estimator: weights and intercepts."""
    (height, width), mean = values.shape, values.mean(axis=0)
    centred = values - mean
    most_axes = min(height // 2 - 1, _MOST_AXES)
    if width > _MOST_COLUMNS or width > max(height - 1 - _SPARE_ROWS, most_axes):
        basis = principal_axes(centred)[0][:, : max(most_axes, 0)]
    else:
        basis = np.eye(width)[:, _independent_columns(centred.T @ centred)]
    design = np.column_stack([np.ones(height), centred @ basis])
    products = design.T @ design
    fits = np.stack([_pace(design, products, response) for response in responses.T], axis=1)
    weights = basis @ fits[1:]
    return weights, fits[0] - mean @ weights


def _independent_columns(products: Array) -> list[int]:
    """Those that are not combinations of earlier ones."""
    kept, floors = [], _NEGLIGIBLE * products.diagonal()
    for column, floor in enumerate(floors):
        if products[column, column] > floor:
            kept.append(column)
            products = _swept(products, column)
    return kept


def _swept(symmetric: Array, pivot: int) -> Array:
    return symmetric - np.outer(symmetric[pivot], symmetric[pivot] / symmetric[pivot, pivot])


def _pace(design: Array, products: Array, response: Array) -> Array:
    moments = design.T @ response
    order = _by_backward_elimination(products, moments)
    lower = np.linalg.cholesky(products[np.ix_(order, order)])
    effects = np.linalg.solve(lower, moments[order])
    residual = max(response @ response - effects @ effects, _NEGLIGIBLE)
    noise = np.sqrt(residual / max(len(design) - len(order), 1))
    fit = np.empty(len(order))
    fit[order] = np.linalg.solve(lower.T, noise * _shrunk(effects / noise))
    return fit


def _by_backward_elimination(products: Array, moments: Array) -> list[int]:
    """The intercept, then the columns from the last to be dropped to the first."""
    inverse = np.linalg.inv(products)
    weights, left, dropped = inverse @ moments, list(range(1, len(moments))), []
    while left:
        losses = weights[left] ** 2 / inverse.diagonal()[left]
        dropped.append(column := left.pop(int(losses.argmin())))
        weights = weights - inverse[column] * (weights[column] / inverse[column, column])
        inverse = _swept(inverse, column)
    return [0, *dropped[::-1]]


def _shrunk(effects: Array) -> Array:
    """Each effect's posterior mean, under a prior estimated from them all."""
    points = np.sort(effects)
    masses = np.concatenate([len(run) * _mixture(run) for run in _separate_runs(points)])
    points, masses = points[masses > 0], masses[masses > 0]
    logs = np.log(masses) - np.square(effects[:, None] - points) / 2
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    means = np.where(np.abs(effects) > _CERTAIN, effects, odds @ points / odds.sum(axis=1))
    return np.where(np.abs(means) > _TRIM, means, 0)


def _separate_runs(points: Array) -> list[Array]:
    """Cut sorted points at each gap that unit noise from either side would hardly cross."""
    from scipy.special import ndtr

    edges = [0]
    for gap in range(1, len(points)):
        upwards = ndtr(points[edges[-1] : gap] - points[gap]).sum()
        downwards = ndtr(points[gap - 1] - points[gap:]).sum()
        if max(upwards, downwards) < _SEPARATION:
            edges.append(gap)
    return [points[start:stop] for start, stop in pairwise([*edges, len(points)])]


def _mixture(points: Array) -> Array:
    """Shares of unit normals at the points that best predict how many fall beside each."""
    from scipy.optimize import nnls
    from scipy.special import ndtr

    lows = np.concatenate([points, points - _INTERVAL])[:, None]
    highs = np.concatenate([points + _INTERVAL, points])[:, None]
    # A point on an interval's end counts as half.
    seen = (np.sign(highs - points) + np.sign(points - lows)).mean(axis=1) / 2
    shares = nnls(ndtr(highs - points) - ndtr(lows - points), seen, maxiter=100 * len(points))[0]
    return shares / shares.sum()
