"""Scores of an outcome, as named columns. Rates are in percent."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.classification.model import Model
from semtools.classification.validation import Outcome
from semtools.errors import SemError
from semtools.runtime.progress import counted, note

Report: TypeAlias = list[tuple[str, Array]]


def _percent(shares: Array | list[float]) -> Array:
    return (100 * np.asarray(shares)).round(2)


def _labelled(outcome: Outcome) -> Array:
    is_labelled = outcome.labels != ""
    if not is_labelled.any():
        raise SemError("nothing in the test set has a label; for predictions add --report rows")
    if missing := np.count_nonzero(~is_labelled):
        note(f"not scoring {counted(int(missing), 'test row')} without a label")
    return is_labelled


def _class_numbers(labels: Array, predicted: Array) -> tuple[Array, Array, Array]:
    names = sorted({*labels, *predicted})
    number = {name: place for place, name in enumerate(names)}
    truths, guesses = (np.array([number[name] for name in side]) for side in (labels, predicted))
    return np.array(names, object), truths, guesses


def _class_scores(labels: Array, predicted: Array) -> tuple[Array, Array, Array, Array, Array]:
    """The classes that are true or predicted, and the precision, recall, F1 and size of each."""
    names, truths, guesses = _class_numbers(labels, predicted)
    hits, sizes, calls = (
        np.bincount(side, minlength=len(names))
        for side in (truths[truths == guesses], truths, guesses)
    )
    f1 = 2 * hits / (sizes + calls)
    return names, hits / np.maximum(calls, 1), hits / np.maximum(sizes, 1), f1, sizes


def summary(outcome: Outcome) -> Report:
    rows = _labelled(outcome)
    labels, scores = outcome.labels[rows], []
    for predicted in outcome.predicted.values():
        hits = predicted[rows] == labels
        spread = np.sqrt(hits.var() / len(hits))
        if outcome.folds is not None:
            by_fold = [hits[outcome.folds == fold].mean() for fold in np.unique(outcome.folds)]
            spread = np.std(by_fold, ddof=1)
        scores.append([hits.mean(), _class_scores(labels, predicted[rows])[3].mean(), spread])
    return [
        ("classifier", np.array(list(outcome.predicted), object)),
        *zip(("accuracy", "macro_f1", "spread"), _percent(np.array(scores)).T, strict=True),
        ("total", np.full(len(scores), len(labels))),
    ]


def _predicted(outcome: Outcome) -> Array:
    return next(iter(outcome.predicted.values()))


def by_class(outcome: Outcome) -> Report:
    rows = _labelled(outcome)
    names, *rates, sizes = _class_scores(outcome.labels[rows], _predicted(outcome)[rows])
    named = zip(("precision", "recall", "f1"), map(_percent, rates), strict=True)
    return [("label", names), *named, ("total", sizes)]


def confusion(outcome: Outcome) -> Report:
    rows = _labelled(outcome)
    names, truths, guesses = _class_numbers(outcome.labels[rows], _predicted(outcome)[rows])
    counts = np.zeros((len(names), len(names)), np.int64)
    np.add.at(counts, (guesses, truths), 1)
    return [("label", names), *zip(names, counts, strict=True)]


def by_row(outcome: Outcome) -> Report:
    [scores] = outcome.scores.values()
    report = [("id", outcome.ids), ("predicted", _predicted(outcome)), ("score", scores)]
    folds = [] if outcome.folds is None else [("fold", outcome.folds + 1)]
    return [*report, ("label", outcome.labels), *folds]


def top_features(model: Model, marks: Array, count: int) -> Report:
    """The highest positive marks of each class."""
    features: list[int] = []
    classes: list[int] = []
    for number, column in enumerate(marks.T):
        best = np.argsort(-column, kind="stable")[:count]
        features += best[column[best] > 0].tolist()
        classes += [number] * (len(features) - len(classes))
    names = np.array(model.feature_names(), object)[features]
    return [
        ("label", np.array(model.classes, object)[classes]),
        ("feature", names[:, 1]),
        ("weight", marks[features, classes].astype(np.float64).round(4)),
        ("source", names[:, 0]),
    ]


REPORTS: dict[str, Callable[[Outcome], Report]] = {
    "summary": summary,
    "classes": by_class,
    "confusion": confusion,
    "rows": by_row,
}
