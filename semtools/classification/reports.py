"""Scores of an outcome, as named columns. Rates are in percent."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.classification.model import NONE_OF_THESE
from semtools.classification.validation import Outcome
from semtools.errors import SemError
from semtools.runtime.progress import counted, note, some
from semtools.text.sampling import Sampling

Report: TypeAlias = list[tuple[str, Array]]


def _percent(shares: Array | list[float]) -> Array:
    return (100 * np.asarray(shares)).round(2)


def _labelled(outcome: Outcome) -> Array:
    """Which rows are scored."""
    is_labelled = outcome.labels != ""
    if not is_labelled.any():
        raise SemError("nothing in the test set has a label; for predictions add --report rows")
    if missing := np.count_nonzero(~is_labelled):
        note(f"not scoring {counted(int(missing), 'test row')} without a label")
    is_scored = is_labelled & ~outcome.is_trained_on
    if not is_scored.any():
        raise SemError(
            "every test row is also a training row, or nearly, so a score would mean nothing; "
            "test on other texts, or drop --test to use folds"
        )
    if copies := outcome.ids[is_labelled & outcome.is_trained_on].tolist():
        count = counted(len(copies), "test row")
        note(f"not scoring {count} trained on, as they are or in near copies: {some(copies, 3)}")
    return is_scored


def _truths(outcome: Outcome) -> Array:
    if outcome.is_stranger is None:
        return outcome.labels
    return np.where(outcome.is_stranger, NONE_OF_THESE, outcome.labels)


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
    labels, scores = _truths(outcome)[rows], []
    # "None of these" is no class. Naming one of these wrongly costs the true class its recall.
    unfindable = {*(outcome.untested or ())}
    if outcome.is_stranger is not None:
        unfindable.add(NONE_OF_THESE)
    for ranked in outcome.predicted.values():
        predicted = ranked[:, 0]
        hits = predicted[rows] == labels
        spread = np.sqrt(hits.var() / len(hits))
        if outcome.folds is not None:
            by_fold = [hits[outcome.folds == fold].mean() for fold in np.unique(outcome.folds)]
            spread = np.std(by_fold, ddof=1)
        names, _, _, f1, _ = _class_scores(labels, predicted[rows])
        f1 = f1[[name not in unfindable for name in names]]
        scores.append([hits.mean(), f1.mean() if len(f1) else 0, spread])
    in_top = [
        (each[rows] == labels[:, None]).any(axis=1).mean() for each in outcome.predicted.values()
    ]
    return [
        ("classifier", np.array(list(outcome.predicted), object)),
        *zip(("accuracy", "macro_f1", "spread"), _percent(np.array(scores)).T, strict=True),
        ("total", np.full(len(scores), len(labels))),
        *[("in_top", _percent(in_top))] * (ranked.shape[1] > 1),
    ]


def _predicted(outcome: Outcome) -> Array:
    return next(iter(outcome.predicted.values()))[:, 0]


def by_class(outcome: Outcome) -> Report:
    rows = _labelled(outcome)
    names, *rates, sizes = _class_scores(_truths(outcome)[rows], _predicted(outcome)[rows])
    named = zip(("precision", "recall", "f1"), map(_percent, rates), strict=True)
    return [("label", names), *named, ("total", sizes)]


def confusion(outcome: Outcome) -> Report:
    rows = _labelled(outcome)
    names, truths, guesses = _class_numbers(_truths(outcome)[rows], _predicted(outcome)[rows])
    counts = np.zeros((len(names), len(names)), np.int64)
    np.add.at(counts, (guesses, truths), 1)
    return [("label", names), *zip(names, counts, strict=True)]


def by_row(outcome: Outcome, with_labels: bool = True) -> Report:
    """A row for each rank of each document."""
    predicted = next(iter(outcome.predicted.values()))
    ranks = predicted.shape[1]
    report = [
        ("id", outcome.ids.repeat(ranks)),
        ("predicted", predicted.ravel()),
        ("score", outcome.scores.ravel()),
    ]
    if with_labels:
        report.append(("label", outcome.labels.repeat(ranks)))
    if outcome.folds is not None:
        report.append(("fold", outcome.folds.repeat(ranks) + 1))
    if outcome.probabilities is not None:
        report.append(("probability", outcome.probabilities.ravel()))
    return report


def first_ranks(outcome: Outcome, count: int) -> Outcome:
    return replace(
        outcome,
        predicted={name: ranked[:, :count] for name, ranked in outcome.predicted.items()},
        scores=outcome.scores[:, :count],
        probabilities=None if outcome.probabilities is None else outcome.probabilities[:, :count],
    )


def sample_columns(outcome: Outcome, sampling: Sampling, ranks: int, classes: list[str]) -> Report:
    """Where each sample lies in its document, and if all are ranked, each class's probability."""
    assert outcome.lengths is not None
    documents, first, last = sampling.locate(outcome.ids.tolist())
    report = [("document", np.array(documents, object)), ("start", first - 1)]
    # A document that is shorter than a sample is its own only sample.
    is_whole = (first == 1) & (outcome.lengths < sampling.size / 2)
    report.append(("end", np.where(is_whole, outcome.lengths, last)))
    predicted = next(iter(outcome.predicted.values()))
    if outcome.probabilities is not None and predicted.shape[1] == len(classes):
        chances = outcome.probabilities
        report += [(f"p:{name}", (chances * (predicted == name)).sum(axis=1)) for name in classes]
    return [(name, column.repeat(ranks)) for name, column in report]


REPORTS: dict[str, Callable[[Outcome], Report]] = {
    "summary": summary,
    "classes": by_class,
    "confusion": confusion,
    "rows": by_row,
}
