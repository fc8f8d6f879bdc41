"""The documents nearest to some vectors, in one pass and constant memory."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.similarity.neighbours import Ranked, top
from semtools.table import Table


def nearest_documents(
    queries: Sequence[Array], documents: Iterable[Table], bodies: deque[bytes], k: int
) -> tuple[Ranked, list[str], list[bytes]]:
    """Each query's k best cosines, and those documents' ids and bodies. The earlier wins a tie."""
    directions = unit_rows(np.array(queries))
    leaders = np.empty((0, directions.shape[1]), np.float32)
    held: list[tuple[str, bytes]] = []
    for block in documents:
        # A document with no known word is nowhere, so it is near nothing.
        is_placed = np.count_nonzero(block.dense(), axis=1) > 0
        leaders = np.concatenate([leaders, unit_rows(block.dense()[is_placed])])
        held += compress([(name, bodies.popleft()) for name in block.rows], is_placed)
        kept = np.unique(top(directions @ leaders.T, k).columns)
        leaders, held = leaders[kept], [held[place] for place in kept.tolist()]
    best = top(directions @ leaders.T, k)
    return best, [held[at][0] for at in best.columns], [held[at][1] for at in best.columns]
