"""Latent semantic indexing: truncated SVD of tf-idf, with each document scaled to length 1."""

from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.embedding.lanczos import working_type
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.svd import scaled, truncated_svd
from semtools.errors import SemError
from semtools.similarity.rarity import rarity_settings
from semtools.similarity.weights import (
    by_cell,
    inverse_document_frequency,
    margins,
    reciprocals,
    reweighted,
)
from semtools.sparse.csr import Csr
from semtools.table import Table

_POWER = 1


def lsi(table: Table, options: EmbedOptions) -> Embedding:
    if table.is_square and not table.is_foreign:
        raise SemError("lsi needs words by documents; count with sem-cooc --columns documents")
    counts = table.sparse()
    idf = inverse_document_frequency(np.diff(counts.indptr), counts.shape[1])

    def tf_idf(part: Csr, rows: Array) -> Array:
        return part.data * by_cell(part, idf[rows])

    _, squares = margins(reweighted(counts, lambda part, rows: tf_idf(part, rows) ** 2, float))
    scales = reciprocals(np.sqrt(squares))
    weights = reweighted(
        counts,
        lambda part, rows: tf_idf(part, rows) * scales.take(part.indices),
        working_type(min(counts.shape)),
    )
    found = scaled(*truncated_svd(weights, options), options, _POWER)
    settings = found.settings | rarity_settings(table, counts.row_sums())
    return replace(found, settings=settings, row_statistics={"idf": idf})
