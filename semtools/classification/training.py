"""Fitting features and classifiers on some rows. Nothing outside those rows has any say."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from semtools.arrays import Array
from semtools.classification.calibration import Calibration
from semtools.classification.classifiers import CLASSIFIERS, Hyperparameters, Training
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.duplicates import Originals
from semtools.classification.encoders import Encoder
from semtools.classification.familiarity import Familiarity
from semtools.classification.features import Block, Limits, fit_features
from semtools.classification.fitted import FittedClassifier
from semtools.classification.linear import Linear, SparseLinear, linear_model
from semtools.classification.model import Baselines, Model, Threshold
from semtools.classification.recipes import Recipe
from semtools.classification.unlabelled import UnlabelledSpace
from semtools.runtime.blas import blas_threads
from semtools.runtime.threads import parallel_map
from semtools.sparse.csr import Csr

R = TypeVar("R")

# Each fold under way holds its own features, so large ones take turns and share the threads.
_MOST_CELLS_SIDE_BY_SIDE = 1 << 25


@dataclass(frozen=True)
class TrainOptions:
    # Each classifier's features.
    blocks: dict[str, Sequence[Block]]
    limits: Limits
    hyperparameters: Hyperparameters
    # What gave the features, unless the user did.
    recipe: Recipe | None = None
    # The rest is found on held-out rows. The svm adds this times ln(size) to a class's scores.
    size_bias: float = 0
    # The svm's scores are mixed with those of this space, which have this share.
    space: UnlabelledSpace | None = None
    space_share: float = 0
    # By classifier.
    calibrations: dict[str, Calibration] = field(default_factory=dict)
    # By classifier, if it may say "none of these".
    thresholds: dict[str, Threshold] = field(default_factory=dict)


@dataclass(frozen=True)
class Fit:
    classifier: str
    encoders: list[Encoder]
    fitted: FittedClassifier
    training: Training


def fit_classifiers(
    options: TrainOptions, dataset: Dataset, rows: Array, classes: Array
) -> Iterator[Fit]:
    features = {}
    for name, blocks in options.blocks.items():
        classifier = CLASSIFIERS[name]
        if (key := (*blocks, classifier.is_sparse)) not in features:
            features[key] = fit_features(
                blocks, dataset, rows, classes, options.limits, classifier.is_sparse
            )
        encoders, matrix = features[key]
        has_terms = any(encoder.scale is None for encoder in encoders)
        units = np.concatenate([np.ones(e.width) if e.scale is None else e.scale for e in encoders])
        training = Training(matrix, classes, options.hyperparameters, has_terms, units)
        fit = Fit(name, encoders, classifier.fit(training), training)
        yield _adjusted(fit, options, dataset, rows) if name == "svm" else fit


def log_sizes(classes: Array) -> Array:
    logs = np.log(np.bincount(classes))
    return logs - logs.mean()


def _adjusted(fit: Fit, options: TrainOptions, dataset: Dataset, rows: Array) -> Fit:
    """The svm with its correction for the sizes of classes, and the unlabelled rows' say."""
    svm, classes, share = fit.fitted, fit.training.classes, options.space_share
    assert isinstance(svm, Linear | SparseLinear)
    svm = replace(svm, bias=svm.bias + (options.size_bias * log_sizes(classes)).astype(np.float32))
    if not (options.space and share and isinstance(svm, Linear)):
        return replace(fit, fitted=svm)
    centres = options.space.fit(dataset, rows, classes)
    weights = np.vstack([(1 - share) * svm.weights, share * centres.weights])
    mixed = Linear(weights, (1 - share) * svm.bias + share * centres.bias)
    return replace(fit, encoders=[*fit.encoders, options.space.encoder], fitted=mixed)


def train(
    options: TrainOptions,
    schema: Schema,
    dataset: Dataset,
    rows: Array,
    labels: Array,
    is_final: bool = False,
) -> Iterator[Model]:
    """A model for each classifier. If `is_final`, with all that a saved model holds."""
    names, classes = np.unique(labels, return_inverse=True)
    recipe = options.recipe.name if options.recipe else ""
    baselines = Baselines.of(dataset, rows, classes)
    familiarity = Familiarity.of(dataset, rows, recipe != "books") if is_final else None
    digests = dataset.digests[rows] if is_final and dataset.digests is not None else None
    originals = None
    if is_final and dataset.signatures is not None and dataset.lengths is not None:
        by_class = rows[classes.argsort(kind="stable")]
        originals = Originals(dataset.signatures[by_class], dataset.lengths[by_class])
    for fit in fit_classifiers(options, *dataset.examples(rows, classes)):
        is_linear = isinstance(fit.fitted, Linear | SparseLinear)
        yield Model(
            fit.classifier,
            names.tolist(),
            schema,
            fit.encoders,
            fit.fitted,
            baselines,
            recipe=recipe,
            calibration=options.calibrations.get(fit.classifier),
            familiarity=familiarity,
            digests=digests,
            originals=originals,
            contrasts=_contrasts(fit.training) if is_final and not is_linear else None,
            threshold=options.thresholds.get(fit.classifier),
        )


def _contrasts(training: Training) -> Linear | SparseLinear:
    """Each feature's mean in a class, less its mean in the other classes."""
    matrix, classes = training.matrix, training.classes

    def column_sums(rows: Csr) -> Array:
        return np.bincount(rows.indices, rows.data, matrix.shape[1])

    totals = column_sums(matrix)

    def contrast(number: int) -> tuple[Array, float]:
        members = np.flatnonzero(classes == number)
        sums = column_sums(matrix.take_rows(members))
        return sums / len(members) - (totals - sums) / (len(classes) - len(members)), 0

    return linear_model(contrast, matrix.shape[1], training.count)


def each_fold(function: Callable[[int], R], folds: Sequence[int], dataset: Dataset) -> Iterator[R]:
    cells = sum(v.cells if isinstance(v, Csr) else v.size for v in dataset.values.values())
    if cells > _MOST_CELLS_SIDE_BY_SIDE:
        yield from map(function, folds)
        return
    with blas_threads(1):
        yield from parallel_map(function, folds)
