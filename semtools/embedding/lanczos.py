"""The one eigensolver: block Lanczos with full reorthogonalisation and thick restarts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.embedding.options import TOLERANCE
from semtools.embedding.panels import combine, inner_products, subtract_combinations
from semtools.kernels import LANES
from semtools.runtime.blas import blas_threads
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import note, task
from semtools.sparse.products import aligned

SortKey: TypeAlias = Callable[[Array], Array]

# Up to this size a dense solution is as quick, and exact.
_SMALL = 900
_MOST_RESTARTS = 40


@dataclass(frozen=True)
class Operator:
    """A symmetric matrix, known only by its product with a block of columns."""

    times: Callable[[Array], Array]
    size: int
    dtype: Any


@dataclass(frozen=True)
class Spectrum:
    values: Array
    # One a column.
    vectors: Array
    # The lowest eigenvalue seen, or 0 if none is negative.
    lowest: float


def working_type(size: int) -> Any:
    return np.float64 if size <= _SMALL else np.float32


def leading_eigenpairs(
    operator: Operator,
    count: int,
    seed: int,
    sort_key: SortKey = np.positive,
    tolerance: float = TOLERANCE,
) -> Spectrum:
    """Up to `count` eigenpairs by falling sort key, less those whose key is only rounding noise."""
    size, count = operator.size, min(count, operator.size)
    capacity = LANES * (3 * count // LANES + 6)
    is_small = size <= max(_SMALL, capacity + LANES)
    require_memory(
        32 * size**2 if is_small else np.dtype(operator.dtype).itemsize * size * (capacity + count),
        f"finding {count:,} dimensions for {size:,} words",
        "lower -d, or keep fewer words with --max-words",
    )
    # BLAS threads wait for each other by spinning, which is ruinous on a busy machine. Ours do not.
    with blas_threads(1):
        if is_small:
            matrix = operator.times(np.eye(size, dtype=operator.dtype))
            values, vectors = _ranked_eigenpairs(matrix, sort_key)
            found = Spectrum(values, vectors, values.min())
        else:
            found = _Lanczos(operator, capacity, seed).solve(count, sort_key, tolerance)
    noise = _noise(operator.dtype) * max(np.abs(found.values).max(), -found.lowest)
    kept = np.count_nonzero(sort_key(found.values[:count]) > noise)
    lowest = found.lowest if found.lowest < -noise else 0
    return Spectrum(found.values[:kept], found.vectors[:, :kept], lowest)


def _noise(dtype: Any) -> float:
    return 1e-6 if dtype == np.float32 else 1e-12


def _ranked_eigenpairs(matrix: Array, sort_key: SortKey) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(matrix.astype(np.float64), "U")
    order = np.argsort(-sort_key(values), kind="stable")
    return values[order], vectors[:, order]


class _Lanczos:
    def __init__(self, operator: Operator, capacity: int, seed: int) -> None:
        self._operator, self._rng = operator, np.random.default_rng(seed)
        # The panel after the filled columns is the next to be multiplied.
        self._basis = aligned((capacity // LANES + 1, operator.size, LANES), operator.dtype)
        # The operator within the basis; only the upper triangle is kept.
        self._projected = np.zeros((capacity, capacity))
        self._filled = 0
        # In exact arithmetic, the next product is orthogonal to the basis before this column.
        self._coupled = 0
        self._append(self._random_columns(LANES), 1)

    def solve(self, count: int, sort_key: SortKey, tolerance: float) -> Spectrum:
        lowest, restarts = 0.0, 0
        with task("solving") as advance:
            while True:
                coupling = self._extend()
                advance(1)
                filled = self._filled
                # A check costs a dense eigenproblem, so it is made at every other step.
                if filled < 2 * count + LANES or (len(self._projected) - filled) % (2 * LANES):
                    continue
                values, ritz_vectors = _ranked_eigenpairs(
                    self._projected[:filled, :filled], sort_key
                )
                lowest = min(lowest, values.min())
                residuals = np.linalg.norm(coupling @ ritz_vectors[-LANES:, :count], axis=0)
                noise = _noise(self._basis.dtype) * np.abs(values).max()
                # Where all eigenvalues are shifted far from 0, their spread is what counts.
                spread = 2 * np.ptp(sort_key(values[count // 2 : 2 * count + LANES]))
                allowed = tolerance * np.minimum(np.abs(values[:count]), spread) + noise
                if (residuals <= allowed).all():
                    break
                if restarts == _MOST_RESTARTS:
                    note("the last dimensions are nearly tied and did not settle; try a lower -d")
                    break
                if filled == len(self._projected):
                    # The far end of the spectrum is kept too, so that `lowest` goes on improving.
                    kept = np.r_[: LANES * (3 * count // (2 * LANES) + 2) - 1, filled - 1]
                    self._restart(values[kept], ritz_vectors[:, kept])
                    restarts += 1
        panels = self._combined(ritz_vectors[:, :count])
        vectors = np.hstack([*panels[:-1], panels[-1, :, : count - LANES * (len(panels) - 1)]])
        return Spectrum(values[:count], vectors, lowest)

    def _extend(self) -> Array:
        """Add the waiting panel to the basis, and return how its product leaves the basis."""
        start, stop = self._filled, self._filled + LANES
        product = np.ascontiguousarray(self._operator.times(self._basis[start // LANES]))
        self._projected[:stop, start:stop] = 0
        # The large parts go first, so that one pass over the whole basis removes the rest.
        for first in (self._coupled, 0):
            self._projected[first:stop, start:stop] += _remove(
                self._basis[first // LANES : stop // LANES], product
            )
        self._coupled, self._filled = start, stop
        return self._append(product, float(np.linalg.norm(self._projected[:stop, start])))

    def _append(self, block: Array, scale: float) -> Array:
        """Make the waiting panel an orthonormal basis of the block; return the block in it.

        Repeats while rounding may matter: when the block is skewed, or far below its scale.
        """
        place = self._filled // LANES
        waiting, source = self._basis[place : place + 1], block
        while True:
            squares, axes = np.linalg.eigh(inner_products(source[None], source))
            floor = max(_noise(block.dtype) * squares[-1], 1e-30)
            combine(source[None], axes / np.sqrt(np.maximum(squares, floor)), waiting)
            if squares[0] > max(1e-2 * squares[-1], 1e-4 * scale**2, floor):
                return inner_products(waiting, block)
            # Directions that have died out, as in a matrix of low rank, start again at random.
            source = waiting[0]
            is_dead = np.einsum("ij,ij->j", source, source) < _noise(block.dtype)
            source[:, is_dead], scale = self._random_columns(int(is_dead.sum())), 1
            if place:
                _remove(self._basis[:place], source)

    def _random_columns(self, count: int) -> Array:
        size = self._operator.size
        return self._rng.standard_normal((size, count), self._basis.dtype) / size**0.5

    def _combined(self, ritz_vectors: Array) -> Array:
        """The first panels of the basis, overwritten by these combinations of it."""
        panels = self._basis[: -(-ritz_vectors.shape[1] // LANES)]
        combine(self._basis[: self._filled // LANES], ritz_vectors, panels)
        return panels

    def _restart(self, values: Array, ritz_vectors: Array) -> None:
        kept = len(self._combined(ritz_vectors))
        self._basis[kept] = self._basis[self._filled // LANES]
        self._projected[: len(values), : len(values)] = np.diag(values)
        self._coupled, self._filled = 0, len(values)


def _remove(basis: Array, block: Array) -> Array:
    """Take from the block's columns their parts along those of the basis, and return the parts."""
    parts = inner_products(basis, block)
    subtract_combinations(basis, parts, block)
    return parts
