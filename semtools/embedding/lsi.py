"""Latent semantic indexing: truncated SVD of tf-idf, with each document scaled to length 1."""

import numpy as np

from semtools.arrays import Array, Csr
from semtools.embedding.lanczos import working_type
from semtools.embedding.products import by_cell, reweighted
from semtools.embedding.request import Embedding, Request, listed
from semtools.embedding.svd import truncated_svd
from semtools.similarity.weights import inverse_document_frequency
from semtools.table import Table
from semtools.threads import costed_parts

_POWER = 1


def lsi(table: Table, request: Request) -> Embedding:
    counts = table.sparse()
    documents = counts.shape[1]
    idf = inverse_document_frequency(np.diff(counts.indptr), documents)

    def tf_idf(part: Csr, rows: slice) -> Array:
        return part.data * by_cell(part, idf[rows])

    squares = np.zeros(documents)
    for start, stop in costed_parts(counts.indptr, max(documents, 1 << 18)):
        part = counts.between(start, stop)
        squares += np.bincount(part.indices, tf_idf(part, slice(start, stop)) ** 2, documents)
    lengths = np.sqrt(np.where(squares, squares, 1))
    weights = reweighted(
        counts,
        lambda part, rows: tf_idf(part, rows) / lengths[part.indices],
        working_type(min(counts.shape)),
    )
    vectors, values = truncated_svd(weights, request)
    power = _POWER if request.power is None else request.power
    vectors *= values**power
    settings = {"power": f"{power:g}", "singular-values": listed(values)}
    return Embedding(vectors, settings, {"idf": idf})
