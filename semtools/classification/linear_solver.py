"""Linear SVMs and logistic regressions, one a class against the rest, by dual coordinate descent.

The steps are those of Hsieh et al. (2008) and of Yu, Huang and Lin (2011). The bias is the weight
of a constant feature, and so is penalised too. Rows are solved as if centred: what they all share,
as texts do their common n-grams, would shorten every step.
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
_MOST_EXACT_ROWS, _MOST_EXACT_CELLS = 150, 2e6
_MOST_GRAM_ROWS = 3000
# The work of a Gram matrix, in about nanoseconds a cell.
_GRAM_WORK, _GRAM_WORK_A_ROW = 15, 0.05
_LEAST_VARIANCE = 0.01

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
    # The square of the constant feature, as a share of the rows' variance.
    constant: float
    # The bias before that feature has any weight.
    first_bias: float
    # Of solving one class without a Gram matrix, in about nanoseconds a cell.
    usual_work: float


_EXACT = _Effort(0.03, 0.0, np.inf, True, 1.0, 0.0, 12.0)
# This predicts as well with a third of the work, unless rows are few. Most rows are of other
# classes, and with a bias of -1 they start at the margin.
_ROUGH = _Effort(0.2, 0.03, -0.03, False, 0.1, -1.0, 3.0)


class _Problem(NamedTuple):
    rows: Rows
    # The inner products of the rows, or empty. With them, `state` holds each row's output
    # instead of each feature's weight, and a step costs a row of this matrix.
    gram: Array
    # Centring rows i and j and adding the constant takes shifts[i] + shifts[j] off their product.
    shifts: Array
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
    (height, width), sizes = matrix.shape, np.bincount(classes)
    # The other losses gain by the small steps that rows on the right side of the margin take.
    is_large = height > _MOST_EXACT_ROWS and (is_balanced or matrix.cells > _MOST_EXACT_CELLS)
    effort = _ROUGH if is_large and loss == SQUARED_HINGE else _EXACT
    effort = effort._replace(first_bias=0.0) if len(sizes) == 2 else effort
    has_gram = _gains_by_gram(matrix, 1 if len(sizes) == 2 else len(sizes), effort)
    gram = gram_matrix(matrix) if has_gram else np.empty((0, 0), np.float32)
    passes = _MOST_CELLS / max(gram.size if has_gram else matrix.cells, 1)
    steps = int(height * np.clip(passes, _FEWEST_PASSES, _MOST_PASSES))
    shares = 1 / (len(sizes) * sizes[classes]) if is_balanced else np.full(height, 1 / height)
    own_costs = cost * height * shares
    other_costs = own_costs if len(sizes) == 2 else np.full(height, float(cost))
    rows, centre = Rows.of(matrix), _combined(matrix, shares)
    squares, with_centre = np.empty((2, height))
    _products(rows, centre, squares, with_centre)
    constant = effort.constant * max(shares @ (squares - with_centre), _LEAST_VARIANCE)
    shifts = with_centre - (shares @ with_centre + constant) / 2
    costs = classes, own_costs, other_costs
    problem = _Problem(rows, gram, shifts, squares - 2 * shifts, *costs, effort, loss, steps)
    unconverged = []

    def one_class(number: int) -> tuple[Array, float]:
        duals, state = np.zeros(height), np.zeros(height if has_gram else width, np.float32)
        if not _descend(problem, number, duals, np.arange(height), state):
            unconverged.append(number)
        duals[classes != number] *= -1
        weights = _combined(matrix, duals) if has_gram else state
        weights -= np.float32(duals.sum()) * centre
        bias = effort.first_bias + constant * duals.sum()
        return weights, bias - np.einsum("f,f", weights, centre)

    model = linear_model(one_class, width, len(sizes), centre if is_balanced else None)
    if unconverged:
        note("the solver stopped before it converged, so scores are rough; a lower --cost helps")
    return model


def _gains_by_gram(matrix: Csr, problems: int, effort: _Effort) -> bool:
    """Whether the products of all rows take less time than passes over their cells would."""
    height = matrix.shape[0]
    has_long_rows = matrix.cells > height * max(height // 8, 200)
    is_worth_it = problems * effort.usual_work > _GRAM_WORK + _GRAM_WORK_A_ROW * height
    return height <= _MOST_GRAM_ROWS and has_long_rows and is_worth_it


def _combined(matrix: Csr, factors: Array) -> Array:
    """The sum of the rows, each times its factor."""
    total = np.zeros(matrix.shape[1], np.float32)
    _combine(Rows.of(matrix), factors, total)
    return total


@kernel
def _products(rows: Rows, centre: Array, squares: Array, with_centre: Array) -> None:
    for row in range(len(squares)):
        square = product = 0.0
        for cell in range(np.uint64(rows.indptr[row]), np.uint64(rows.indptr[row + 1])):
            square += rows.data[cell] * rows.data[cell]
            product += rows.data[cell] * centre[np.uint32(rows.indices[cell])]
        squares[row], with_centre[row] = square, product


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
    bias, signed_sum, random = effort.first_bias, 0.0, 1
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
            margin = sign * (_output(problem, row, state) + bias - signed_sum * problem.shifts[row])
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
                bias -= sign * change * problem.shifts[row]
                signed_sum += sign * change
                _move(problem, row, sign * change, state)
            place += 1
        slack = min(worst / 8, effort.most_slack)
        if worst < effort.tolerance:
            if is_complete or not effort.rechecks:
                return 1
            active = len(order)
    return 0
