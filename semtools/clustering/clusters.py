"""What every way of clustering shares: numbering, the number of clusters, and scoring."""

from collections.abc import Sequence

import numpy as np

from semtools.arrays import Array
from semtools.clustering.hierarchy import cut, merge_tree
from semtools.clustering.kmeans import kmeans, normalised
from semtools.clustering.topics import FEWEST_DOCUMENTS
from semtools.geometry import squared_distances
from semtools.runtime.progress import note
from semtools.table import Table

_MOST_SUGGESTED = 100
_MOST_TRIED = 12
_SAMPLE, _TEXTS_SAMPLED = 400, 1000
# The mean silhouette from which clusters count as plainly apart.
_CLEAR = 0.4


def blank_documents(table: Table, rows: Array) -> Array:
    """Which rows are documents with no known word, such as blank lines, unless nearly all are.

    They lie far from all others, and would draw a cluster or a map's axis to themselves.
    """
    if table.feature_kind == "pooled":
        is_blank = np.count_nonzero(table.dense(), axis=1)[rows] == 0
        if np.count_nonzero(~is_blank) > 1:
            return is_blank
    return np.zeros(len(rows), bool)


def renumbered(clusters: Array) -> Array:
    """From 1, in the order of their first rows. Clusters of one row come last."""
    _, firsts, inverse, sizes = np.unique(
        clusters, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((firsts, sizes == 1)))[inverse] + 1


def matching_accuracy(clusters: Array, labels: Sequence[str]) -> float:
    """The share of rows that are right when clusters and classes are best paired one to one."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (clusters, labels))
    shared = np.zeros((rows.max() + 1, columns.max() + 1), np.int32)
    np.add.at(shared, (rows, columns), 1)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / len(labels))


def suggested_count(points: Array, seed: int, are_documents: bool) -> int:
    """The count with the best silhouette, if a few clusters stand out.

    Otherwise √(rows / 2), or for documents the best count up to that.
    """
    size, sample = len(points), _sample(points, _SAMPLE, seed)
    distances = np.sqrt(squared_distances(sample))
    tried = range(2, min(_MOST_TRIED, size // 2) + 1)
    scores = [_silhouette(distances, kmeans(sample, count, seed, 2)) for count in tried]
    if max(scores, default=0) >= _CLEAR:
        return tried[int(np.argmax(scores))]
    most = min(max(round((size / 2) ** 0.5), 2), _MOST_SUGGESTED)
    if are_documents and size >= FEWEST_DOCUMENTS:
        note("no number of clusters stands out clearly, so it is a guess; choose with -k")
        return _suggested_topics(points, most, seed)
    note("no number of clusters stands out, so it follows from that of the rows; choose with -k")
    return most


def _suggested_topics(points: Array, most: int, seed: int) -> int:
    """The count with the best silhouette over its own fourth root.

    Topics overlap, so the silhouette itself creeps up as they are cut into tight scraps. And a
    large corpus often halves best of all, which says little, so it gets a sixth of `most` or more.
    """
    sample = _sample(points, _TEXTS_SAMPLED, seed)
    distances = squared_distances(sample)
    spaced = np.geomspace(min(most, 10), most, 7).round().astype(int).tolist()
    tried = [count for count in sorted({*range(2, min(most, 10)), *spaced}) if count >= most // 6]
    scores = [_silhouette(distances, kmeans(sample, count, seed, 2)) for count in tried]
    return tried[int(np.argmax(np.array(scores) / np.array(tried) ** 0.25))]


def suggested_authors(unit_points: Array, seed: int) -> int:
    """The cut of Ward's tree with the best silhouette, however low: authors are many and close."""
    sample = _sample(unit_points, _TEXTS_SAMPLED, seed)
    tree, distances = merge_tree(sample), squared_distances(sample)
    tried = range(2, min(_MOST_SUGGESTED, len(sample) // 2) + 1)
    return max(tried, key=lambda count: _silhouette(distances, cut(tree, count)), default=2)


def _sample(points: Array, most: int, seed: int) -> Array:
    return normalised(points[np.sort(np.random.default_rng(seed).permutation(len(points))[:most])])


def _silhouette(distances: Array, clusters: Array) -> float:
    clusters = renumbered(clusters) - 1
    sizes, own = np.bincount(clusters), (np.arange(len(clusters)), clusters)
    if len(sizes) < 2:
        return 0
    sums = distances @ np.eye(len(sizes), dtype=distances.dtype)[clusters]
    within, means = sums[own] / np.maximum(sizes[clusters] - 1, 1), sums / sizes
    means[own] = np.inf
    between = means.min(axis=1)
    scores = (between - within) / np.maximum(np.maximum(within, between), 1e-12)
    return float(np.mean(scores * (sizes[clusters] > 1)))
