"""Predictions for rows that their model never saw: by folds, or on a test set."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.folds import assign_folds, tied_units
from semtools.classification.model import Model, TrainOptions, train
from semtools.errors import SemError
from semtools.runtime.progress import counted, note, some, track
from semtools.runtime.threads import parallel_map
from semtools.sparse.csr import Csr

# Each fold under way holds its own features, so large ones take turns and share the threads.
_MOST_CELLS_SIDE_BY_SIDE = 1 << 25


@dataclass(frozen=True)
class Outcome:
    ids: Array
    labels: Array
    # By classifier, and then by baseline.
    predicted: dict[str, Array]
    scores: dict[str, Array]
    # None for a test set.
    folds: Array | None = None


class TooFewToValidate(SemError):
    pass


def labelled_rows(dataset: Dataset) -> tuple[Array, Array]:
    """The rows that can be trained on, and their labels."""
    labels = np.array(dataset.documents.labels, object)
    rows = np.flatnonzero(labels != "")
    if not len(rows):
        raise SemError(
            "nothing has a label; give a folder with a subfolder for each class, "
            "files named Author_Title.txt, a label column, or --labels FILE"
        )
    if len(set(labels[rows])) == 1:
        raise SemError(f"everything is labelled '{labels[rows[0]]}'; give two classes or more")
    if unlabelled := [dataset.documents.ids[row] for row in np.flatnonzero(labels == "")]:
        note(f"leaving out {counted(len(unlabelled), 'row')} without a label: {some(unlabelled)}")
    return rows, labels[rows]


def predictions(models: Iterable[Model], dataset: Dataset, rows: Array) -> Outcome:
    predicted, scores = {}, {}
    for model in models:
        names = np.array(model.classes, object)
        winners, scores[model.classifier] = model.predict(dataset, rows)
        predicted[model.classifier] = names[winners]
    predicted |= {n: names[guess] for n, guess in model.baselines.predict(dataset, rows).items()}
    documents = dataset.documents
    ids, labels = (
        np.array([cells[row] for row in rows], object)
        for cells in (documents.ids, documents.labels)
    )
    return Outcome(ids, labels, predicted, scores)


def _merged(parts: Sequence[Outcome], order: Array | slice, folds: Array | None) -> Outcome:
    def merge(arrays: Iterable[Array]) -> Array:
        return np.concatenate(list(arrays))[order]

    return Outcome(
        merge(part.ids for part in parts),
        merge(part.labels for part in parts),
        {name: merge(part.predicted[name] for part in parts) for name in parts[0].predicted},
        {name: merge(part.scores[name] for part in parts) for name in parts[0].scores},
        folds,
    )


def tested(models: Sequence[Model], blocks: Iterable[Dataset]) -> Outcome:
    parts = [predictions(models, block, np.arange(len(block))) for block in blocks]
    outcome = _merged(parts, slice(None), None)
    if unknown := sorted(set(outcome.labels) - {"", *models[0].classes}):
        note(f"test labels never trained on, which can only be missed: {some(unknown)}")
    return outcome


def cross_validated(
    options: TrainOptions, schema: Schema, dataset: Dataset, rows: Array, labels: Array, count: int
) -> Outcome:
    folds = _folds(dataset, rows, labels, count, options.hyperparameters.seed)

    def held_out(fold: int) -> Outcome:
        models = train(options, schema, dataset, rows[folds != fold], labels[folds != fold])
        return predictions(models, dataset, rows[folds == fold])

    cells = sum(v.cells if isinstance(v, Csr) else v.size for v in dataset.values.values())
    each = parallel_map if cells <= _MOST_CELLS_SIDE_BY_SIDE else map
    numbers = np.unique(folds).tolist()
    parts = list(track(each(held_out, numbers), "validating", len(numbers)))
    outcome = _merged(parts, folds.argsort(kind="stable").argsort(), folds)
    # Of even classes, the largest in the other folds is the scarcest in this one: too low a bar.
    outcome.predicted["majority"][:] = Counter(sorted(labels)).most_common(1)[0][0]
    return outcome


def _folds(dataset: Dataset, rows: Array, labels: Array, count: int, seed: int) -> Array:
    names, classes = np.unique(labels, return_inverse=True)
    groups = [dataset.documents.groups[row] for row in rows]
    digests = [dataset.digests[row] for row in rows] if dataset.digests else []
    units = tied_units(len(rows), groups, digests)
    spread = np.bincount(np.unique(units * len(names) + classes) % len(names))
    unit = "group" if any(groups) else "distinct example"
    if spread.max() < 2:
        raise TooFewToValidate(f"no class has two {unit}s, so none can be held out")
    if copies := len(digests) - len(set(digests)):
        note(f"keeping {counted(copies, 'duplicate')} in the same fold as the original")
    if (available := int(units.max()) + 1) < count:
        note(f"only {counted(available, unit)}, so using {available} folds instead of {count}")
        count = available
    if len(small := names[(spread > 1) & (spread < count)]):
        note(f"fewer {unit}s than the {count} folds, so some folds lack: {some(small.tolist())}")
    if len(lone := names[spread == 1]):
        note(f"only one {unit}, which is missed whenever it is held out: {some(lone.tolist())}")
    return assign_folds(classes, units, count, seed)
