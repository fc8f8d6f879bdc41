"""What every way of clustering shares: numbering, the number of clusters, and scoring."""

from collections.abc import Sequence

import numpy as np

from semtools.arrays import Array


def numbered(clusters: Array) -> Array:
    """From 1, largest first; of equal ones, the one whose first row comes first."""
    _, firsts, inverse, sizes = np.unique(
        clusters, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((firsts, -sizes)))[inverse] + 1


def matching_accuracy(clusters: Array, labels: Sequence[str]) -> float:
    """The share of rows that are right when clusters and classes are best paired one to one."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (clusters, labels))
    shared = np.zeros((rows.max() + 1, columns.max() + 1), np.int32)
    np.add.at(shared, (rows, columns), 1)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / len(labels))
