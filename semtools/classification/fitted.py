"""What a trained classifier is: plain arrays that give each row a score for each class.

The names of these classes' fields are those of the arrays in a model file, and cannot change.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.classification.calibration import softmax
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import multiplier, times


class FittedClassifier(Protocol):
    def scores(self, matrix: Csr) -> Array:
        """Rows by classes. The highest wins."""

    def check(self, width: int, classes: int) -> None:
        """Raise ValueError unless the arrays suit this many features and classes."""


def expect(array: Array, *shape: int, below: int | None = None, positive: bool = False) -> None:
    """Finite numbers of this shape; with `below`, whole numbers from 0 up to it."""
    if array.shape != shape or array.dtype.kind not in ("f" if below is None else "i"):
        raise ValueError("an array has the wrong shape or type")
    is_valid = np.isfinite(array) if below is None else (array >= 0) & (array < below)
    if not is_valid.all() or (positive and not (array > 0).all()):
        raise ValueError("a number is out of range")


def expect_offsets(offsets: Array, runs: int, total: int) -> None:
    expect(offsets, runs + 1, below=total + 1)
    if offsets[0] or offsets[-1] != total or (np.diff(offsets) < 0).any():
        raise ValueError("its offsets do not match its cells")


@dataclass(frozen=True)
class Gaussians:
    means: Array
    variances: Array
    priors: Array

    def scores(self, matrix: Csr) -> Array:
        values = matrix.dense(np.float64)
        misfits = [
            (np.square(values - mean) / variance).sum(axis=1) + np.log(variance).sum()
            for mean, variance in zip(self.means, self.variances, strict=True)
        ]
        return softmax(np.log(self.priors) - np.stack(misfits, axis=1) / 2)

    def check(self, width: int, classes: int) -> None:
        expect(self.means, classes, width)
        expect(self.variances, classes, width, positive=True)
        expect(self.priors, classes, positive=True)


@dataclass(frozen=True)
class Steps:
    """Each feature that is above a cut adds that cut's gains to the classes' log odds."""

    features: Array
    cuts: Array
    gains: Array
    base: Array

    def scores(self, matrix: Csr) -> Array:
        is_above = (matrix.dense()[:, self.features] > self.cuts).astype(np.float32)
        return softmax(self.base + times(Csr.of(is_above), self.gains))

    def check(self, width: int, classes: int) -> None:
        expect(self.features, self.cuts.size, below=width)
        expect(self.cuts, self.cuts.size)
        expect(self.gains, self.cuts.size, classes)
        expect(self.base, classes)


@dataclass(frozen=True)
class Neighbours:
    """The training rows, sparse, and a row of 0s and a 1 for the class of each."""

    indptr: Array
    indices: Array
    data: Array
    members: Array
    voters: Array

    @cached_property
    def _points(self) -> tuple[int, Callable[[Csr], Array], Array]:
        """Their width, what multiplies rows with them, and their squared lengths."""
        shape = (len(self.members), int(self.indices.max(initial=0)) + 1)
        cells = self.indices.astype(np.int32), self.data.astype(np.float32)
        points = Csr(self.indptr.astype(np.int64), *cells, shape)
        squares = points.with_data(np.square(points.data)).row_sums()
        return shape[1], multiplier(transposed(points)), squares

    def scores(self, matrix: Csr) -> Array:
        width, times_points, squares = self._points
        products = times_points(matrix.keep(matrix.indices < width))
        distances, voters = squares - 2 * products, int(self.voters)
        votes, nearness = np.zeros((2, len(distances), self.members.shape[1]))
        for rank in range(voters):
            nearest = distances.argmin(axis=1)
            distances[np.arange(len(nearest)), nearest] = np.inf
            votes += self.members[nearest]
            nearness = np.maximum(nearness, self.members[nearest] * (1 - rank / voters))
        # A tie goes to the class with the nearest voter.
        return (votes + 1e-6 * nearness) / voters

    def check(self, width: int, classes: int) -> None:
        expect(self.members, len(self.members), classes)
        expect_offsets(self.indptr, len(self.members), self.data.size)
        expect(self.indices, self.data.size, below=width)
        expect(self.data, self.data.size)
        expect(self.voters, below=len(self.members) + 1, positive=True)


@dataclass(frozen=True)
class Trees:
    """A row goes to a node's second child if its feature is above the cut; a leaf is its own."""

    roots: Array
    features: Array
    cuts: Array
    children: Array
    votes: Array
    priors: Array

    def scores(self, matrix: Csr) -> Array:
        values, rows = matrix.dense(), np.arange(matrix.shape[0])[:, None]
        nodes, before = np.tile(self.roots, (len(rows), 1)), None
        while before is None or (nodes != before).any():
            is_above = values[rows, self.features[nodes]] > self.cuts[nodes]
            nodes, before = self.children[nodes, is_above.astype(np.int8)], nodes
        votes = np.zeros((len(rows), len(self.priors)))
        np.add.at(votes, (rows, self.votes[nodes]), 1)
        # A tie goes to the larger class.
        return (votes + 1e-6 * self.priors) / len(self.roots)

    def check(self, width: int, classes: int) -> None:
        nodes = self.cuts.size
        expect(self.roots, max(self.roots.size, 1), below=nodes)
        expect(self.features, nodes, below=width)
        expect(self.cuts, nodes)
        expect(self.children, nodes, 2, below=nodes)
        expect(self.votes, nodes, below=classes)
        expect(self.priors, classes)
        if (self.children < np.arange(nodes)[:, None]).any():
            raise ValueError("a tree has a loop")


@dataclass(frozen=True)
class Delta:
    """Minus the mean absolute difference between a row's z-scores and each class's."""

    mean: Array
    scale: Array
    centres: Array

    def scores(self, matrix: Csr) -> Array:
        return self._likeness((matrix.dense(np.float64) - self.mean) * self.scale)

    def _likeness(self, rows: Array) -> Array:
        return -np.stack([np.abs(rows - centre).mean(axis=1) for centre in self.centres], axis=1)

    def check(self, width: int, classes: int) -> None:
        expect(self.mean, width)
        expect(self.scale, width)
        expect(self.centres, classes, width)


class CosineDelta(Delta):
    def _likeness(self, rows: Array) -> Array:
        rows = unit_rows(rows)
        return np.stack([(rows * centre).sum(axis=1) for centre in unit_rows(self.centres)], axis=1)
