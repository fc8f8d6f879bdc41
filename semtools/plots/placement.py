"""Placing labels so that none covers another. A box is left, bottom, right, top."""

from collections.abc import Callable, Sequence

import numpy as np

from semtools.arrays import Array

# From a label's width and height to the offsets of its lower left corner, best first.
Offers = Callable[[Array], Array]


def place(
    anchors: Array,
    sizes: Array,
    frame: Array,
    obstacles: Array,
    rounds: Sequence[Offers],
    clearance: float = 0,
) -> tuple[Array, Array]:
    """Each label's lower left corner, or NaN if it has no room, and the round that placed it.

    Every label gets to try the places of one round before any tries those of the next. Within a
    round it prefers a place with little else within `clearance`, so that it is plain whose it is.
    """
    margin = clearance * np.array([-1, -0.3, 1, 0.3])
    corners, found_in = np.full((len(sizes), 2), np.nan), np.full(len(sizes), -1)
    taken, count = np.vstack([obstacles, np.empty((len(sizes), 4))]).T.copy(), len(obstacles)
    for number, offers in enumerate(rounds):
        for label in np.flatnonzero(found_in < 0):
            lows = anchors[label] + offers(sizes[label])
            boxes = np.hstack([lows, lows + sizes[label]])
            boxes = boxes[((boxes[:, :2] >= frame[:2]) & (boxes[:, 2:] <= frame[2:])).all(axis=1)]
            if not len(boxes):
                continue
            reach = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
            near = taken[:, np.flatnonzero(_overlaps(reach[None] + margin, taken[:, :count]))]
            free = boxes[~_overlaps(boxes, near).any(axis=1)]
            if len(free):
                best = free[_overlaps(free + margin, near).sum(axis=1).argmin()]
                corners[label], found_in[label], taken[:, count] = best[:2], number, best
                count += 1
    return corners, found_in


def _overlaps(boxes: Array, others: Array) -> Array:
    """`others` has a box a column."""
    left, bottom, right, top = boxes.T[:, :, None]
    return (left < others[2]) & (right > others[0]) & (bottom < others[3]) & (top > others[1])
