"""Truncated SVD of positive pointwise mutual information."""

from dataclasses import replace

import numpy as np

from semtools.embedding.lanczos import SortKey, working_type
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.svd import scaled, symmetric_svd, truncated_svd
from semtools.similarity.rarity import rarity_settings
from semtools.similarity.weights import Ppmi
from semtools.table import Table

_POWER = 0.25


def ppmi_svd(table: Table, options: EmbedOptions) -> Embedding:
    return factorised(table, Ppmi(table), options, np.abs)


def factorised(table: Table, ppmi: Ppmi, options: EmbedOptions, sort_key: SortKey) -> Embedding:
    """U·Sᵖ. `sort_key` ranks the eigenvalues of a symmetric table."""
    is_symmetric = table.is_symmetric
    weights = ppmi.in_place_of_counts(working_type(min(table.values.shape)))
    if is_symmetric:
        found = scaled(*symmetric_svd(weights, options, sort_key), options, _POWER)
    else:
        found = scaled(*truncated_svd(weights, options), options, _POWER)
    return replace(found, settings=found.settings | rarity_settings(table, ppmi.row_sums))
