"""Telling whether a square table holds distances or closeness, when it does not say."""

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.runtime.progress import note
from semtools.similarity.base import DISTANCE_MEASURES
from semtools.table import Table

_ROWS_EXAMINED = 150
# A t statistic. In trials, tables of 5 rows or more passed it the wrong way under 3% of the time.
_CONVINCING = 4
_LEAST_ROWS_TO_TEST = 5
# Of all triangles. Measured distances have a few, such as the ferry from Athens to Rome.
_MOST_SHORTCUTS = 0.01


def holds_distances(table: Table) -> bool:
    """Whether a small number means near. A table that could mean either is refused."""
    if not table.is_square:
        return False
    if "measure" in table.settings or not table.is_foreign:
        return table.settings.get("measure") in ("distance", *DISTANCE_MEASURES)
    values = table.top(_ROWS_EXAMINED).dense(np.float64)
    values = values / (np.abs(values).max() or 1)
    # Another program's 1 - cosine leaves rounding errors on the diagonal.
    if len(values) < 3 or values.min() < -1e-6 or values.diagonal().max() > 1e-6:
        return False
    values = np.maximum(values + values.T, 0)
    has_unseen_pairs = np.count_nonzero(values) < len(values) * (len(values) - 1)
    may_be_counts = table.kind == "counts" or has_unseen_pairs
    if not values.any() or (may_be_counts and not _obeys_triangle_inequality(np.sqrt(values))):
        return False
    evidence = _evidence_of_distances(values)
    if abs(evidence) < _CONVINCING:
        raise SemError(
            "this square table could hold distances or closeness; give --distance given for "
            "distances, inverse for counts, or complement for similarities"
        )
    note(f"taking the numbers as {'distances' if evidence > 0 else 'closeness'}; see --distance")
    return evidence > 0


def _obeys_triangle_inequality(distances: Array) -> bool:
    """The roots of squared and cosine distances obey it too, and those of counts seldom do."""
    shortcuts = sum(np.count_nonzero(distances > 1.01 * (via[:, None] + via)) for via in distances)
    return bool(shortcuts <= _MOST_SHORTCUTS * len(distances) * np.count_nonzero(distances))


def _evidence_of_distances(values: Array) -> float:
    """Above 0 if rows that are alike have a small number between them, below 0 if a large one."""
    size = len(values)
    if size < _LEAST_ROWS_TO_TEST:
        return 0
    # A frequent word has large counts with all others, so each row's own level is taken out.
    sums = values.sum(axis=1)
    centred = values - (sums[:, None] + sums) / (size - 2) + sums.sum() / (size - 1) / (size - 2)
    np.fill_diagonal(centred, 0)
    pairs = np.triu_indices(size, 1)
    between, likeness = centred[pairs], (centred @ centred)[pairs]
    if min(between.std(), likeness.std()) < 1e-9:
        return 0
    r = -np.corrcoef(between, likeness)[0, 1]
    return float(r * np.sqrt((len(between) - size) / max(1 - r * r, 1e-12)))
