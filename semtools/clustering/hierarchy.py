"""Agglomerative clustering: the tree of merges, and cutting it."""

import numpy as np

from semtools.arrays import Array
from semtools.clustering.ward import ward_tree
from semtools.geometry import squared_distances
from semtools.runtime.memory import require_memory
from semtools.runtime.threads import even_parts

LINKAGES = ("ward", "average", "complete", "single")
_BLOCK_ROWS = 256


def merge_tree(points: Array, linkage: str = "ward") -> Array:
    """In scipy's form: a merge a row, as two nodes, their distance and their size."""
    if linkage == "ward":
        return ward_tree(points)
    size = len(points)
    require_memory(
        8 * size**2,
        f"{linkage} linkage of {size:,} rows",
        "keep fewer with --max-words or --vocab, or use --linkage ward",
    )
    from scipy.cluster import hierarchy

    return hierarchy.linkage(_condensed_distances(points), linkage)


def _condensed_distances(points: Array) -> Array:
    """As scipy's pdist, but by matrix products, which are many times quicker."""
    size = len(points)
    points = points - points.mean(axis=0, dtype=np.float64)
    distances, filled = np.empty(size * (size - 1) // 2), 0
    for start, stop in even_parts(size, _BLOCK_ROWS):
        block = squared_distances(points[start:stop], points[start:])
        for place, row in enumerate(block, 1):
            distances[filled : filled + len(row) - place] = row[place:]
            filled += len(row) - place
    return np.sqrt(distances, out=distances)


def leaf_order(tree: Array) -> list[int]:
    """The leaves as a drawing of the tree has them."""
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
