"""Truncated SVD of positive pointwise mutual information."""

import numpy as np

from semtools.arrays import Array, Csr
from semtools.embedding.lanczos import working_type
from semtools.embedding.products import by_cell, reweighted
from semtools.embedding.request import Embedding, Request, is_known_symmetric, listed
from semtools.embedding.svd import truncated_svd
from semtools.table import Table

_POWER = 0.25


def ppmi_svd(table: Table, request: Request) -> Embedding:
    counts, is_symmetric = table.sparse(), is_known_symmetric(table)
    row_sums = counts.row_sums()
    column_sums = (
        row_sums if is_symmetric else np.bincount(counts.indices, counts.data, counts.shape[1])
    )
    total = row_sums.sum()

    def weigh(part: Csr, rows: slice) -> Array:
        expected = by_cell(part, row_sums[rows]) * column_sums[part.indices]
        return np.log(np.maximum(part.data * total / expected, 1))

    weights = reweighted(counts, weigh, working_type(min(counts.shape)))
    vectors, values = truncated_svd(weights, request, is_symmetric)
    power = _POWER if request.power is None else request.power
    vectors *= values**power
    return Embedding(vectors, {"power": f"{power:g}", "singular-values": listed(values)})
