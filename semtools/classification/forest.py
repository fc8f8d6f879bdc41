"""Unpruned decision trees (CART), alone or as Breiman's random forest."""

import math
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.c45 import x_log_x_up_to
from semtools.classification.c45_pruning import split_rows
from semtools.classification.fitted import Trees
from semtools.kernels import inline, kernel, trailing_zeros
from semtools.runtime.threads import parallel_map

_FOREST_SIZE = 100
# Equally good cuts may differ by this much in floating point; the first of them is taken.
_ROUNDING = 1e-9


class _Purity(NamedTuple):
    """A branch of n rows, n_k of class k, is worth factors[n] × Σ terms[n_k] - offsets[n]."""

    terms: Array
    factors: Array
    offsets: Array


class _Problem(NamedTuple):
    # Features by rows: each value, and its place among that feature's values.
    columns: Array
    ranks: Array
    classes: Array
    # How many times each row was drawn.
    weights: Array
    purity: _Purity
    features_a_node: int


class _Room(NamedTuple):
    """Scratch arrays, since kernels cannot allocate."""

    # Each node's rows are a stretch of these, given by its row of `spans`.
    rows: Array
    spans: Array
    features: Array
    # By class: the weight in the node, and below a cut.
    sizes: Array
    below: Array
    # For `_sort`.
    row_of_rank: Array
    taken: Array
    taken_words: Array
    ordered: Array


def tree(values: Array, classes: Array, seed: int) -> Trees:
    """Each node takes the cut of the highest information gain."""
    x_log_x = x_log_x_up_to(len(classes))
    entropy = _Purity(x_log_x, np.ones_like(x_log_x), x_log_x)
    return _joined([_grown(_problem(values, classes, entropy, values.shape[1]), seed)], classes)


def forest(values: Array, classes: Array, seed: int) -> Trees:
    """Each tree has a bootstrap sample, and each node the best of √D features by Gini's index."""
    height, numbers = len(classes), np.arange(len(classes) + 1.0)
    gini = _Purity(numbers**2, 1 / np.maximum(numbers, 1), np.zeros_like(numbers))
    problem = _problem(values, classes, gini, math.isqrt(values.shape[1]))

    def member(number: int) -> tuple[Array, ...]:
        rng = np.random.default_rng([seed, number])
        weights = np.bincount(rng.integers(height, size=height), minlength=height)
        return _grown(problem._replace(weights=weights), int(rng.integers(2**31)))

    return _joined(list(parallel_map(member, range(_FOREST_SIZE))), classes)


def _problem(values: Array, classes: Array, purity: _Purity, features_a_node: int) -> _Problem:
    columns = np.ascontiguousarray(values.T)
    ranks = np.empty(columns.shape, np.uint32)
    for column, places in zip(columns, ranks, strict=True):
        places[column.argsort()] = np.arange(len(column))
    weights = np.ones(len(classes), np.int64)
    return _Problem(columns, ranks, classes.astype(np.uint32), weights, purity, features_a_node)


