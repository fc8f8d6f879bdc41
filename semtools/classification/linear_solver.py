"""Linear SVMs and logistic regressions, one a class against the rest, by dual coordinate descent.

The steps are those of Hsieh et al. (2008) and of Yu, Huang and Lin (2011). The bias is the weight
of a constant feature of 1, and so is penalised too.
"""

from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.kernels import inline, kernel
from semtools.runtime.threads import parallel_map
from semtools.sparse.csr import Csr, Rows
from semtools.sparse.products import gram_matrix

_TOLERANCE = 0.03
# On many noisy rows the last digits take most of the time and change few predictions, so a class
# gets as many passes as this many cells allow, within bounds.
_MOST_CELLS = 3e8
_FEWEST_PASSES, _MOST_PASSES = 10, 1000
_MOST_GRAM_ROWS = 3000


class _Problem(NamedTuple):
    rows: Rows
    # The inner products of the rows, or empty. With them, `state` holds each row's output
    # instead of each feature's weight, and a step costs a row of this matrix.
    gram: Array
    squares: Array
    cost: float
    is_logistic: int
    most_steps: int


def solve(
    matrix: Csr, classes: Array, count: int, cost: float, is_logistic: bool = False
) -> tuple[Array, Array]:
    """Weights (features by classes) and biases."""
    height, width = matrix.shape
    has_gram = height <= _MOST_GRAM_ROWS and matrix.cells > height * max(height // 8, 200)
    gram = gram_matrix(matrix) if has_gram else np.empty((0, 0), np.float32)
    squares = np.empty(height)
    _square_rows(Rows.of(matrix), squares)
    passes = _MOST_CELLS / max(gram.size if has_gram else matrix.cells, 1)
    steps = int(height * np.clip(passes, _FEWEST_PASSES, _MOST_PASSES))
    problem = _Problem(Rows.of(matrix), gram, squares + 1, float(cost), is_logistic, steps)

    def one_class(number: int) -> tuple[Array, float]:
        signs, duals = np.where(classes == number, 1.0, -1.0), np.zeros(height)
        state = np.zeros(height if has_gram else width, np.float32)
        _descend(problem, signs, duals, np.arange(height), state)
        if has_gram:
            state = np.zeros(width, np.float32)
            _combine(problem.rows, signs * duals, state)
        return state, float((signs * duals).sum())

    # Two classes are one problem: class 0's weights are class 1's, negated.
    solved = list(parallel_map(one_class, [1] if count == 2 else range(count)))
    weights = np.stack([state for state, _ in solved], axis=1)
    bias = np.array([bias for _, bias in solved], np.float32)
    if count == 2:
        return np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return weights, bias


@kernel
def _square_rows(rows: Rows, squares: Array) -> None:
    for row in range(len(squares)):
        total = 0.0
        for cell in range(np.uint64(rows.indptr[row]), np.uint64(rows.indptr[row + 1])):
            total += rows.data[cell] * rows.data[cell]
        squares[row] = total


@kernel
def _combine(rows: Rows, factors: Array, weights: Array) -> None:
    for row in range(len(factors)):
        if factors[row]:
            _add_row(rows, row, factors[row], weights)


@inline
def _add_row(rows: Rows, row: int, factor: float, weights: Array) -> None:
    for cell in range(np.uint64(rows.indptr[row]), np.uint64(rows.indptr[row + 1])):
        weights[np.uint32(rows.indices[cell])] += np.float32(factor) * rows.data[cell]


@inline
def _output(problem: _Problem, row: int, state: Array) -> Any:
    if len(problem.gram):
        return state[row]
    rows, total = problem.rows, np.float32(0)
    for cell in range(np.uint64(rows.indptr[row]), np.uint64(rows.indptr[row + 1])):
        total += rows.data[cell] * state[np.uint32(rows.indices[cell])]
    return total


@inline
def _move(problem: _Problem, row: int, step: float, state: Array) -> None:
    if len(problem.gram):
        products = problem.gram[row]
        for other in range(len(state)):
            state[other] += np.float32(step) * products[other]
    else:
        _add_row(problem.rows, row, step, state)


@inline
def _logistic_dual(dual: float, margin: float, square: float, cost: float) -> float:
    """The a with a = cost * sigmoid(-(margin + square * (a - dual))), by its logit.

    Newton's steps, or bisection where one would leave the interval that holds the answer.
    """
    high = square * dual - margin
    low = high - square * cost
    logit, share = -margin, 0.0
    for _ in range(24):
        share = 1 / (1 + np.exp(-logit))
        excess = logit + margin + square * (cost * share - dual)
        if abs(excess) < 1e-4:
            break
        low, high = (low, logit) if excess > 0 else (logit, high)
        logit -= excess / (1 + square * cost * share * (1 - share))
        logit = logit if low < logit < high else (low + high) / 2
    return cost * share


@kernel
def _descend(problem: _Problem, signs: Array, duals: Array, order: Array, state: Array) -> None:
    """Rows well beyond the margin are set aside, and looked at again before stopping."""
    ridge, bias, random = 0.5 / problem.cost, 0.0, 1
    active, slack, steps = len(order), np.inf, 0
    while steps < problem.most_steps:
        steps += max(active, 1)
        worst, place, is_complete = 0.0, 0, active == len(order)
        while place < active:
            random = random * 48271 % 2147483647
            drawn = place + random % (active - place)
            row = order[drawn]
            order[drawn], order[place] = order[place], row
            margin = signs[row] * (_output(problem, row, state) + bias)
            if problem.is_logistic:
                curvature = problem.squares[row]
                dual = _logistic_dual(duals[row], margin, curvature, problem.cost)
            else:
                curvature, slope = problem.squares[row] + ridge, margin - 1 + ridge * duals[row]
                if not duals[row] and slope > slack:
                    active -= 1
                    order[place], order[active] = order[active], row
                    continue
                dual = max(duals[row] - slope / curvature, 0.0)
            change = dual - duals[row]
            if change:
                worst = max(worst, abs(change) * curvature)
                duals[row] = dual
                bias += signs[row] * change
                _move(problem, row, signs[row] * change, state)
            place += 1
        slack = worst / 8
        if worst < _TOLERANCE:
            if is_complete:
                break
            active = len(order)
