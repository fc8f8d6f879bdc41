"""A trained classifier, with all that it needs to predict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.classifiers import (
    CLASSIFIERS,
    Hyperparameters,
    Training,
    gaussian_bayes,
)
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.encoders import Encoder, encoded
from semtools.classification.features import Block, Limits, fit_features
from semtools.classification.fitted import FittedClassifier, Linear
from semtools.runtime.threads import even_parts, parallel_map
from semtools.sparse.csr import Csr

_ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class Baselines:
    """What the sizes of the training classes, and the lengths of their texts, would predict."""

    sizes: Array
    by_length: FittedClassifier | None

    def predict(self, dataset: Dataset, rows: Array) -> dict[str, Array]:
        guesses = {"majority": np.full(len(rows), self.sizes.argmax())}
        if self.by_length and dataset.lengths is not None:
            scores = self.by_length.scores(_log_lengths(dataset.lengths[rows]))
            guesses["length"] = scores.argmax(axis=1)
        return guesses


def _log_lengths(lengths: Array) -> Csr:
    return Csr.full(np.log1p(np.nan_to_num(lengths).clip(0))[:, None].astype(np.float32))


@dataclass(frozen=True)
class Model:
    classifier: str
    classes: list[str]
    schema: Schema
    encoders: list[Encoder]
    fitted: FittedClassifier
    baselines: Baselines

    def predict(self, dataset: Dataset, rows: Array, count: int = 1) -> tuple[Array, Array]:
        """Each row's `count` best classes in turn, as places in `classes`, and their scores."""

        def part(span: tuple[int, int]) -> tuple[Array, Array]:
            scores = self.fitted.scores(encoded(self.encoders, dataset, rows[slice(*span)]))
            best = np.argsort(-scores, axis=1, kind="stable")[:, :count]
            return best.ravel(), np.take_along_axis(scores, best, 1).ravel().astype(np.float64)

        parts = parallel_map(part, even_parts(len(rows), _ROWS_AT_A_TIME))
        winners, scores = map(np.concatenate, zip(*parts, strict=True))
        return winners, scores.round(4) + 0.0

    def feature_weights(self, dataset: Dataset, rows: Array, labels: Array) -> Array:
        """Features by classes: a linear model's weights, else the class's mean less the others'."""
        if isinstance(self.fitted, Linear):
            return self.fitted.weights
        matrix = encoded(self.encoders, dataset, rows)
        classes = np.unique(labels, return_inverse=True)[1]
        sums = np.zeros((matrix.shape[1], len(self.classes)))
        np.add.at(sums, (matrix.indices, classes[matrix.row_of_cells()]), matrix.data)
        sizes = self.baselines.sizes
        return sums / sizes - (sums.sum(axis=1, keepdims=True) - sums) / (sizes.sum() - sizes)

    def feature_names(self) -> list[tuple[str, str]]:
        """The source and the name of each feature."""
        named: list[tuple[str, str]] = []
        for encoder in self.encoders:
            if encoder.vectors is not None:
                named += [("classes", name) for name in self.classes]
                continue
            columns = np.arange(encoder.width) if encoder.terms is None else encoder.terms
            named += [(encoder.source, n) for n in self.schema.names(encoder.source, columns)]
        return named


@dataclass(frozen=True)
class TrainOptions:
    """What to train: each classifier's blocks of features, and the options."""

    blocks: dict[str, Sequence[Block]]
    limits: Limits
    hyperparameters: Hyperparameters


def train(
    options: TrainOptions, schema: Schema, dataset: Dataset, rows: Array, labels: Array
) -> Iterator[Model]:
    """A model for each classifier. Nothing outside these rows has any say in it."""
    names, classes = np.unique(labels, return_inverse=True)
    by_length = None
    if dataset.lengths is not None:
        lengths = _log_lengths(dataset.lengths[rows])
        by_length = gaussian_bayes(Training(lengths, classes, options.hyperparameters))
    baselines = Baselines(np.bincount(classes), by_length)
    fitted = {}
    for name, blocks in options.blocks.items():
        classifier = CLASSIFIERS[name]
        if (key := (*blocks, classifier.is_sparse)) not in fitted:
            fitted[key] = fit_features(
                blocks, dataset, rows, classes, options.limits, classifier.is_sparse
            )
        encoders, matrix = fitted[key]
        has_terms = any(encoder.scale is None for encoder in encoders)
        units = np.concatenate([np.ones(e.width) if e.scale is None else e.scale for e in encoders])
        rule = classifier.fit(Training(matrix, classes, options.hyperparameters, has_terms, units))
        yield Model(name, names.tolist(), schema, encoders, rule, baselines)
