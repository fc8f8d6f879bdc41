"""From scores to distances. To add a rule, give it an entry in DISTANCES."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.embedding.closeness import holds_distances
from semtools.embedding.lanczos import working_type
from semtools.errors import SemError
from semtools.similarity.weights import by_cell, each_slice, reweighted
from semtools.sparse.csr import Csr
from semtools.table import Table


@dataclass(frozen=True)
class Products:
    """`unit` times (cells + shift times the identity), which centring turns into MDS's B."""

    cells: Csr
    shift: float
    unit: float


class Extent(NamedTuple):
    lowest: float
    highest: float
    # The least score above 0 between two different words; infinite if there is none.
    weakest: float


def _extent(scores: Csr) -> Extent:
    def weakest(part: Csr, rows: Array) -> float:
        is_seen = (part.data > 0) & (part.indices != by_cell(part, rows.astype(np.int32)))
        seen = part.data[is_seen]
        return float(seen.min()) if len(seen) else np.inf

    lowest, highest = (float(end(scores.data)) if scores.cells else 0 for end in (np.min, np.max))
    if scores.cells < scores.shape[0] ** 2:
        lowest, highest = min(lowest, 0), max(highest, 0)
    return Extent(lowest, highest, min(each_slice(scores, weakest)))


def _by_rule(
    scores: Csr, rule: Callable[[Array], Array], unseen: float, longest: float
) -> Products:
    """All pairs that score 0 are equally far apart, so only the others need a cell.

    Distances are measured in the longest, so that their squares fit in float32.
    """
    longest = max(longest, unseen) or 1
    if not longest < 1e38:
        raise SemError("these distances pass 1e38; choose another --distance or scale the scores")
    shift = (unseen / longest) ** 2 / 2

    def weigh(part: Csr, rows: Array) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            products = np.square(rule(part.data.astype(np.float64)) / longest)
        products *= -0.5
        products += shift
        products[(part.data == 0) | (part.indices == by_cell(part, rows.astype(np.int32)))] = 0
        return products

    return Products(reweighted(scores, weigh, working_type(scores.shape[0])), shift, longest**2)


def _inverse(table: Table, scores: Csr, unseen: float | None) -> Products:
    extent = _extent(scores)
    if extent.lowest < 0:
        raise SemError("a negative score has no inverse distance; use --distance complement")
    longest = 1 / extent.weakest
    return _by_rule(scores, np.reciprocal, unseen or 2 * longest, longest)


def _exp(table: Table, scores: Csr, unseen: float | None) -> Products:
    lowest = max(_extent(scores).lowest, -200)
    return _by_rule(scores, lambda values: np.exp2(1 - values), 2, 2 ** (1 - lowest))


def _complement(table: Table, scores: Csr, unseen: float | None) -> Products:
    lowest, highest, _ = _extent(scores)
    return _by_rule(scores, lambda values: highest - values, abs(highest), highest - lowest)


def _given(table: Table, scores: Csr, unseen: float | None) -> Products:
    extent = _extent(scores)
    if extent.lowest < 0:
        raise SemError("a distance cannot be negative; for scores, leave out --distance given")
    return _by_rule(scores, np.positive, unseen or 0, extent.highest)


def _euclid(table: Table, scores: Csr, unseen: float | None) -> Products:
    """The scores are the inner products themselves."""
    way_out = "count with sem-cooc --context document --count all, or choose another --distance"
    context, measure = table.settings.get("context"), table.settings.get("measure", "count")
    if measure == "count" and context in ("window", "frame"):
        raise SemError(f"--distance euclid does not suit {context} counts; {way_out}")
    words = np.arange(scores.shape[0])
    own = scores.at(words, words).astype(np.float64)
    unit = np.abs(own).max() or 1
    own /= unit

    def weigh(part: Csr, rows: Array) -> Array:
        products = part.data / unit
        if (2 * products > 1.00001 * (by_cell(part, own[rows]) + own.take(part.indices))).any():
            raise SemError(
                f"--distance euclid needs inner products, which these are not; {way_out}"
            )
        return products

    # Counts' eigenvalues fall by many powers of ten. Cosines are rounded to float32 already.
    return Products(
        reweighted(scores, weigh, np.float32 if measure == "cosine" else float), 0, unit
    )


DISTANCES: dict[str, Callable[[Table, Csr, float | None], Products]] = {
    "inverse": _inverse,
    "euclid": _euclid,
    "exp": _exp,
    "complement": _complement,
    "given": _given,
}
HEED_UNSEEN = ("inverse", "given")


def default_distance(table: Table) -> str:
    if holds_distances(table):
        return "given"
    measure = "count" if table.kind == "counts" else table.settings.get("measure", "")
    return {"count": "inverse", "cosine": "euclid"}.get(measure, "complement")
