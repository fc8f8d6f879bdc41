"""Truncated singular value decomposition of a sparse matrix."""

import numpy as np

from semtools.arrays import Array, Csr
from semtools.counting.algebra import transposed
from semtools.embedding.lanczos import Operator, leading_eigenpairs
from semtools.embedding.products import times
from semtools.embedding.request import Embedding, Request, listed


def truncated_svd(matrix: Csr, request: Request, is_symmetric: bool = False) -> tuple[Array, Array]:
    """The left singular vectors, one a column, and the singular values."""
    height, width = matrix.shape
    if is_symmetric:
        operator = Operator(lambda block: times(matrix, block), height, matrix.dtype)
        found = leading_eigenpairs(operator, request.dimensions, request.seed, np.abs)
        return _without_empty_rows(found.vectors, matrix), np.abs(found.values)
    # The solver's own work grows with the length of its vectors, so it gets the shorter side.
    flipped = transposed(matrix)
    wide, tall = (matrix, flipped) if height <= width else (flipped, matrix)
    gram = Operator(lambda block: times(wide, times(tall, block)), wide.shape[0], matrix.dtype)
    found = leading_eigenpairs(gram, request.dimensions, request.seed)
    values = np.sqrt(found.values)
    if height <= width:
        return _without_empty_rows(found.vectors, matrix), values
    return times(matrix, found.vectors / values), values


def scaled_svd(
    matrix: Csr, request: Request, power: float, is_symmetric: bool = False
) -> Embedding:
    """U times S to the power that was asked for, or else to this one."""
    vectors, values = truncated_svd(matrix, request, is_symmetric)
    power = power if request.power is None else request.power
    vectors *= values**power
    return Embedding(vectors, {"power": f"{power:g}", "singular-values": listed(values)})


def _without_empty_rows(vectors: Array, matrix: Csr) -> Array:
    """A word with no weight gets zeros, since a cosine would blow rounding noise up."""
    vectors[matrix.row_sums() == 0] = 0
    return vectors
