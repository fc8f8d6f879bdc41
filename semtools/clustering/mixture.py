"""A mixture of Gaussians, fitted by EM from a k-means start.

A Gaussian's log density is linear in a point's terms (1, x and products of its coordinates), and
its fit needs only their sums, so a step is a matrix product and a sum.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.clustering.kmeans import kmeans, normalised
from semtools.kernels import kernel
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import track
from semtools.runtime.threads import even_parts

_MOST_STEPS = 100
# In mean log likelihood.
_LEAST_GAIN = 1e-3
_MOST_PARTS = 8
# A component this far below a point's likeliest, in log density, gets none of it.
_NEGLIGIBLE = -9
_BLOCK_CELLS = 1 << 18
_MOST_CELLS_IN_DOUBLE = 1 << 20
# Added to each variance, as a share of the table's, so that no cluster collapses to a point.
_FLOORS = {np.float64: 1e-6, np.float32: 1e-4}


@dataclass(frozen=True)
class _Shape:
    products: Callable[[Array], Array]
    # From the means of x and of the products, and the floor: the factors of x and of the
    # products in each log density, and the log of each determinant.
    fit: Callable[[Array, Array, float], tuple[Array, Array, Array]]


def _fit_diagonal(means: Array, squares: Array, floor: float) -> tuple[Array, Array, Array]:
    variances = np.maximum(squares - means**2, 0) + floor
    return means / variances, -0.5 / variances, np.log(variances).sum(axis=1)


def _pair_products(points: Array) -> Array:
    return np.hstack([points[:, axis:] * points[:, [axis]] for axis in range(points.shape[1])])


def _fit_full(means: Array, products: Array, floor: float) -> tuple[Array, Array, Array]:
    count, width = means.shape
    rows, columns = np.triu_indices(width)
    covariances = np.empty((count, width, width))
    covariances[:, rows, columns] = covariances[:, columns, rows] = products
    covariances += floor * np.eye(width) - means[:, :, None] * means[:, None]
    precisions = np.linalg.inv(covariances)
    quadratic = precisions[:, rows, columns] * np.where(rows == columns, -0.5, -1)
    return np.einsum("kij,kj->ki", precisions, means), quadratic, np.linalg.slogdet(covariances)[1]


COVARIANCES = {
    "diagonal": _Shape(np.square, _fit_diagonal),
    "full": _Shape(_pair_products, _fit_full),
}


def mixture(points: Array, count: int, seed: int = 0, covariance: str = "diagonal") -> Array:
    """Each point's likeliest component."""
    shape, width = COVARIANCES[covariance], points.shape[1]
    is_full = covariance == "full"
    require_memory(
        is_full * 80 * max(count, 32) * width**2,
        f"fitting {count:,} full covariances in {width:,} dimensions",
        "leave out --covariance full",
    )
    clusters = kmeans(points, count, seed)
    count = int(clusters.max()) + 1
    if count == 1:
        return clusters
    dtype = np.float64 if is_full or points.size <= _MOST_CELLS_IN_DOUBLE else np.float32
    points = normalised(points).astype(dtype, copy=False)
    floor = _FLOORS[dtype] * float(np.vdot(points, points)) / points.size
    breadth = 1 + width + shape.products(points[:1]).size
    blocks = even_parts(len(points), max(_BLOCK_CELLS // max(breadth, count), 64))
    # Refitting after each part of a long table, as Neal and Hinton do, saves about half the passes.
    parts = np.array_split(blocks, min(_MOST_PARTS, len(blocks)))
    sums = np.zeros((len(parts), count, breadth))
    factors, previous = None, -np.inf
    for step in track(range(_MOST_STEPS), "fitting"):
        likelihood = 0.0
        for part, own_sums in zip(parts, sums, strict=True):
            if step:
                factors = _factors(sums.sum(axis=0), width, shape, floor).astype(dtype)
            own_sums[:] = 0
            for start, stop in part:
                block, likeliest = points[start:stop], clusters[start:stop]
                terms = np.hstack([np.ones_like(block[:, :1]), block, shape.products(block)])
                if factors is None:
                    densities = np.where(likeliest[:, None] == np.arange(count), 0, -np.inf)
                else:
                    densities = terms @ factors.T
                likeliest[:] = densities.argmax(axis=1)
                densities = densities.astype(dtype, copy=False)
                likelihood += _share_out(terms, densities, likeliest, own_sums)
        if step > 1 and likelihood - previous < _LEAST_GAIN * len(points):
            break
        previous = likelihood
    return clusters


@kernel
def _share_out(terms: Array, densities: Array, likeliest: Array, sums: Array) -> float:
    """Add each point's terms to the components by their shares. Returns the log likelihood."""
    likelihood = 0.0
    for point in range(len(terms)):
        row, peak, total = terms[point], densities[point, likeliest[point]], 0.0
        for density in densities[point]:
            if density - peak > _NEGLIGIBLE:
                total += np.exp(density - peak)
        for component, density in enumerate(densities[point]):
            if density - peak > _NEGLIGIBLE:
                share, own = np.exp(density - peak) / total, sums[component]
                for term in range(len(row)):
                    own[term] += share * row[term]
        likelihood += peak + np.log(total)
    return likelihood


def _factors(sums: Array, width: int, shape: _Shape, floor: float) -> Array:
    masses = sums[:, :1] + 1e-30
    means, products = np.hsplit(sums[:, 1:] / masses, [width])
    linear, quadratic, volumes = shape.fit(means, products, floor)
    constants = np.log(masses[:, 0]) - (volumes + (linear * means).sum(axis=1)) / 2
    return np.hstack([constants[:, None], linear, quadratic])
