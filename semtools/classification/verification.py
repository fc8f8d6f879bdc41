"""Learning when to say "none of these", by treating each training class as a stranger in turn."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import Dataset
from semtools.classification.encoders import encoded
from semtools.classification.folds import (
    ALWAYS_TRAINED_ON,
    consecutive_folds,
    copies_in,
    tied_units,
)
from semtools.classification.model import NONE_OF_THESE, Threshold, leads
from semtools.classification.training import TrainOptions, each_fold, fit_classifiers
from semtools.errors import SemError
from semtools.runtime.progress import Listener, listening, note, track

# A round holds out either a share of the classes, or a fold of every class.
_MOST_SHARES, _FOLDS = 12, 5
# Rounds of either kind stop once they have held out this many rows.
_ENOUGH_ROWS, _FEWEST_ROUNDS = 600, 3
_MOST_ROWS_A_ROUND = 1000
# The threshold rejects this share of the strangers, and more while that loses few right answers.
# A stricter one rejects too many known authors' texts on topics that training did not cover.
_FEWEST_STRANGERS, _RIGHT_ANSWERS_LOST = 0.55, 0.05
# With one work a class, no known text can be held out to show what is lost.
_STRANGERS_IF_UNTESTED = 0.9
_STRANGER, _MISSED, _NAMED = range(3)


def with_thresholds(
    options: TrainOptions, dataset: Dataset, rows: Array, labels: Array
) -> TrainOptions:
    """The options with a threshold for each classifier."""
    names, classes = np.unique(labels, return_inverse=True)
    if NONE_OF_THESE in names.tolist():
        raise SemError(
            f"with --open, '{NONE_OF_THESE}' means none of the classes; rename that class"
        )
    units = tied_units(dataset.documents.groups, copies_in(dataset))[rows]
    folds = consecutive_folds(classes, np.unique(units, return_inverse=True)[1], _FOLDS)
    numbers = np.unique(folds[folds != ALWAYS_TRAINED_ON])
    if len(names) == 2 and not len(numbers):
        raise SemError("--open needs a third class, or two works in a class; add texts")
    # With two classes, leaving one out would leave nothing to choose between.
    shares = min(len(names), _MOST_SHARES) if len(names) > 2 else 0
    rounds = _enough([classes % shares == share for share in range(shares)])
    rounds += _enough([folds == number for number in numbers])

    def one_round(number: int) -> list[tuple[tuple[str, bool], Array]]:
        return _held_out_leads(options, dataset, rows, classes, rounds[number])

    trials = defaultdict(list)
    each_round = each_fold(one_round, range(len(rounds)), dataset)
    for results in track(each_round, "leaving texts out", len(rounds)):
        for key, result in results:
            trials[key].append(result)
    thresholds = {}
    for name in options.blocks:
        # A lead grows with a text's length, so books get a threshold as samples and as wholes.
        scales = [np.hstack(trials[name, whole]) for whole in (False, True) if trials[name, whole]]
        lengths = np.array([np.median(scale[2]) for scale in scales])
        bars = np.array(
            [least_lead(found[how == _STRANGER], found[how == _NAMED]) for found, how, _ in scales]
        )
        thresholds[name] = Threshold(np.maximum.accumulate(lengths), bars)
        if len(thresholds) == 1:
            _note_rates(scales[0][0] < bars[0], scales[0][1])
    return replace(options, thresholds=thresholds)


def _enough(rounds: list[Array]) -> list[Array]:
    """The first of the rounds, each a mask of the rows to hold out, that give enough rows."""
    sizes = np.cumsum([is_held.sum() for is_held in rounds])
    return rounds[: max(int(sizes.searchsorted(_ENOUGH_ROWS)) + 1, _FEWEST_ROUNDS)]


def _held_out_leads(
    options: TrainOptions,
    dataset: Dataset,
    rows: Array,
    classes: Array,
    is_held: Array,
) -> list[tuple[tuple[str, bool], Array]]:
    """By classifier, and for samples or whole texts: the leads, their outcomes and the lengths."""
    known, trained = np.unique(classes[~is_held], return_inverse=True)
    # Strangers get a class that no classifier can name.
    truths = np.where(np.isin(classes, known), known.searchsorted(classes), len(known))[is_held]
    scales = {True: (dataset, rows[is_held], truths)}
    if dataset.samples:
        scales[False] = dataset.examples(rows[is_held], truths)
    with listening(Listener()):
        fits = list(fit_classifiers(options, *dataset.examples(rows[~is_held], trained)))
    results = []
    for are_whole, (texts, held, truths) in scales.items():
        chosen = np.random.default_rng(0).permutation(len(held))[:_MOST_ROWS_A_ROUND]
        held, truths = held[chosen], truths[chosen]
        lengths = np.ones(len(held)) if texts.lengths is None else texts.lengths[held]
        for fit in fits:
            scores = fit.fitted.scores(encoded(fit.encoders, texts, held))
            outcomes = np.where(scores.argmax(axis=1) == truths, _NAMED, _MISSED)
            outcomes[truths == len(known)] = _STRANGER
            results.append(
                ((fit.classifier, are_whole), np.array([leads(scores), outcomes, lengths]))
            )
    return results


def least_lead(strangers: Array, named: Array) -> float:
    """The threshold, given the leads of strangers and of the known texts that were named right."""
    if not len(strangers):
        # Midway between a usual lead and none, which is what a text unlike both classes has.
        return float(np.median(named) / 2) if len(named) else 0.0
    if not len(named):
        return float(np.quantile(strangers, _STRANGERS_IF_UNTESTED))
    affordable = np.quantile(named, _RIGHT_ANSWERS_LOST)
    # Where the two do not overlap, the middle of the gap is the safest.
    affordable = min(affordable, (affordable + strangers.max()) / 2)
    return float(max(affordable, np.quantile(strangers, _FEWEST_STRANGERS)))


def _note_rates(is_rejected: Array, outcomes: Array) -> None:
    is_stranger = outcomes == _STRANGER
    rates = [
        f"{is_rejected[are].mean():.0%} of those {whose}"
        for are, whose in ((is_stranger, "of a class left out"), (~is_stranger, "of a known class"))
        if are.any()
    ]
    note(f"among held-out training texts, --open rejects {' and '.join(rates)}")
