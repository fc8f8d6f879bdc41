"""Agglomerative clustering: the tree of merges, and cutting it."""

import numpy as np

from semtools.arrays import Array
from semtools.clustering.ward import ward_tree
from semtools.runtime.memory import require_memory

LINKAGES = ("ward", "average", "complete", "single")


def merge_tree(points: Array, linkage: str = "ward") -> Array:
    """In scipy's form: a merge a row, as two nodes, their distance and their size."""
    return ward_tree(points) if linkage == "ward" else _by_scipy(points, linkage, "euclidean")


def cosine_tree(unit_points: Array, linkage: str) -> Array:
    """The same with heights in 1 - cosine, which is half the squared distance.

    Ward's merges are then those of R's ward.D on cosine distances.
    """
    if linkage == "ward":
        tree = ward_tree(unit_points)
        tree[:, 2] **= 2
    else:
        tree = _by_scipy(unit_points, linkage, "sqeuclidean")
    tree[:, 2] /= 2
    return tree


def distance_tree(distances: Array, linkage: str) -> Array:
    """The same from a square table of distances."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    return hierarchy.linkage(squareform(distances, checks=False), linkage)


def _by_scipy(points: Array, linkage: str, metric: str) -> Array:
    require_memory(
        8 * len(points) ** 2,
        f"{linkage} linkage of {len(points):,} rows",
        "keep fewer with --max-words or --vocab, or use --linkage ward",
    )
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    return hierarchy.linkage(pdist(points, metric), linkage)


def leaf_order(tree: Array) -> list[int]:
    """The leaves as a drawing of the tree has them. Importing scipy would outlast the job."""
    size, order = len(tree) + 1, []
    waiting = [2 * size - 2]
    while waiting:
        if (node := waiting.pop()) < size:
            order.append(node)
        else:
            waiting += tree[node - size, 1::-1].astype(int).tolist()
    return order


def cut(tree: Array, count: int) -> Array:
    """Each leaf's cluster before the last `count` - 1 merges."""
    size = len(tree) + 1
    roots = np.arange(2 * size - 1)
    for merge in reversed(range(size - count)):
        roots[tree[merge, :2].astype(int)] = roots[size + merge]
    return roots[:size]
