"""The classifiers. Each turns training rows into a fitted classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.classification import fitted, linear_solver, regression
from semtools.classification.c45 import c45
from semtools.classification.discretising import discrete_bayes
from semtools.classification.forest import forest, tree
from semtools.classification.linear import Linear, Logistic, SparseLogistic
from semtools.geometry import standardising
from semtools.runtime.memory import require_memory
from semtools.sparse.csr import Csr

# Logistic loss falls more slowly than the squared hinge, and needs a higher cost to fit as well.
_LOGISTIC_COST_RATIO = 10
# No variance is taken as less than this share of the feature's variance over all classes.
_VARIANCE_FLOOR = 0.01


@dataclass(frozen=True)
class Hyperparameters:
    cost: float | None = None
    neighbours: int = 1
    seed: int = 0
    # Whether the svm weighs every class the same, however many rows it has.
    is_balanced: bool = False
    # The svm's cost unless `cost` is given; None leaves it to the kind of features.
    usual_cost: float | None = None
    loss: int = linear_solver.SQUARED_HINGE


@dataclass(frozen=True)
class Training:
    """Rows and their classes, numbered from 0. Every class has a row."""

    matrix: Csr
    classes: Array
    hyperparameters: Hyperparameters
    has_terms: bool = False
    # What 1 became in each column when it was standardised.
    units: Array | None = None

    def cost(self, ratio: float = 1) -> float:
        """Weighted terms separate the classes cleanly; standardised columns seldom do."""
        usual = self.hyperparameters.usual_cost or (10.0 if self.has_terms else 1.0)
        return self.hyperparameters.cost or ratio * usual

    @property
    def count(self) -> int:
        return int(self.classes.max()) + 1

    @property
    def priors(self) -> Array:
        return np.bincount(self.classes) / len(self.classes)

    @property
    def members(self) -> Array:
        return (self.classes[:, None] == np.arange(self.count)).astype(np.float64)

    def dense(self, dtype: Any = np.float64) -> Array:
        height, width = self.matrix.shape
        require_memory(
            3 * height * width * np.dtype(dtype).itemsize,
            f"a dense table of {height:,} by {width:,}",
            "use --classifier svm, or keep fewer features with --max-words",
        )
        return self.matrix.dense(dtype)

    def by_class(self, values: Array, statistic: Callable[..., Array]) -> Array:
        return np.stack([statistic(values[self.classes == n], axis=0) for n in range(self.count)])


def _svm(training: Training) -> fitted.FittedClassifier:
    given = training.hyperparameters
    problem = training.matrix, training.classes, training.cost()
    return linear_solver.solve(*problem, given.loss, given.is_balanced)


def _logistic(training: Training) -> fitted.FittedClassifier:
    cost = training.cost(_LOGISTIC_COST_RATIO)
    model = linear_solver.solve(training.matrix, training.classes, cost, linear_solver.LOGISTIC)
    return (Logistic if isinstance(model, Linear) else SparseLogistic)(**vars(model))


def _regression(
    fit: Callable[..., tuple[Array, Array]], training: Training
) -> fitted.FittedClassifier:
    weights, bias = fit(training.dense(), training.members)
    return Linear(weights.astype(np.float32), bias.astype(np.float32))


def gaussian_bayes(training: Training) -> fitted.FittedClassifier:
    values = training.dense()
    overall = values.var(axis=0)
    floors = np.where(overall > 1e-20, _VARIANCE_FLOOR * overall, 1)
    variances = np.maximum(training.by_class(values, np.var), floors)
    return fitted.Gaussians(training.by_class(values, np.mean), variances, training.priors)


def _discrete_bayes(training: Training) -> fitted.FittedClassifier:
    return discrete_bayes(training.dense(np.float32), training.classes, training.count)


def _neighbours(training: Training) -> fitted.FittedClassifier:
    rows, voters = training.matrix, min(training.hyperparameters.neighbours, len(training.classes))
    members = training.members.astype(np.float32)
    return fitted.Neighbours(rows.indptr, rows.indices, rows.data, members, np.array(voters))


def _trees(
    grow: Callable[[Array, Array, int], fitted.Trees], training: Training
) -> fitted.FittedClassifier:
    return grow(training.dense(np.float32), training.classes, training.hyperparameters.seed)


def _delta(kind: type[fitted.Delta], training: Training) -> fitted.FittedClassifier:
    values = training.dense()
    mean, scale = standardising(values)
    return kind(mean, scale, (training.by_class(values, np.mean) - mean) * scale)


@dataclass(frozen=True)
class Classifier:
    fit: Callable[[Training], fitted.FittedClassifier]
    # Whether it works on sparse rows, and so can be given every term.
    is_sparse: bool = False
    # The feature sets that it takes from documents, if not the usual ones.
    features: tuple[str, ...] = ()
    # The field of Hyperparameters that it reads, besides the seed.
    options: tuple[str, ...] = ()


CLASSIFIERS = {
    "svm": Classifier(_svm, is_sparse=True, options=("cost",)),
    "nb": Classifier(gaussian_bayes),
    "nb-discrete": Classifier(_discrete_bayes),
    "knn": Classifier(_neighbours, is_sparse=True, options=("neighbours",)),
    "tree": Classifier(partial(_trees, tree)),
    "c45": Classifier(lambda training: c45(training.matrix, training.classes, training.units)),
    "forest": Classifier(partial(_trees, forest)),
    "linear": Classifier(partial(_regression, regression.least_squares)),
    "pace": Classifier(partial(_regression, regression.pace)),
    "logistic": Classifier(_logistic, is_sparse=True, options=("cost",)),
    "delta": Classifier(partial(_delta, fitted.Delta), features=("frequent",)),
    "cosine-delta": Classifier(partial(_delta, fitted.CosineDelta), features=("frequent",)),
}
