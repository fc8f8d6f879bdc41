"""Linear SVMs and logistic regressions, one a class against the rest, by dual coordinate descent.

The steps are those of Hsieh et al. (2008) and of Yu, Huang and Lin (2011). The bias is the weight
of a constant feature of 1, and so is penalised too.
"""

from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.classification.linear import Linear, SparseLinear, linear_model
from semtools.kernels import inline, kernel
from semtools.runtime.progress import note
from semtools.sparse.csr import Csr, Rows
from semtools.sparse.products import gram_matrix

# On many noisy rows the last digits take most of the time and change few predictions, so a class
# gets as many passes as this many cells allow, within bounds.
_MOST_CELLS = 3e8
_FEWEST_PASSES, _MOST_PASSES = 10, 1000
_MOST_GRAM_ROWS = 3000


SQUARED_HINGE, SQUARED_ERROR, LOGISTIC = range(3)


class _Effort(NamedTuple):
    """The numbers that are not about the bias are slopes of the dual objective."""

    # A pass whose steepest slope is below this is the last.
    tolerance: float
    # A row with a gentler slope is not moved.
    least_slope: float
    # After the first pass, a row with no weight and a slope above this is always set aside.
    most_slack: float
    # Whether rows that were set aside are looked at again before stopping.
    rechecks: int
    # The square of the constant feature, and the bias before it has any weight.
    constant: float
    first_bias: float


_EXACT = _Effort(0.03, 0.0, np.inf, True, 1.0, 0.0)
# The default recipes predict as well with a third of the work. Most rows are of other classes, and
# with a bias of -1 they start at the margin.
_ROUGH = _Effort(0.2, 0.03, -0.03, False, 0.1, -1.0)


class _Problem(NamedTuple):
    rows: Rows
    # The inner products of the rows, or empty. With them, `state` holds each row's output
    # instead of each feature's weight, and a step costs a row of this matrix.
    gram: Array
    squares: Array
    # By row: its class, and the cost of an error when that class is solved, and when another is.
    classes: Array
    own_costs: Array
    other_costs: Array
    effort: _Effort
    loss: int
    most_steps: int


def solve(
    matrix: Csr,
    classes: Array,
    cost: float,
    loss: int = SQUARED_HINGE,
    is_balanced: bool = False,
) -> Linear | SparseLinear:
    """If `is_balanced`, each class's rows cost the same in all, and the mean of the classes' mean
    rows scores 0."""
    height, width = matrix.shape
    has_gram = height <= _MOST_GRAM_ROWS and matrix.cells > height * max(height // 8, 200)
    gram = gram_matrix(matrix) if has_gram else np.empty((0, 0), np.float32)
    squares = np.empty(height)
    _square_rows(Rows.of(matrix), squares)
    passes = _MOST_CELLS / max(gram.size if has_gram else matrix.cells, 1)
    steps = int(height * np.clip(passes, _FEWEST_PASSES, _MOST_PASSES))
    sizes = np.bincount(classes)
    own_costs = cost * (sizes.mean() / sizes[classes] if is_balanced else np.ones(height))
    other_costs = own_costs if len(sizes) == 2 else np.full(height, float(cost))
    effort = _ROUGH if is_balanced else _EXACT
    # Squared error gains by the small steps that rows on the right side of the margin take.
    effort = _EXACT if loss == SQUARED_ERROR else effort
    effort = effort._replace(first_bias=0.0) if len(sizes) == 2 else effort
    rows, costs = Rows.of(matrix), (classes, own_costs, other_costs)
    problem = _Problem(rows, gram, squares + effort.constant, *costs, effort, loss, steps)
    unconverged = []

    def one_class(number: int) -> tuple[Array, float]:
        duals, state = np.zeros(height), np.zeros(height if has_gram else width, np.float32)
        if not _descend(problem, number, duals, np.arange(height), state):
            unconverged.append(number)
        duals[classes != number] *= -1
        return _combined(matrix, duals) if has_gram else state, float(duals.sum())

    centre = _combined(matrix, 1 / (len(sizes) * sizes[classes])) if is_balanced else None
    model = linear_model(one_class, width, len(sizes), centre)
    if unconverged:
        note("the solver stopped before it converged, so scores are rough; a lower --cost helps")
    return model


def _combined(matrix: Csr, factors: Array) -> Array:
    """The sum of the rows, each times its factor."""
    total = np.zeros(matrix.shape[1], np.float32)
    _combine(Rows.of(matrix), factors, total)
    return total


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
def _descend(problem: _Problem, number: int, duals: Array, order: Array, state: Array) -> int:
    """Solve class `number` against the rest, and return whether that converged.

    Rows well beyond the margin are set aside.
    """
    effort = problem.effort
    bias, random = effort.first_bias, 1
    active, slack, steps = len(order), np.inf, 0
    while steps < problem.most_steps:
        steps += max(active, 1)
        worst, place, is_complete = 0.0, 0, active == len(order)
        while place < active:
            random = random * 48271 % 2147483647
            drawn = place + random % (active - place)
            row = order[drawn]
            order[drawn], order[place] = order[place], row
            is_own = problem.classes[row] == number
            sign, cost = (1, problem.own_costs[row]) if is_own else (-1, problem.other_costs[row])
            margin = sign * (_output(problem, row, state) + bias)
            if problem.loss == LOGISTIC:
                curvature = problem.squares[row]
                dual = _logistic_dual(duals[row], margin, curvature, cost)
            else:
                ridge = 0.5 / cost
                curvature, slope = problem.squares[row] + ridge, margin - 1 + ridge * duals[row]
                has_hinge = problem.loss == SQUARED_HINGE
                if has_hinge and not duals[row] and slope > slack:
                    active -= 1
                    order[place], order[active] = order[active], row
                    continue
                dual = max(duals[row] - slope / curvature, 0.0 if has_hinge else -np.inf)
            change = dual - duals[row]
            if abs(change) * curvature > effort.least_slope:
                worst = max(worst, abs(change) * curvature)
                duals[row] = dual
                bias += sign * change * effort.constant
                _move(problem, row, sign * change, state)
            place += 1
        slack = min(worst / 8, effort.most_slack)
        if worst < effort.tolerance:
            if is_complete or not effort.rechecks:
                return 1
            active = len(order)
    return 0
