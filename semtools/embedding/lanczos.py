"""The one eigensolver: block Lanczos with full reorthogonalisation and thick restarts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.kernels import LANES
from semtools.runtime.blas import blas_threads
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import note, task
from semtools.runtime.threads import even_parts, in_parts

SortKey: TypeAlias = Callable[[Array], Array]

# Up to this size a dense solution is as quick, and exact.
_SMALL = 900
# Of a residual, relative to its eigenvalue. The eigenvalue's own error is about the square.
_TOLERANCE = 0.02
_MOST_RESTARTS = 40
_WORDS_A_PART = 1 << 12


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
            found = _Lanczos(operator, capacity, seed).solve(count, sort_key)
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
        self._basis = np.empty((capacity, operator.size), operator.dtype)
        # The operator within the basis; only the upper triangle is kept.
        self._projected = np.zeros((capacity, capacity))
        self._filled = 0
        # In exact arithmetic, the next product is orthogonal to the basis before this row.
        self._coupled = 0
        self._block = self._orthonormal(self._random_columns(LANES), 1)

    def solve(self, count: int, sort_key: SortKey) -> Spectrum:
        lowest, restarts = 0.0, 0
        with task("solving") as advance:
            while True:
                coupling = self._extend()
                advance(1)
                filled = self._filled
                # A check costs a dense eigenproblem, so it is made at every other step.
                if filled < 2 * count + LANES or (len(self._basis) - filled) % (2 * LANES):
                    continue
                values, ritz_vectors = _ranked_eigenpairs(
                    self._projected[:filled, :filled], sort_key
                )
                lowest = min(lowest, values.min())
                residuals = np.linalg.norm(coupling @ ritz_vectors[-LANES:, :count], axis=0)
                noise = _noise(self._basis.dtype) * np.abs(values).max()
                # Where all eigenvalues are shifted far from 0, their spread is what counts.
                spread = 2 * np.ptp(sort_key(values[count // 2 : 2 * count + LANES]))
                allowed = _TOLERANCE * np.minimum(np.abs(values[:count]), spread) + noise
                if (residuals <= allowed).all():
                    break
                if restarts == _MOST_RESTARTS:
                    note("the last dimensions are nearly tied and did not settle; try a lower -d")
                    break
                if filled == len(self._basis):
                    # The far end of the spectrum is kept too, so that `lowest` goes on improving.
                    kept = np.r_[: LANES * (3 * count // (2 * LANES) + 2) - 1, filled - 1]
                    self._restart(values[kept], ritz_vectors[:, kept])
                    restarts += 1
        vectors = np.empty((self._operator.size, count), self._basis.dtype)
        self._combined(ritz_vectors[:, :count], vectors.T)
        return Spectrum(values[:count], vectors, lowest)

    def _extend(self) -> Array:
        """Add the waiting block to the basis. Reritz_vectors how its product leaves the basis."""
        start, stop = self._filled, self._filled + LANES

        def store(first: int, last: int) -> None:
            self._basis[start:stop, first:last] = self._block[first:last].T

        in_parts(store, even_parts(self._operator.size, _WORDS_A_PART))
        product = self._operator.times(self._block)
        scale = float(np.linalg.norm(product[:, 0].astype(np.float64)))
        self._projected[:stop, start:stop] = 0
        # The large parts go first, so that one pass over the whole basis removes the rest.
        for first in (self._coupled, 0):
            self._projected[first:stop, start:stop] += _remove(self._basis[first:stop], product)
        self._coupled, self._filled = start, stop
        self._block = self._orthonormal(product, scale)
        return _product(self._block.T, product)

    def _orthonormal(self, block: Array, scale: float) -> Array:
        """Repeats while rounding may matter: when the block is skewed, or far below its scale."""
        while True:
            squares, axes = np.linalg.eigh(_product(block.T, block).astype(np.float64))
            floor = max(_noise(block.dtype) * squares[-1], 1e-30)
            block = block @ (axes / np.sqrt(np.maximum(squares, floor))).astype(block.dtype)
            if squares[0] > max(1e-2 * squares[-1], 1e-4 * scale**2, floor):
                return block
            # Directions that have died out, as in a matrix of low rank, start again at random.
            is_dead = np.einsum("ij,ij->j", block, block) < _noise(block.dtype)
            block[:, is_dead], scale = self._random_columns(int(is_dead.sum())), 1
            _remove(self._basis[: self._filled], block)

    def _random_columns(self, count: int) -> Array:
        size = self._operator.size
        return self._rng.standard_normal((size, count), self._basis.dtype) / size**0.5

    def _combined(self, ritz_vectors: Array, target: Array) -> None:
        """Write these combinations of the basis into the target's rows."""
        ritz_vectors = ritz_vectors.T.astype(self._basis.dtype)

        def combine(start: int, stop: int) -> None:
            target[:, start:stop] = ritz_vectors @ self._basis[: self._filled, start:stop]

        in_parts(combine, even_parts(self._operator.size, _WORDS_A_PART))

    def _restart(self, values: Array, ritz_vectors: Array) -> None:
        self._combined(ritz_vectors, self._basis[: len(values)])
        self._projected[: len(values), : len(values)] = np.diag(values)
        self._coupled, self._filled = 0, len(values)


def _product(wide: Array, tall: Array) -> Array:
    """wide @ tall, summed over parts of the long side."""
    spans = even_parts(len(tall), _WORDS_A_PART)
    return np.sum(in_parts(lambda start, stop: wide[:, start:stop] @ tall[start:stop], spans), 0)


def _remove(basis: Array, block: Array) -> Array:
    """Take from the block's columns their parts along the basis's rows, and return those."""
    parts = _product(basis, block)

    def subtract(start: int, stop: int) -> None:
        block[start:stop] -= basis[:, start:stop].T @ parts

    in_parts(subtract, even_parts(len(block), _WORDS_A_PART))
    return parts
