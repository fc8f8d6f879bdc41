"""Any table's rows as points whose Euclidean distances mean something."""

from collections.abc import Callable

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.embedding.lanczos import working_type
from semtools.embedding.methods import METHODS
from semtools.embedding.options import EmbedOptions
from semtools.embedding.svd import truncated_svd
from semtools.geometry import z_scores
from semtools.runtime.progress import counted, note, some
from semtools.similarity.weights import Ppmi
from semtools.sparse.csr import Csr
from semtools.table import Table

_MOST_DIMENSIONS = 100
# So few coordinates are a map, where length matters as much as direction.
_MOST_MAP_DIMENSIONS = 3


def _shares(points: Array) -> Array:
    sums = np.abs(points).sum(axis=1, keepdims=True)
    return points / np.where(sums, sums, 1)


SCALES: dict[str, Callable[[Array], Array]] = {
    "none": np.asarray,
    "unit": unit_rows,
    "standard": z_scores,
    "shares": _shares,
}


def default_scale(table: Table) -> str:
    if table.kind == "counts":
        return "shares" if table.column_kind == "classes" else "unit"
    if table.kind == "space" or table.feature_kind == "pooled":
        is_map = table.settings.get("method") == "mds" or len(table.columns) <= _MOST_MAP_DIMENSIONS
        return "none" if is_map else "unit"
    return "standard" if table.kind == "features" and not table.is_foreign else "none"


def points_of(table: Table, rows: Array, scale: str | None = None, seed: int = 0) -> Array:
    """These rows. Counts keep all their columns, so a word keeps its contexts in any selection."""
    scale = scale or default_scale(table)
    if table.kind == "similarities" and table.is_square:
        points = laid_out(table, rows, _MOST_DIMENSIONS, seed)
    elif table.kind == "counts" and table.column_kind != "classes":
        points = _reduced(Ppmi(table).rows(rows), seed)
    else:
        is_whole = np.array_equal(rows, np.arange(len(table.rows)))
        values = table if is_whole else table.take(rows)
        points = values.dense(np.result_type(table.values.dtype, np.float32))
    if scale in ("unit", "shares") and len(blank := rows[~points.any(axis=1)]):
        names = some([table.rows[row] for row in blank])
        note(f"{counted(len(blank), 'row')} with nothing to go by, placed together: {names}")
    return SCALES[scale](points)


def laid_out(table: Table, rows: Array, dimensions: int, seed: int) -> Array:
    """Classical MDS of these words of a square table."""
    ascending = np.sort(rows)
    request = EmbedOptions(min(dimensions, len(rows) - 1), seed)
    vectors = METHODS["mds"].embed(table.restrict(ascending), request).vectors
    return _never_empty(vectors[np.searchsorted(ascending, rows)])


def _reduced(weights: Csr, seed: int) -> Array:
    """Rows at unit length, on their leading singular vectors."""
    if not weights.cells:
        return np.zeros((weights.shape[0], 1))
    lengths = weights.row_lengths()
    data = weights.data / np.where(lengths, lengths, 1)[weights.row_of_cells()]
    weights = weights.with_data(data.astype(working_type(min(weights.shape))))
    vectors, values = truncated_svd(weights, EmbedOptions(_MOST_DIMENSIONS, seed))
    return _never_empty(vectors * values.astype(vectors.dtype))


def _never_empty(points: Array) -> Array:
    return points if points.size else np.zeros((len(points), 1))
