"""Truncated SVD of positive pointwise mutual information."""

from semtools.embedding.lanczos import working_type
from semtools.embedding.request import Embedding, Request
from semtools.embedding.svd import scaled_svd
from semtools.similarity.weights import Ppmi
from semtools.table import Table

_POWER = 0.25


def ppmi_svd(table: Table, request: Request) -> Embedding:
    weights = Ppmi(table).in_place_of_counts(working_type(min(table.values.shape)))
    return scaled_svd(weights, request, _POWER, table.is_symmetric)
