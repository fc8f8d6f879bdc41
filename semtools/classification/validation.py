"""Predictions for rows that their model never saw: by folds, or on a test set."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.duplicates import NO_DIGEST
from semtools.classification.folds import (
    ALWAYS_TRAINED_ON,
    assign_folds,
    copies_in,
    tied_units,
    units_by_class,
)
from semtools.classification.model import NONE_OF_THESE, Model
from semtools.classification.training import TrainOptions, each_fold, train
from semtools.errors import SemError
from semtools.runtime.progress import counted, note, some, track
from semtools.runtime.threads import background
from semtools.text.labels import as_classes

_USUAL_FOLDS, _FEWEST_FOLDS = 10, 3


@dataclass(frozen=True)
class Outcome:
    ids: Array
    labels: Array
    # By classifier, and then by baseline: rows by ranks.
    predicted: dict[str, Array]
    # Of the first classifier, likewise.
    scores: Array
    probabilities: Array | None
    # In words.
    lengths: Array | None
    is_unfamiliar: Array
    # Whether the row is a training row, or a near copy of one.
    is_trained_on: Array
    # None for a test set.
    folds: Array | None = None
    # Which rows are of none of the classes, if the classifiers may say so.
    is_stranger: Array | None = None
    # The classes that were never held out, and so could not be found.
    untested: Sequence[str] | None = None


class TooFewToValidate(SemError):
    pass


def labelled_rows(labels: list[str]) -> tuple[Array, Array]:
    """The rows that can be trained on, and their labels."""
    cells = np.array(labels, object)
    rows = np.flatnonzero(cells != "")
    if not len(rows):
        raise SemError(
            "nothing has a label; give a folder with a subfolder for each class, "
            "files named Author_Title.txt, a label column (--label-field), or --labels FILE"
        )
    if len(set(cells[rows])) == 1:
        raise SemError(f"everything is labelled '{cells[rows[0]]}'; give two classes or more")
    return rows, cells[rows]


def predictions(
    models: Iterable[Model], dataset: Dataset, rows: Array, count: int, scored: bool = True
) -> Outcome:
    """The `count` best classes of each row; if they will be `scored`, the baselines' too."""
    predicted, rankings = {}, []
    for model in models:
        # A fold may lack a class; then the last ranks name none.
        names = np.array([*model.verdicts, ""], object)
        missing = max(count - len(model.verdicts), 0)
        rankings.append(model.predict(dataset, rows, count))
        predicted[model.classifier] = rankings[-1].classes
    for name, best in model.baselines.predict(dataset, rows, count).items() if scored else ():
        # No baseline says "none of these", so each may be a rank short.
        short = rankings[0].classes.shape[1] - best.shape[1]
        predicted[name] = np.pad(best, [(0, 0), (0, short)], constant_values=-1)
    first = rankings[0]

    def padded(values: Array, filler: float) -> Array:
        return np.pad(values, [(0, 0), (0, missing)], constant_values=filler)

    is_trained_on = np.zeros(len(rows), bool)
    if scored and model.digests is not None and dataset.digests is not None:
        digests = dataset.digests[rows]
        is_trained_on = np.isin(digests, model.digests) & (digests != NO_DIGEST)
    ids, labels = (
        np.array([cells[row] for row in rows], object)
        for cells in (dataset.documents.ids, dataset.documents.labels)
    )
    return Outcome(
        ids,
        labels,
        {name: names[padded(best, -1)] for name, best in predicted.items()},
        padded(first.scores, 0),
        None if first.probabilities is None else padded(first.probabilities, 0),
        None if dataset.lengths is None else dataset.lengths[rows],
        first.is_unfamiliar,
        is_trained_on,
    )


def _merged(parts: Sequence[Outcome], order: Array | slice) -> Outcome:
    def merge(values: list[Any]) -> Any:
        if isinstance(values[0], dict):
            return {name: merge([each[name] for each in values]) for name in values[0]}
        return None if values[0] is None else np.concatenate(values)[order]

    return Outcome(*(merge([getattr(part, f.name) for part in parts]) for f in fields(Outcome)))


def note_unfamiliar(ids: Sequence[str], total: int) -> None:
    if total:
        note(
            f"{counted(total, 'text')} unlike any training text, with few known words, "
            f"so no class is likelier than another: {some(ids, total=total)}"
        )


