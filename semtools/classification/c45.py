"""Quinlan's C4.5 on numeric features, with the defaults and tolerances of Weka's J48.

This module grows the tree; `c45_pruning` cuts it back.
"""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.classification.c45_pruning import Tree, commonest_class, pruned, split_rows
from semtools.classification.fitted import Trees
from semtools.kernels import inline, kernel
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr, Rows

# A branch needs a tenth of the rows of an average class, within these bounds.
_FEWEST_ROWS, _ALWAYS_ENOUGH_ROWS = 2, 25
# No cut falls between values that are nearer than this, in the feature's own units.
_RESOLUTION = 1e-5
# J48 is blind to a feature of tiny numbers. Here it is resolved to this share of its range.
_COARSEST = 0.01
# A value within this share of the resolution above a cut is on the cut.
_ON_THE_CUT = 0.1
_ROUNDING = 1e-6
_NEARLY_AVERAGE = 1e-3


class _Cells(NamedTuple):
    """The cells that are not 0, by feature and then by value. A node owns a stretch of them."""

    features: Array
    values: Array
    rows: Array


class _Problem(NamedTuple):
    classes: Array
    resolutions: Array
    x_log_x: Array


class _Candidates(NamedTuple):
    """The best cut of each feature that has one."""

    features: Array
    cuts: Array
    gains: Array
    ratios: Array


class _Room(NamedTuple):
    """Scratch arrays, since kernels cannot allocate."""

    spare: _Cells
    found: _Candidates
    tallies: Array
    column: Array
    rows: Array
    # For each node, where its stretch of `rows` starts and stops, and then that of the cells.
    spans: Array


def c45(matrix: Csr, classes: Array, units: Array | None = None) -> Trees:
    """A pruned tree. `units` is what 1 became in each column, if the columns were rescaled."""
    columns = _sorted_columns(matrix)
    resolutions = np.minimum(_RESOLUTION * (1 if units is None else units), _ranges(columns))
    problem = _Problem(classes.astype(np.int32), resolutions, x_log_x_up_to(len(classes)))
    tree = _grown(columns, problem)
    used, places = np.unique(tree.features, return_inverse=True)
    values = columns.take_rows(used).dense(np.float32)
    tree = pruned(tree._replace(features=places), values, problem.classes)
    priors = np.bincount(classes) / len(classes)
    roots = np.zeros(1, np.int64)
    return Trees(roots, used[tree.features], tree.cuts, tree.children, tree.votes, priors)


def x_log_x_up_to(most: int) -> Array:
    """n log₂ n for each count n from 0, since an entropy is a sum of these."""
    numbers = np.arange(most + 1)
    return numbers * np.log2(np.maximum(numbers, 1))


def _sorted_columns(matrix: Csr) -> Csr:
    """A row for each feature, whose cells ascend by value."""
    columns = transposed(matrix.keep(matrix.data != 0))
    spans = zip(columns.indptr[:-1], columns.indptr[1:], strict=True)
    order = np.concatenate([start + columns.data[start:stop].argsort() for start, stop in spans])
    return Csr(columns.indptr, columns.indices[order], columns.data[order], columns.shape)


def _ranges(columns: Csr) -> Array:
    starts, stops, ranges = columns.indptr[:-1], columns.indptr[1:], np.zeros(columns.shape[0])
    used = stops > starts
    least, greatest = columns.data[starts[used]], columns.data[stops[used] - 1]
    ranges[used] = greatest.clip(min=0) - least.clip(max=0)
    return _COARSEST * ranges


def _grown(columns: Csr, problem: _Problem) -> Tree:
    """The unpruned tree. Children come after their parent."""
    width, height = columns.shape
    count, most_nodes = int(problem.classes.max()) + 1, 2 * height
    owners = columns.row_of_cells().astype(np.int32)
    cells = _Cells(owners, columns.data.copy(), columns.indices.copy())
    room = _Room(
        spare=_Cells(*map(np.empty_like, cells)),
        found=_Candidates(np.empty(width, np.int64), *np.empty((3, width))),
        tallies=np.empty((4, count), np.int64),
        column=np.empty(height),
        rows=np.arange(height),
        spans=np.empty((most_nodes, 4), np.int64),
    )
    room.spans[0] = 0, height, 0, len(owners)
    children = np.repeat(np.arange(most_nodes), 2).reshape(-1, 2)
    features, votes, errors = np.zeros((3, most_nodes), np.int64)
    tree = Tree(features, np.zeros(most_nodes), children, votes, errors)
    size = _grow(Rows.of(columns), cells, problem, room, tree)
    return Tree(*(array[:size] for array in tree))


