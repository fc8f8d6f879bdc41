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


def pruned(tree: Tree, values: Array, classes: Array) -> Tree:
    """From the leaves up, a node becomes a leaf, or its larger branch, if that errs no more.

    The arrays of the given tree are changed.
    """
    _collapse(tree)
    tallies = np.zeros((len(tree.cuts), int(classes.max()) + 1), np.int32)
    leaves = np.zeros(len(classes), np.int64)
    waiting = [(0, np.arange(len(classes)), False)]
    while waiting:
        node, rows, are_children_pruned = waiting.pop()
        labels, (low, high) = classes[rows], tree.children[node]
        if low == node:
            leaves[rows], tree.votes[node] = node, np.bincount(labels).argmax()
            continue
        is_above = values[rows, tree.features[node]].astype(np.float64) > tree.cuts[node]
        if not are_children_pruned:
            waiting += [
                (node, rows, True),
                (low, rows[~is_above], False),
                (high, rows[is_above], False),
            ]
            continue
        larger, is_moved = (high, ~is_above) if 2 * is_above.sum() >= len(rows) else (low, is_above)
        raised = leaves[rows]
        _descend(tree, larger, values, rows, is_moved, raised)
        as_leaf, as_branch, as_tree = (
            _expected_errors(places, labels, tallies)
            for places in (np.zeros_like(rows), raised, leaves[rows])
        )
        if as_leaf <= min(as_tree, as_branch) + _SLACK:
            tree.children[node] = node
        elif as_branch <= as_tree + _SLACK:
            for array in (tree.features, tree.cuts, tree.children):
                array[node] = array[larger]
        else:
            continue
        waiting.append((node, rows, False))
    return _reachable(tree)


def _collapse(tree: Tree) -> None:
    """Make a leaf of each subtree that puts no more training rows right than its root would."""
    errors = tree.errors.tolist()
    for node, (low, high) in reversed(list(enumerate(tree.children.tolist()))):
        if low != node and errors[low] + errors[high] < errors[node]:
            errors[node] = errors[low] + errors[high]
        else:
            tree.children[node] = node


def _reachable(tree: Tree) -> Tree:
    is_kept = np.arange(len(tree.cuts)) == 0
    for node, children in enumerate(tree.children):
        is_kept[children] |= is_kept[node]
    renumbered = tree._replace(children=is_kept.cumsum()[tree.children] - 1)
    return Tree(*(array[is_kept] for array in renumbered))


@kernel
def _descend(
    tree: Tree, top: int, values: Array, rows: Array, is_moved: Array, leaves: Array
) -> None:
    """Give each moved row the leaf that it reaches from `top`."""
    for place, row in enumerate(rows):
        if is_moved[place]:
            node = top
            while tree.children[node, 0] != node:
                node = tree.children[node, int(values[row, tree.features[node]] > tree.cuts[node])]
            leaves[place] = node


@inline
def _upper_limit(size: int, errors: int) -> float:
    """The most errors that are plausible in a leaf of this size, given those that it made."""
    if not errors:
        return float(size * (1 - _CONFIDENCE ** (1 / size)))
    # Wilson's interval, with a correction for continuity.
    rate = (errors + 0.5) / size
    spread = _Z * math.sqrt(rate * (1 - rate) / size + (_Z / (2 * size)) ** 2)
    return size * (rate + _Z**2 / (2 * size) + spread) / (1 + _Z**2 / size)


@kernel
def _expected_errors(leaves: Array, labels: Array, tallies: Array) -> float:
    """The sum over the leaves that these rows fall in. `tallies` is all 0, before and after."""
    for place, leaf in enumerate(leaves):
        tallies[leaf, labels[place]] += 1
    total = 0.0
    for place, leaf in enumerate(leaves):
        if tallies[leaf, labels[place]]:
            size = right = 0
            for label in range(tallies.shape[1]):
                size, right = size + tallies[leaf, label], max(right, tallies[leaf, label])
                tallies[leaf, label] = 0
            total += _upper_limit(size, size - right)
    return total
