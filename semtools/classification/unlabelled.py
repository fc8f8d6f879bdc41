"""Learning from unlabelled rows: class centres in a semantic space, refined by soft assignment."""

from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.classification.calibration import softmax
from semtools.classification.dataset import Dataset
from semtools.classification.encoders import Encoder, encoded
from semtools.classification.features import Block, Limits, NoFeaturesError, fit_features
from semtools.classification.linear import Linear
from semtools.embedding.options import EmbedOptions
from semtools.embedding.svd import truncated_svd
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import times

# Fewer rows than this make no space worth having, and more add little to it.
FEWEST_UNLABELLED, _MOST_UNLABELLED = 30, 50_000
_DIMENSIONS = 100
_MIN_COUNT = 3
_ROUNDS = 8
# A row is shared among the classes by a softmax of this times its cosines with their centres.
_SHARPNESS = 20
# The labelled rows' share in a centre.
_ANCHOR = 0.2


@dataclass(frozen=True)
class UnlabelledSpace:
    """The LSI of the unlabelled rows alone, so that no held-out row has a say in it."""

    encoder: Encoder
    # Features by dimensions.
    axes: Array
    mean: Array
    # The unlabelled rows, centred and at length 1.
    points: Array

    @classmethod
    def of(cls, dataset: Dataset, block: Block, seed: int) -> "UnlabelledSpace":
        rows = np.sort(np.random.default_rng(seed).permutation(len(dataset))[:_MOST_UNLABELLED])
        no_classes = np.zeros(len(rows), np.int64)
        [encoder], matrix = fit_features([block], dataset, rows, no_classes, Limits(_MIN_COUNT))
        axes = truncated_svd(transposed(matrix), EmbedOptions(_DIMENSIONS, seed))[0]
        if not axes.size:
            raise NoFeaturesError("the unlabelled rows are all the same")
        points = times(matrix, axes := axes.astype(np.float32))
        mean = points.mean(axis=0)
        return cls(encoder, axes, mean, unit_rows(points - mean))

    def fit(self, dataset: Dataset, rows: Array, classes: Array) -> Linear:
        """Scores on `encoder`'s features: a centred row's product with each class's centre."""
        labelled = unit_rows(times(encoded([self.encoder], dataset, rows), self.axes) - self.mean)
        members = Csr.of((np.arange(classes.max() + 1)[:, None] == classes).astype(np.float32))
        anchors = times(members, labelled) / np.bincount(classes)[:, None].astype(np.float32)
        centres = unit_rows(anchors)
        for _ in range(_ROUNDS):
            shares = softmax(_SHARPNESS * self.points @ centres.T)
            assigned = shares.T @ self.points / (shares.sum(axis=0)[:, None] + 1e-9)
            centres = unit_rows(_ANCHOR * anchors + (1 - _ANCHOR) * assigned)
        return Linear(self.axes @ centres.T, -centres @ self.mean)
