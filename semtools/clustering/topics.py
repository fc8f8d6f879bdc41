"""Document vectors without what sets no topic apart."""

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.geometry import principal_axes

# The mean of fewer documents is too much their own to stand for what all texts share.
FEWEST_DOCUMENTS = 40
# An axis far longer than the next is a real divide, such as two languages, and must stay plain.
_MOST_SHRINKING = 0.5


def residuals(vectors: Array) -> Array:
    """Unit rows, without the direction of their mean, which common words give to every text."""
    vectors = unit_rows(vectors)
    if len(vectors) < FEWEST_DOCUMENTS:
        return vectors
    common = unit_rows(vectors.mean(axis=0, keepdims=True))
    return unit_rows(vectors - (vectors @ common.T) * common)


def topics(vectors: Array) -> Array:
    """The residuals, with their longest principal axis shrunk towards the length of the second.

    Where function words were counted, that axis mostly runs from chat to formal prose or lists.
    """
    points = residuals(vectors)
    if len(points) < FEWEST_DOCUMENTS:
        return points
    centred = points - points.mean(axis=0)
    axes, squares = principal_axes(centred)
    if len(squares) < 2:
        return points
    kept = max(float(np.sqrt(squares[1] / squares[0])), _MOST_SHRINKING)
    return unit_rows(centred - (1 - kept) * np.outer(centred @ axes[:, 0], axes[:, 0]))
