"""A trained classifier, with all that it needs to predict."""

from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.calibration import Calibration, log_softmax
from semtools.classification.classifiers import Hyperparameters, Training, gaussian_bayes
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.duplicates import Originals
from semtools.classification.encoders import Encoder, encoded
from semtools.classification.familiarity import Familiarity
from semtools.classification.fitted import FittedClassifier
from semtools.classification.linear import Linear, SparseLinear
from semtools.runtime.threads import even_parts, parallel_map
from semtools.sparse.csr import Csr

NONE_OF_THESE = "?"
_ROWS_AT_A_TIME = 256


def _best(scores: Array, count: int) -> Array:
    """The columns of each row's highest scores. The first of equals wins."""
    if count == 1:
        return scores.argmax(axis=1)[:, None]
    return np.argsort(-scores, axis=1, kind="stable")[:, :count]


@dataclass(frozen=True)
class Baselines:
    """What the sizes of the training classes, and the lengths of their texts, would predict."""

    sizes: Array
    by_length: FittedClassifier | None

    @classmethod
    def of(cls, dataset: Dataset, rows: Array, classes: Array) -> "Baselines":
        by_length = None
        if dataset.lengths is not None:
            lengths = _log_lengths(dataset.lengths[rows])
            by_length = gaussian_bayes(Training(lengths, classes, Hyperparameters()))
        return cls(np.bincount(classes), by_length)

    def predict(self, dataset: Dataset, rows: Array, count: int) -> dict[str, Array]:
        """By baseline: each row's `count` best classes."""
        guesses = {"majority": _best(self.sizes[None], count).repeat(len(rows), axis=0)}
        if self.by_length and dataset.lengths is not None:
            lengths, places = np.unique(dataset.lengths[rows], return_inverse=True)
            guesses["length"] = _best(self.by_length.scores(_log_lengths(lengths)), count)[places]
        return guesses


def _log_lengths(lengths: Array) -> Csr:
    return Csr.full(np.log1p(np.nan_to_num(lengths).clip(0))[:, None].astype(np.float32))


def leads(scores: Array) -> Array:
    """How far each row's best score is above the mean of its others."""
    return (scores.max(axis=1) - scores.mean(axis=1)) * scores.shape[1] / (scores.shape[1] - 1)


@dataclass(frozen=True)
class Threshold:
    """The least lead that names a class, for texts of these lengths and, smoothly, between them."""

    lengths: Array
    leads: Array

    def appended_to(self, scores: Array, lengths: Array | None, is_unfamiliar: Array) -> Array:
        """The scores with one for NONE_OF_THESE, which wins where the lead is too small."""
        sizes = np.log1p(self.lengths[:1] if lengths is None else np.nan_to_num(lengths).clip(0))
        shortfalls = np.interp(sizes, np.log1p(self.lengths), self.leads) - leads(scores)
        shortfalls[is_unfamiliar] = np.maximum(shortfalls[is_unfamiliar], 1e-4)
        return np.column_stack([scores, scores.max(axis=1) + shortfalls])


@dataclass(frozen=True)
class Ranking:
    """Rows by ranks: the best classes, as places in `verdicts`, and what is said of each."""

    classes: Array
    scores: Array
    # None for a model without a calibration.
    probabilities: Array | None
    is_unfamiliar: Array


@dataclass(frozen=True)
class Model:
    classifier: str
    classes: list[str]
    schema: Schema
    encoders: list[Encoder]
    fitted: FittedClassifier
    baselines: Baselines
    recipe: str = ""
    calibration: Calibration | None = None
    familiarity: Familiarity | None = None
    # Of the training rows.
    digests: Array | None = None
    originals: Originals | None = None
    # For a classifier that is not linear: each class's mean features, less those of the rest.
    contrasts: Linear | SparseLinear | None = None
    threshold: Threshold | None = None

    @property
    def verdicts(self) -> list[str]:
        return [*self.classes, NONE_OF_THESE] if self.threshold else self.classes

    def predict(self, dataset: Dataset, rows: Array, count: int = 1) -> Ranking:
        is_unfamiliar, trust = np.zeros(len(rows), bool), np.ones(len(rows))
        if self.familiarity:
            is_unfamiliar = self.familiarity.is_unfamiliar(dataset, rows)
            # No held-out text was like these, so nothing says how often the model is right on them.
            trust = np.where(is_unfamiliar, 0, self.familiarity.trust(dataset, rows))

        def part(span: tuple[int, int]) -> tuple[Array, ...]:
            chosen, is_odd = rows[slice(*span)], is_unfamiliar[slice(*span)]
            scores = self.fitted.scores(encoded(self.encoders, dataset, chosen)).astype(np.float64)
            if self.threshold:
                lengths = None if dataset.lengths is None else dataset.lengths[chosen]
                scores = self.threshold.appended_to(scores, lengths, is_odd)
            logits = (self.calibration or Calibration()).logits(scores) * trust[slice(*span), None]
            if self.threshold:
                # A text unlike all the classes is surely of none of them.
                logits[is_odd, :-1] = -np.inf
            best, logs = _best(scores, count), log_softmax(logits)
            return best, *(np.take_along_axis(values, best, 1) for values in (scores, logs))

        parts = parallel_map(part, even_parts(len(rows), _ROWS_AT_A_TIME))
        best, scores, logs = map(np.concatenate, zip(*parts, strict=True))
        probabilities = np.exp(logs).round(4) if self.calibration else None
        return Ranking(best, scores.round(4) + 0.0, probabilities, is_unfamiliar)