@kernel
def _grow(columns: Rows, cells: _Cells, problem: _Problem, room: _Room, tree: Tree) -> int:
    """The number of nodes."""
    sizes, column, found, spans = room.tallies[3], room.column, room.found, room.spans
    node, size = -1, 1
    while node + 1 < size:
        node += 1
        first, last, start, stop = spans[node, 0], spans[node, 1], spans[node, 2], spans[node, 3]
        rows = room.rows[first:last]
        tree.votes[node] = commonest_class(rows, problem.classes, sizes)
        tree.errors[node] = len(rows) - sizes[tree.votes[node]]
        if not tree.errors[node]:
            continue
        fewest = min(max(len(rows) / (10 * len(sizes)), _FEWEST_ROWS), _ALWAYS_ENOUGH_ROWS)
        best = _best_split(cells, start, stop, problem, sizes, fewest, room.tallies, found)
        if best < 0:
            continue
        feature = tree.features[node] = found.features[best]
        for row in range(len(column)):
            column[row] = 0
        for cell in range(columns.indptr[feature], columns.indptr[feature + 1]):
            column[columns.indices[cell]] = columns.data[cell]
        # The cut moves down to a value that some training row has, in any part of the tree.
        margin, cut = _ON_THE_CUT * problem.resolutions[feature], -np.inf
        for value in column:
            cut = max(cut, value) if value <= found.cuts[best] + margin else cut
        cut = tree.cuts[node] = cut + margin
        middle = first + split_rows(rows, column, cut)
        between = _partition(cells, start, stop, column, cut, room.spare)
        for side, span in enumerate(
            ((first, middle, start, between), (middle, last, between, stop))
        ):
            tree.children[node, side] = size
            spans[size, 0], spans[size, 1], spans[size, 2], spans[size, 3] = span
            size += 1
    return size


@inline
def _partition(
    cells: _Cells, start: int, stop: int, column: Array, cut: float, spare: _Cells
) -> int:
    """Where the cells of the rows above the cut start, once moved to the end in their order."""
    low, high = np.uint64(start), np.uint64(0)
    for cell in range(np.uint64(start), np.uint64(stop)):
        feature, value, row = cells.features[cell], cells.values[cell], cells.rows[cell]
        # Writing to both sides is quicker than a branch that cannot be foreseen.
        cells.features[low], cells.values[low], cells.rows[low] = feature, value, row
        spare.features[high], spare.values[high], spare.rows[high] = feature, value, row
        is_above = column[np.uint32(row)] > cut
        low, high = low + np.uint64(not is_above), high + np.uint64(is_above)
    for cell in range(high):
        cells.features[low + cell] = spare.features[cell]
        cells.values[low + cell] = spare.values[cell]
        cells.rows[low + cell] = spare.rows[cell]
    return int(np.int64(low))


@inline
def _best_split(
    cells: _Cells,
    start: int,
    stop: int,
    problem: _Problem,
    sizes: Array,
    fewest: float,
    tallies: Array,
    found: _Candidates,
) -> int:
    """The place in `found` of the best gain ratio among gains of the average or more, or -1."""
    count, total_gain = 0, 0.0
    while start < stop:
        feature, end = cells.features[start], start + 1
        while end < stop and cells.features[np.uint64(end)] == feature:
            end += 1
        values, rows = cells.values[start:end], cells.rows[start:end]
        cut, gain, ratio = _best_cut(values, rows, feature, problem, sizes, fewest, tallies)
        if gain >= _ROUNDING:
            found.features[count], found.cuts[count] = feature, cut
            found.gains[count], found.ratios[count] = gain, ratio
            count, total_gain = count + 1, total_gain + gain
        start = end
    best, best_ratio = -1, 0.0
    for place in range(count):
        is_informative = found.gains[place] >= total_gain / count - _NEARLY_AVERAGE
        if is_informative and found.ratios[place] > best_ratio + _ROUNDING:
            best, best_ratio = place, found.ratios[place]
    return best


@inline
def _move_below(label: int, count: int, below: Array, above: Array, x_log_x: Array) -> float:
    """The change in the sum of n log n over both sides' classes."""
    low, high = np.uint64(below[label]), np.uint64(above[label])
    before = x_log_x[low] + x_log_x[high]
    below[label], above[label] = below[label] + count, above[label] - count
    return float(x_log_x[low + np.uint64(count)] + x_log_x[high - np.uint64(count)] - before)


@inline
def _best_cut(
    values: Array,
    rows: Array,
    feature: int,
    problem: _Problem,
    sizes: Array,
    fewest: float,
    tallies: Array,
) -> tuple[float, float, float]:
    """The most informative cut, its gain less the bits that name it, and its gain ratio."""
    below, above, zeros = tallies[0], tallies[1], tallies[2]
    classes, x_log_x, resolution = problem.classes, problem.x_log_x, problem.resolutions[feature]
    total = 0
    for label in range(len(sizes)):
        below[label], above[label], zeros[label] = 0, sizes[label], sizes[label]
        total += sizes[label]
    zero_count = total - len(rows)
    if zero_count:
        for row in rows:
            zeros[classes[row]] -= 1
    cell = done = tried = best_done = 0
    purity = best_bits = best_cut = last = 0.0
    while done <= total - fewest:
        is_zero = zero_count > 0 and (cell == len(values) or values[np.uint64(cell)] > 0)
        value = 0.0 if is_zero else np.float64(values[np.uint64(cell)])
        if done >= fewest and value > last + resolution:
            tried += 1
            bits = (
                purity
                + x_log_x[total]
                - x_log_x[np.uint64(done)]
                - x_log_x[np.uint64(total - done)]
            )
            if bits > best_bits + _ROUNDING * total:
                best_bits, best_cut, best_done = bits, (last + value) / 2, done
        if is_zero:
            for label in range(len(sizes)):
                purity += _move_below(label, zeros[label], below, above, x_log_x)
            done, zero_count = done + zero_count, 0
        else:
            label = classes[np.uint32(rows[np.uint64(cell)])]
            purity += _move_below(label, 1, below, above, x_log_x)
            done, cell = done + 1, cell + 1
        last = value
    if not best_done:
        return 0.0, 0.0, 0.0
    bits = best_bits - np.log2(tried)
    split_bits = x_log_x[total] - x_log_x[best_done] - x_log_x[total - best_done]
    return best_cut, bits / total, bits / split_bits
