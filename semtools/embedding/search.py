"""The documents nearest to some vectors, in one pass and constant memory."""

from collections.abc import Iterable, Sequence

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.similarity.neighbours import Ranked, top
from semtools.table import Table


def nearest_documents(
    queries: Sequence[Array], documents: Iterable[Table], k: int
) -> tuple[Ranked, list[str]]:
    """The k best cosines for each query, and those documents' ids. Ties go to the earlier one."""
    directions = unit_rows(np.array(queries))
    leaders, ids = np.empty((0, directions.shape[1]), np.float32), np.empty(0, object)
    for block in documents:
        # A document with no known word is nowhere, so it is near nothing.
        is_placed = block.dense().any(axis=1)
        leaders = np.concatenate([leaders, unit_rows(block.dense()[is_placed])])
        ids = np.concatenate([ids, np.array(block.rows, object)[is_placed]])
        kept = np.unique(top(directions @ leaders.T, k).columns)
        leaders, ids = leaders[kept], ids[kept]
    best = top(directions @ leaders.T, k)
    return best, ids[best.columns].tolist()
