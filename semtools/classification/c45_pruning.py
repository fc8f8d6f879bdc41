"""C4.5's pessimistic pruning, with subtree raising."""

import math
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel

_CONFIDENCE = 0.25
# The normal deviate that is exceeded with that probability.
_Z = 0.6744897501960817
# A simpler tree wins unless it is expected to make this many more errors.
_SLACK = 0.1


class Tree(NamedTuple):
    """A row goes to a node's second child if its feature is above the cut; a leaf is its own."""

    features: Array
    cuts: Array
    children: Array
    # Each node's commonest class, and its training rows of other classes.
    votes: Array
    errors: Array


class _Room(NamedTuple):
    """Scratch arrays, since kernels cannot allocate."""

    # Each node's rows are a stretch of these.
    rows: Array
    # Each row's leaf as the tree stands, and as it would be after a change.
    leaves: Array
    tried: Array
    tallies: Array
    sizes: Array
    # A stack of nodes, their stretches of rows, and whether their children are pruned.
    waiting: Array


def pruned(tree: Tree, columns: Array, classes: Array) -> Tree:
    """From the leaves up, a node becomes a leaf, or its larger branch, if that errs no more.

    `columns` has a row for each feature. The arrays of the given tree are changed.
    """
    nodes, count = len(tree.cuts), int(classes.max()) + 1
    rows, leaves, tried = np.tile(np.arange(len(classes)), (3, 1))
    tallies, sizes = np.zeros((nodes, count), np.int32), np.empty(count, np.int64)
    is_kept = np.arange(nodes) == 0
    room = _Room(rows, leaves, tried, tallies, sizes, np.empty((nodes, 4), np.int64))
    _prune(tree, columns, classes, room, is_kept)
    renumbered = tree._replace(children=is_kept.cumsum()[tree.children] - 1)
    return Tree(*(array[is_kept] for array in renumbered))


@inline
def commonest_class(rows: Array, classes: Array, sizes: Array) -> int:
    """The first of equals. `sizes` gets the rows of each class."""
    best = 0
    for label in range(len(sizes)):
        sizes[label] = 0
    for row in rows:
        sizes[classes[row]] += 1
    for label in range(len(sizes)):
        best = label if sizes[label] > sizes[best] else best
    return best


@inline
def split_rows(rows: Array, column: Array, cut: float) -> int:
    """How many of the rows are not above the cut. They are moved to the front."""
    below = 0
    for place in range(len(rows)):
        if np.float64(column[rows[place]]) <= cut:
            rows[place], rows[below] = rows[below], rows[place]
            below += 1
    return below


@inline
def _collapse(tree: Tree) -> None:
    """Make a leaf of each subtree that puts no more training rows right than its root would."""
    errors = tree.errors
    for node in range(len(errors) - 1, -1, -1):
        low, high = tree.children[node, 0], tree.children[node, 1]
        if low != node and errors[low] + errors[high] < errors[node]:
            errors[node] = errors[low] + errors[high]
        else:
            tree.children[node, 0] = tree.children[node, 1] = node


@inline
def _push(waiting: Array, depth: int, node: int, start: int, stop: int, is_ready: int) -> int:
    entry = waiting[depth]
    entry[0], entry[1], entry[2], entry[3] = node, start, stop, is_ready
    return depth + 1


@kernel
def _prune(tree: Tree, columns: Array, classes: Array, room: _Room, is_kept: Array) -> None:
    _collapse(tree)
    waiting, children = room.waiting, tree.children
    depth = _push(waiting, 0, 0, 0, len(classes), 0)
    while depth:
        depth -= 1
        entry = waiting[depth]
        node, start, stop, are_children_pruned = entry[0], entry[1], entry[2], entry[3]
        rows, low, high = room.rows[start:stop], children[node, 0], children[node, 1]
        if low == node:
            tree.votes[node] = commonest_class(rows, classes, room.sizes)
            for row in rows:
                room.leaves[row] = node
            continue
        below = split_rows(rows, columns[tree.features[node]], tree.cuts[node])
        if not are_children_pruned:
            depth = _push(waiting, depth, node, start, stop, 1)
            depth = _push(waiting, depth, low, start, start + below, 0)
            depth = _push(waiting, depth, high, start + below, stop, 0)
        elif _simplify(tree, node, rows, below, columns, classes, room):
            depth = _push(waiting, depth, node, start, stop, 0)
    for node in range(len(is_kept)):
        if is_kept[node]:
            is_kept[children[node, 0]] = is_kept[children[node, 1]] = True


@inline
def _simplify(
    tree: Tree, node: int, rows: Array, below: int, columns: Array, classes: Array, room: _Room
) -> bool:
    """Whether the node has become a leaf or its larger branch. Its first `below` rows go left."""
    children, is_high_larger = tree.children, 2 * below <= len(rows)
    larger = children[node, int(is_high_larger)]
    for row in rows:
        room.tried[row] = room.leaves[row]
    for row in rows[:below] if is_high_larger else rows[below:]:
        leaf = larger
        while children[leaf, 0] != leaf:
            leaf = children[leaf, int(columns[tree.features[leaf], row] > tree.cuts[leaf])]
        room.tried[row] = leaf
    right = room.sizes[commonest_class(rows, classes, room.sizes)]
    as_leaf = _upper_limit(len(rows), len(rows) - right)
    as_branch = _expected_errors(rows, room.tried, classes, room.tallies)
    as_tree = _expected_errors(rows, room.leaves, classes, room.tallies)
    if as_leaf <= min(as_tree, as_branch) + _SLACK:
        children[node, 0] = children[node, 1] = node
        return True
    if as_branch <= as_tree + _SLACK:
        tree.features[node], tree.cuts[node] = tree.features[larger], tree.cuts[larger]
        children[node, 0], children[node, 1] = children[larger, 0], children[larger, 1]
        return True
    return False


@inline
def _upper_limit(size: int, errors: int) -> float:
    """The most errors that are plausible in a leaf of this size, given those that it made."""
    if not errors:
        return float(size * (1 - _CONFIDENCE ** (1 / size)))
    # Wilson's interval, with a correction for continuity.
    rate = (errors + 0.5) / size
    spread = _Z * math.sqrt(rate * (1 - rate) / size + (_Z / (2 * size)) ** 2)
    return size * (rate + _Z**2 / (2 * size) + spread) / (1 + _Z**2 / size)


@inline
def _expected_errors(rows: Array, leaves: Array, classes: Array, tallies: Array) -> float:
    """The sum over the leaves that these rows fall in. `tallies` is all 0, before and after."""
    for row in rows:
        tallies[leaves[row], classes[row]] += 1
    total = 0.0
    for row in rows:
        tally = tallies[leaves[row]]
        if tally[classes[row]]:
            size = right = 0
            for label in range(len(tally)):
                size, right = size + tally[label], max(right, tally[label])
                tally[label] = 0
            total += _upper_limit(size, size - right)
    return total