def tested(models: Sequence[Model], blocks: Iterable[Dataset], count: int) -> Outcome:
    parts, signatures = [], []
    for block in background(blocks):
        parts.append(predictions(models, block, np.arange(len(block)), count))
        if block.signatures is not None:
            signatures.append(block.signatures)
    outcome, classes = _merged(parts, slice(None)), models[0].classes
    labels = as_classes(outcome.labels.tolist(), models[0].schema.lang, classes)
    outcome = replace(outcome, labels=np.array(labels, object))
    unknown = sorted(set(labels) - {"", *classes})
    if models[0].threshold:
        outcome = replace(outcome, is_stranger=np.isin(outcome.labels, np.array(unknown, object)))
    if unknown and models[0].threshold:
        note(f"test labels never trained on, for which {NONE_OF_THESE} is right: {some(unknown)}")
    elif unknown:
        note(f"test labels never trained on, which can only be missed: {some(unknown)}")
    note_unfamiliar(outcome.ids[outcome.is_unfamiliar].tolist(), int(outcome.is_unfamiliar.sum()))
    if (originals := models[0].originals) and signatures and outcome.lengths is not None:
        sizes = models[0].baselines.sizes
        is_copy = originals.are_copied(sizes, np.vstack(signatures), outcome.lengths)
        outcome = replace(outcome, is_trained_on=outcome.is_trained_on | is_copy)
    return outcome


def cross_validated(
    options: TrainOptions,
    schema: Schema,
    dataset: Dataset,
    rows: Array,
    labels: Array,
    fold_count: int | None,
    count: int,
) -> Outcome:
    folds = _folds(dataset, rows, labels, fold_count, options.hyperparameters.seed)

    def held_out(fold: int) -> Outcome:
        models = train(options, schema, dataset, rows[folds != fold], labels[folds != fold])
        return predictions(models, dataset, rows[folds == fold], count)

    is_held = folds != ALWAYS_TRAINED_ON
    numbers = np.unique(folds[is_held]).tolist()
    parts = list(track(each_fold(held_out, numbers, dataset), "validating", len(numbers)))
    outcome = _merged(parts, folds[is_held].argsort(kind="stable").argsort())
    # Of even classes, the largest in the other folds is the scarcest in this one: too low a bar.
    largest = Counter(sorted(labels[is_held])).most_common(count)
    outcome.predicted["majority"][:] = ""
    outcome.predicted["majority"][:, : len(largest)] = [label for label, _ in largest]
    return replace(
        outcome,
        folds=folds[is_held],
        is_stranger=np.zeros(len(outcome.ids), bool) if options.thresholds else None,
        untested=sorted(set(labels) - set(labels[is_held])),
    )


def _folds(dataset: Dataset, rows: Array, labels: Array, count: int | None, seed: int) -> Array:
    """Each row's fold, or ALWAYS_TRAINED_ON if its unit is the only one of some class."""
    names, classes = np.unique(labels, return_inverse=True)
    groups, copies = dataset.documents.groups, copies_in(dataset)
    units = tied_units(groups, copies)[rows]
    is_lone = units_by_class(classes, units) == 1
    is_held = ~np.isin(units, units[is_lone[classes]])
    units, classes = np.unique(units[is_held], return_inverse=True)[1], classes[is_held]
    unit = "group" if any(groups) else "distinct example"
    if not len(units) or not units.max():
        raise TooFewToValidate(f"no class has two {unit}s, so none can be held out")
    if copied := len(rows) - len(np.unique(tied_units([""] * len(groups), copies)[rows])):
        note(f"keeping {counted(copied, 'duplicate')}, exact or near, in the fold of the original")
    if is_lone.any():
        lone = some(names[is_lone].tolist())
        note(f"only one {unit}, so always trained on and not scored: {lone}")
    spread = units_by_class(classes, units)
    if not count:
        smallest = int(spread[spread > 0].min())
        count = min(max(smallest, _FEWEST_FOLDS), _USUAL_FOLDS, max(int(spread.max()), 2))
        if count < _USUAL_FOLDS:
            note(f"using {count} folds, as a class has only {counted(smallest, unit)}")
    if (available := int(units.max()) + 1) < count:
        note(f"only {counted(available, unit)}, so using {available} folds instead of {count}")
        count = available
    if len(small := names[np.flatnonzero((spread > 0) & (spread < count))]):
        note(f"fewer {unit}s than the {count} folds, so some folds lack: {some(small.tolist())}")
    folds = np.full(len(rows), ALWAYS_TRAINED_ON)
    folds[is_held] = assign_folds(classes, units, count, seed)
    return folds
