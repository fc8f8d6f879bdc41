"""Truncated SVD of positive pointwise mutual information."""

from dataclasses import replace

import numpy as np

from semtools.embedding.lanczos import Merit, working_type
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.svd import scaled, symmetric_svd, truncated_svd
from semtools.similarity.rarity import rarity_settings
from semtools.similarity.weights import Ppmi
from semtools.table import Table

_POWER = 0.25


def ppmi_svd(
    table: Table, request: EmbedOptions, soft: bool = False, merit: Merit = np.abs
) -> Embedding:
    ppmi = Ppmi(table, soft)
    weights = ppmi.in_place_of_counts(working_type(min(table.values.shape)))
    if table.is_symmetric:
        found = scaled(*symmetric_svd(weights, request, merit), request, _POWER)
    else:
        found = scaled(*truncated_svd(weights, request), request, _POWER)
    return replace(found, settings=found.settings | rarity_settings(table, ppmi.row_sums))