def _grown(problem: _Problem, seed: int) -> tuple[Array, ...]:
    """By node: its feature, its cut, its children and its vote."""
    width, height = problem.columns.shape
    rows = np.flatnonzero(problem.weights).astype(np.uint32)
    most_nodes, count = 2 * len(rows), int(problem.classes.max()) + 1
    room = _Room(
        rows=rows,
        spans=np.empty((most_nodes, 2), np.int64),
        features=np.arange(width),
        sizes=np.empty(count, np.int64),
        below=np.empty(count, np.int64),
        row_of_rank=np.empty(height, np.uint32),
        taken=np.zeros(height // 64 + 1, np.uint64),
        taken_words=np.zeros(height // 64**2 + 1, np.uint64),
        ordered=np.empty(height, np.uint32),
    )
    features, votes = np.zeros((2, most_nodes), np.int64)
    cuts, children = np.zeros(most_nodes), np.arange(most_nodes).repeat(2).reshape(-1, 2)
    size = _grow(problem, room, seed % (2**31 - 2) + 1, features, cuts, children, votes)
    return tuple(array[:size].copy() for array in (features, cuts, children, votes))


def _joined(trees: list[tuple[Array, ...]], classes: Array) -> Trees:
    sizes = np.array([len(features) for features, *_ in trees])
    roots = running_sum(sizes)[:-1]
    features, cuts, children, votes = map(np.concatenate, zip(*trees, strict=True))
    children += roots.repeat(sizes)[:, None]
    return Trees(roots, features, cuts, children, votes, np.bincount(classes) / len(classes))


@kernel
def _grow(
    problem: _Problem,
    room: _Room,
    random: int,
    features: Array,
    cuts: Array,
    children: Array,
    votes: Array,
) -> int:
    """The number of nodes. Children come after their parent."""
    spans, sizes, order = room.spans, room.sizes, room.features
    spans[0, 0], spans[0, 1] = 0, len(room.rows)
    node, size = -1, 1
    while node + 1 < size:
        node += 1
        first, last = spans[node, 0], spans[node, 1]
        rows, total = room.rows[first:last], 0
        for label in range(len(sizes)):
            sizes[label] = 0
        for row in rows:
            sizes[problem.classes[row]] += problem.weights[row]
            total += problem.weights[row]
        whole = 0.0
        for label in range(len(sizes)):
            whole += problem.purity.terms[sizes[label]]
            votes[node] = label if sizes[label] > sizes[votes[node]] else votes[node]
        if sizes[votes[node]] == total:
            continue
        best, tried = -np.inf, 0
        # More features are drawn while none of them varies.
        while tried < len(order) and (tried < problem.features_a_node or best == -np.inf):
            random = random * 48271 % 2147483647
            drawn = tried + random % (len(order) - tried)
            feature = order[drawn]
            order[drawn], order[tried], tried = order[tried], feature, tried + 1
            _sort(rows, problem.ranks[feature], room)
            worth, cut = _best_cut(room.ordered[: len(rows)], feature, total, whole, problem, room)
            if worth > best + _ROUNDING:
                best, features[node], cuts[node] = worth, feature, cut
        if best > -np.inf:
            middle = first + split_rows(rows, problem.columns[features[node]], cuts[node])
            spans[size, 0], spans[size, 1] = first, middle
            spans[size + 1, 0], spans[size + 1, 1] = middle, last
            children[node, 0], children[node, 1], size = size, size + 1, size + 2
    return size


@inline
def _sort(rows: Array, ranks: Array, room: _Room) -> None:
    """Fill `ordered` with the rows by rank, with no comparisons: each sets the bit of its rank.

    `taken_words` has a bit for each word of `taken`, so that a few rows cost little to find.
    """
    one, low_bits, six = np.uint64(1), np.uint64(63), np.uint64(6)
    for row in rows:
        rank = np.uint64(ranks[row])
        room.row_of_rank[rank] = row
        room.taken[rank >> six] |= one << (rank & low_bits)
        room.taken_words[rank >> six >> six] |= one << (rank >> six & low_bits)
    done = 0
    for group in range(len(room.taken_words)):
        words, room.taken_words[group] = room.taken_words[group], 0
        while words:
            word = 64 * group + trailing_zeros(words)
            bits, room.taken[word] = room.taken[word], 0
            while bits:
                found = room.row_of_rank[np.uint64(64 * word + trailing_zeros(bits))]
                room.ordered[np.uint64(done)] = found
                bits, done = bits & bits - one, done + 1
            words &= words - one


@inline
def _best_cut(
    rows: Array, feature: int, total: int, whole: float, problem: _Problem, room: _Room
) -> tuple[float, float]:
    """The worth of the best two branches of these sorted rows, or -inf, and the cut between."""
    (terms, factors, offsets), column = problem.purity, problem.columns[feature]
    best, cut, last = -np.inf, 0.0, column[rows[0]]
    if last == column[rows[-1]]:
        return best, cut
    for label in range(len(room.below)):
        room.below[label] = 0
    low, high, done = 0.0, whole, 0
    for row in rows:
        left, right = np.uint64(done), np.uint64(total - done)
        worth = low * factors[left] - offsets[left] + high * factors[right] - offsets[right]
        if column[row] > last and worth > best + _ROUNDING:
            best, cut = worth, (np.float64(last) + column[row]) / 2
        label, weight = problem.classes[row], problem.weights[row]
        below, above = room.below[label], room.sizes[label] - room.below[label]
        low += terms[np.uint64(below + weight)] - terms[np.uint64(below)]
        high += terms[np.uint64(above - weight)] - terms[np.uint64(above)]
        room.below[label], done, last = below + weight, done + weight, column[row]
    return best, cut
