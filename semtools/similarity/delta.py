"""Distances between texts, from the z-scores of their words' relative frequencies."""

from functools import cached_property

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.errors import SemError
from semtools.geometry import z_scores
from semtools.similarity.base import Measure


class Delta(Measure):
    """Burrows's: the mean absolute difference of z-scores."""

    @property
    def is_distance(self) -> bool:
        return True

    @cached_property
    def _z_scores(self) -> Array:
        if self.table.kind not in ("features", "space") or (
            self.table.kind == "space" and not self.table.is_foreign
        ):
            raise SemError(
                f"Delta needs texts by word frequencies, not a table of kind '{self.table.kind}'; "
                "give it the output of sem-freq --table"
            )
        # In sample standard deviations, as stylo has them.
        return z_scores(self.table.dense()) * np.sqrt(1 - 1 / len(self.table.rows))

    def rows(self, rows: Array) -> Array:
        from scipy.spatial.distance import cdist

        return cdist(self._z_scores[rows], self._z_scores, "cityblock") / self._z_scores.shape[1]

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        return np.abs(self._z_scores[firsts] - self._z_scores[seconds]).mean(axis=1)


class CosineDelta(Delta):
    """1 minus the cosine of the z-scores."""

    @cached_property
    def _directions(self) -> Array:
        return unit_rows(self._z_scores)

    def rows(self, rows: Array) -> Array:
        distances = _distances(self._directions[rows] @ self._directions.T)
        distances[np.arange(len(rows)), rows] = 0
        return distances

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        cosines = np.einsum("ij,ij->i", self._directions[firsts], self._directions[seconds])
        return _distances(cosines) * (firsts != seconds)


def _distances(cosines: Array) -> Array:
    """Rounded, so that equal texts are at exactly 0."""
    return np.maximum(1 - cosines, 0).round(12)
