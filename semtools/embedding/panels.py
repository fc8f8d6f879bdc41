"""Products of tall dense matrices that are kept as stacks of panels, each LANES columns wide.

A panel is what the sparse product reads. BLAS would first copy it into a layout of its own, which
for so narrow a matrix takes as long as the arithmetic. Parts are the same for any number of jobs.
"""

from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES, add_row, inline, kernel, prefetch, store_row, zero_lanes
from semtools.runtime.threads import even_parts, in_parts
from semtools.sparse.products import aligned

_ROWS_A_PART = 1 << 13
# This many rows of two panels stay in the nearest cache.
_ROWS_A_TILE = 64


def inner_products(stack: Array, panel: Array) -> Array:
    """Those of each of the stack's columns with each of the panel's, in float64."""

    def part(start: int, stop: int) -> Array:
        sums = aligned((len(stack), LANES, LANES), panel.dtype)
        _add_inner_products(stack, panel, start, stop, sums)
        return sums

    parts = in_parts(part, even_parts(len(panel), _ROWS_A_PART))
    return np.sum(parts, 0, np.float64).reshape(-1, LANES)


def subtract_combinations(stack: Array, weights: Array, panel: Array) -> None:
    """Take stack × weights from the panel. `weights` has a row for each column of the stack."""
    factors = _as_panels(-weights, stack)[0]
    in_parts(
        lambda start, stop: _add_combinations(stack, factors, start, panel[start:stop]),
        even_parts(len(panel), _ROWS_A_PART),
    )


def combine(stack: Array, weights: Array, target: Array) -> None:
    """Write stack × weights into a stack of panels, which may overlap the first."""
    factors = _as_panels(weights, stack)

    def part(start: int, stop: int) -> None:
        sums = aligned((len(factors), stop - start, LANES), stack.dtype)
        for some_factors, some_sums in zip(factors, sums, strict=True):
            _add_combinations(stack, some_factors, start, some_sums)
        target[:, start:stop] = sums

    in_parts(part, even_parts(stack.shape[1], _ROWS_A_PART))


def _as_panels(weights: Array, stack: Array) -> Array:
    """For each LANES columns of the weights, a square for each panel. Zeros fill the last."""
    spans = even_parts(weights.shape[1], LANES)
    factors = aligned((len(spans), len(weights), LANES), stack.dtype)
    for panel, (first, last) in zip(factors, spans, strict=True):
        panel[:, : last - first] = weights[:, first:last]
    return factors.reshape(len(spans), -1, LANES, LANES)


@kernel
def _add_inner_products(stack: Array, panel: Array, start: int, stop: int, sums: Array) -> None:
    for first in range(start, stop, _ROWS_A_TILE):
        last = min(first + _ROWS_A_TILE, stop)
        for number in range(len(stack)):
            _add_product(stack[number, first:last], True, panel[first:last], sums[number])


@kernel
def _add_combinations(stack: Array, factors: Array, start: int, sums: Array) -> None:
    for number in range(len(stack)):
        _add_product(stack[number, start : start + len(sums)], False, factors[number], sums)


@inline
def _add_product(left: Array, is_transposed: bool, right: Array, sums: Array) -> None:
    """sums += left × right. Four rows at once hide the time that each addition takes."""
    last, zero = len(sums) - 1, zero_lanes(sums)
    for a in range(0, len(sums), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        sum_a, sum_b = add_row(sums, a * LANES, 1, zero), add_row(sums, b * LANES, 1, zero)
        sum_c, sum_d = add_row(sums, c * LANES, 1, zero), add_row(sums, d * LANES, 1, zero)
        for inner in range(len(right)):
            prefetch(left, _ROWS_A_TILE * LANES + a * len(right) + 4 * inner)
            start = inner * LANES
            sum_a = add_row(right, start, _cell(left, is_transposed, a, inner), sum_a)
            sum_b = add_row(right, start, _cell(left, is_transposed, b, inner), sum_b)
            sum_c = add_row(right, start, _cell(left, is_transposed, c, inner), sum_c)
            sum_d = add_row(right, start, _cell(left, is_transposed, d, inner), sum_d)
        store_row(sums, a, sum_a)
        store_row(sums, b, sum_b)
        store_row(sums, c, sum_c)
        store_row(sums, d, sum_d)


@inline
def _cell(matrix: Array, is_transposed: bool, row: int, column: int) -> Any:
    down, across = np.uint64(row), np.uint64(column)
    return matrix[across, down] if is_transposed else matrix[down, across]
