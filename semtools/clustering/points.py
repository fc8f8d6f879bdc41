"""Any table's rows as points whose Euclidean distances mean something."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.clustering.hierarchy import cosine_tree, distance_tree, merge_tree
from semtools.clustering.topics import residuals, topics
from semtools.embedding.closeness import holds_distances
from semtools.embedding.distances import default_distance
from semtools.embedding.lanczos import working_type
from semtools.embedding.methods import METHODS, default_method
from semtools.embedding.options import EmbedOptions
from semtools.embedding.svd import truncated_svd
from semtools.errors import SemError
from semtools.geometry import z_scores
from semtools.runtime.progress import counted, note, some
from semtools.similarity.weights import Ppmi
from semtools.sparse.csr import Csr
from semtools.table import Table

_MOST_DIMENSIONS = 100
# So few coordinates are a map, where length matters as much as direction.
_MOST_MAP_DIMENSIONS = 3
# Times the standard deviation of the middle column: beyond it, columns seem to differ in unit.
_MOST_SPREAD = 3
# Of the longest distance: how much two rows may differ whose distance was rounded to 0.
_ROUNDING = 0.15


def _shares(points: Array) -> Array:
    sums = np.abs(points).sum(axis=1, keepdims=True)
    return points / np.where(sums, sums, 1)


SCALES: dict[str, Callable[[Array], Array]] = {
    "none": np.asarray,
    "unit": unit_rows,
    "standard": z_scores,
    "shares": _shares,
    "cosine-delta": lambda points: unit_rows(z_scores(points)),
    "residual": residuals,
    "topic": topics,
}


def default_scale(table: Table) -> str:
    if table.kind == "counts":
        return "shares" if table.column_kind == "classes" else "unit"
    if table.kind == "space" or table.feature_kind == "pooled":
        is_map = table.settings.get("method") == "mds" or len(table.columns) <= _MOST_MAP_DIMENSIONS
        if is_map or table.kind == "space":
            return "none" if is_map else "unit"
        return "residual" if table.settings.get("stopwords") else "topic"
    if table.feature_kind == "order":
        # They share one unit, and z-scores would blow the rare steps up.
        return "unit"
    if table.feature_kind == "frequencies":
        return "cosine-delta"
    if table.kind != "features":
        return "none"
    if column := outweighing_column(table):
        note(f"using --scale standard, since '{column}' would outweigh the other columns")
    return "standard" if column or not table.is_foreign else "none"


def outweighing_column(table: Table) -> str | None:
    """The widest of another program's features, if they seem to differ in unit.

    Columns in one unit differ in spread for a reason, and z-scores would blow their noise up.
    """
    if table.kind != "features" or table.feature_kind or not table.is_foreign:
        return None
    values = table.dense()
    least, most = values.min(axis=0), values.max(axis=0)
    stems = {name.rstrip("0123456789") for name in table.columns}
    are_numbered_axes = len(stems) == 1 and np.median(least) < 0
    are_shares = least.min() >= 0 and most.max() <= 1
    if are_numbered_axes or are_shares or set(map(str.lower, table.columns)) <= {"x", "y", "z"}:
        return None
    spreads = values.std(axis=0)
    varying = np.sort(spreads[most > least])
    if not len(varying) or varying[-1] <= _MOST_SPREAD * varying[(len(varying) - 1) // 2]:
        return None
    return table.columns[spreads.argmax()] or "a column"


@dataclass(frozen=True)
class Observations:
    """Some rows of a table, and how they are compared.

    Counts keep all their columns, so a word keeps its contexts in any selection.
    """

    table: Table
    rows: Array
    labels: list[str] | None = None
    seed: int = 0
    scale: str | None = None
    # How a square table's numbers become distances: a key of embedding's DISTANCES.
    distance: str | None = None
    linkage: str = "ward"

    @cached_property
    def distance_rule(self) -> str | None:
        """Set if the rows are to be placed by MDS, not compared by their cells."""
        if self.distance and not self.table.is_square:
            raise SemError("--distance needs a square table, whose rows are its columns; drop it")
        if self.distance or (self.table.is_square and self.table.kind == "similarities"):
            return self.distance or default_distance(self.table)
        return "given" if holds_distances(self.table) else None

    @property
    def is_by_delta(self) -> bool:
        return (self.scale or default_scale(self.table)) == "cosine-delta"

    @cached_property
    def is_laid_out(self) -> bool:
        """Whether the rows are placed by MDS. So are a few words' counts, as in `sem-embed`."""
        if self.distance_rule:
            return True
        is_counts = self.table.kind == "counts" and not self.scale
        return is_counts and default_method(self.table, EmbedOptions()) == "mds"

    @cached_property
    def points(self) -> Array:
        scale = self.scale or ("none" if self.is_laid_out else default_scale(self.table))
        points = self._unscaled()
        is_directional = scale not in ("none", "standard")
        if is_directional and len(blank := self.rows[~points.any(axis=1)]):
            names = some([self.table.rows[row] for row in blank])
            note(f"{counted(len(blank), 'row')} with nothing to go by, placed together: {names}")
        return SCALES[scale](points)

    def _unscaled(self) -> Array:
        table, rows = self.table, self.rows
        if self.is_laid_out:
            return self.laid_out(_MOST_DIMENSIONS)
        if table.kind == "counts" and table.column_kind != "classes":
            return _reduced(Ppmi(table).rows(rows), self.seed)
        values = table if np.array_equal(rows, np.arange(len(table.rows))) else table.take(rows)
        return values.dense(np.result_type(table.values.dtype, np.float32))

    def laid_out(self, dimensions: int) -> Array:
        """Classical MDS of these rows of a square table."""
        if self.distance_rule == "given":
            self._given_distances()
        ascending, dimensions = np.sort(self.rows), min(dimensions, len(self.rows) - 1)
        # The rule is found on the whole table, since a few of its rows may not show it.
        rule = self.distance_rule or default_distance(self.table)
        options = EmbedOptions(dimensions, self.seed, distance=rule)
        vectors = METHODS["mds"].embed(self.table.restrict(ascending), options).vectors
        return _never_empty(vectors[np.searchsorted(ascending, self.rows)])

    def _given_distances(self) -> Array:
        """The square of distances. A 0 is believed only between rows that are the same."""
        ascending = np.sort(self.rows)
        order = np.searchsorted(ascending, self.rows)
        distances = self.table.restrict(ascending).dense(np.float64)[np.ix_(order, order)]
        if distances.min() < -1e-6 * distances.max():
            raise SemError("a distance cannot be negative; for scores, give --distance complement")
        distances = np.maximum(distances + distances.T, 0) / 2
        np.fill_diagonal(distances, 0)
        first_twins = (distances == 0).argmax(axis=1)
        if np.abs(distances - distances[first_twins]).max() > _ROUNDING * distances.max():
            raise SemError(
                "some pairs have no distance, or 0 though they differ; give every pair, "
                "or pass the table through sem-embed --distance given --unseen D"
            )
        return distances

    def tree(self) -> Array:
        if self.distance_rule == "given" and not self.scale:
            return distance_tree(self._given_distances(), self.linkage)
        return (cosine_tree if self.is_by_delta else merge_tree)(self.points, self.linkage)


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
