"""Truncated singular value decomposition of a sparse matrix."""

import numpy as np

from semtools.arrays import Array
from semtools.embedding.lanczos import Operator, SortKey, leading_eigenpairs
from semtools.embedding.options import Embedding, EmbedOptions, listed
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import times


def truncated_svd(matrix: Csr, options: EmbedOptions) -> tuple[Array, Array]:
    """The left singular vectors, one a column, and the singular values."""
    height, width = matrix.shape
    # The solver's own work grows with the length of its vectors, so it gets the shorter side.
    flipped = transposed(matrix)
    wide, tall = (matrix, flipped) if height <= width else (flipped, matrix)
    gram = Operator(lambda block: times(wide, times(tall, block)), wide.shape[0], matrix.dtype)
    found = leading_eigenpairs(gram, options.dimensions, options.seed)
    values = np.sqrt(found.values)
    if height <= width:
        return _without_empty_rows(found.vectors, matrix), values
    return times(matrix, found.vectors / values.astype(matrix.dtype)), values


def symmetric_svd(matrix: Csr, options: EmbedOptions, sort_key: SortKey) -> tuple[Array, Array]:
    """The same from eigenvectors, at half the work. `sort_key` ranks them by their eigenvalues."""
    operator = Operator(lambda block: times(matrix, block), matrix.shape[0], matrix.dtype)
    found = leading_eigenpairs(
        operator, options.dimensions, options.seed, sort_key, options.tolerance
    )
    return _without_empty_rows(found.vectors, matrix), np.abs(found.values)


def scaled(vectors: Array, values: Array, options: EmbedOptions, usual_power: float) -> Embedding:
    power = usual_power if options.power is None else options.power
    vectors *= values**power
    return Embedding(vectors, {"power": f"{power:g}", "singular-values": listed(values)})


def _without_empty_rows(vectors: Array, matrix: Csr) -> Array:
    """A word with no weight gets zeros, since a cosine would blow rounding noise up."""
    vectors[matrix.row_sums() == 0] = 0
    return vectors
