"""Learning when to say "none of these", by treating each training class as a stranger in turn."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.dataset import Dataset
from semtools.classification.encoders import encoded
from semtools.classification.folds import ALWAYS_TRAINED_ON, inner_folds
from semtools.classification.model import NONE_OF_THESE, Threshold, leads
from semtools.classification.training import TrainOptions, each_fold, fit_classifiers
from semtools.errors import SemError
from semtools.runtime.progress import Listener, listening, note, track
from semtools.sparse.algebra import product
from semtools.sparse.csr import Csr, stack_rows

# A round holds out either a share of the classes, or a fold of every class.
_MOST_SHARES, _FOLDS = 12, 5
# Rounds of either kind stop once they have held out this many rows.
_ENOUGH_ROWS, _FEWEST_ROUNDS = 600, 3
_MOST_ROWS_A_ROUND = 1000
# The threshold rejects this share of the strangers, and more while that loses few right answers.
# A stricter one rejects too many known authors' texts on topics that training did not cover.
_FEWEST_STRANGERS, _FEW_RIGHT_ANSWERS = 0.65, 0.05
# It never loses more than this. Of two classes that are alike, one that is left out passes for the
# other with a lead that no stranger gets once the classifier has learnt to tell them apart.
_MOST_RIGHT_ANSWERS = 0.15
# With one work a class, no known text can be held out to show what is lost.
_STRANGERS_IF_UNTESTED = 0.9
# The threshold holds unchanged for texts as long as this share of the training texts.
_USUAL_LENGTHS = 0.9


class Trial(NamedTuple):
    """An entry for each held-out text."""

    classes: Array
    is_stranger: Array
    is_named: Array
    leads: Array
    lengths: Array
    # Those of the long text that it makes with the others of its work, or else of its class.
    long_leads: Array
    long_lengths: Array

    def quantile(self, chosen: Array, share: float, values: Array | None = None) -> float:
        """Of the chosen texts' leads, or other values. Each class weighs the same."""
        classes, values = self.classes[chosen], self.leads if values is None else values
        weights = 1 / np.bincount(classes)[classes]
        return float(np.quantile(values[chosen], share, weights=weights, method="inverted_cdf"))


def with_thresholds(
    options: TrainOptions, dataset: Dataset, rows: Array, labels: Array
) -> TrainOptions:
    """The options with a threshold for each classifier."""
    names, classes = np.unique(labels, return_inverse=True)
    if NONE_OF_THESE in names.tolist():
        raise SemError(
            f"with --open, '{NONE_OF_THESE}' means none of the classes; rename that class"
        )
    dataset, rows, classes = dataset.examples(rows, classes)
    folds = inner_folds(dataset, rows, classes, _FOLDS, splits=False)
    # With two classes, leaving one out would leave nothing to choose between.
    shares = min(len(names), _MOST_SHARES) if len(names) > 2 else 0
    rounds = _enough([classes % shares == share for share in range(shares)])
    rounds += _enough([folds == fold for fold in np.unique(folds[folds != ALWAYS_TRAINED_ON])])
    if not rounds:
        raise SemError("--open needs a third class, or two works in a class; add texts")

    def one_round(number: int) -> list[Trial]:
        return _trials(options, dataset, rows, classes, rounds[number])

    each_round = each_fold(one_round, range(len(rounds)), dataset)
    by_classifier = zip(*track(each_round, "leaving texts out", len(rounds)), strict=True)
    trials = [Trial(*map(np.concatenate, zip(*parts, strict=True))) for parts in by_classifier]
    _note_rates(trials[0])
    return replace(
        options, thresholds=dict(zip(options.blocks, map(threshold, trials), strict=True))
    )


def _enough(rounds: list[Array]) -> list[Array]:
    """The first of the rounds, each a mask of the rows to hold out, that give enough rows."""
    sizes = np.cumsum([is_held.sum() for is_held in rounds])
    return rounds[: max(int(sizes.searchsorted(_ENOUGH_ROWS)) + 1, _FEWEST_ROUNDS)]


def _trials(
    options: TrainOptions, dataset: Dataset, rows: Array, classes: Array, is_held: Array
) -> list[Trial]:
    """For each classifier, trained without the held rows."""
    known, trained = np.unique(classes[~is_held], return_inverse=True)
    with listening(Listener()):
        fits = list(fit_classifiers(options, dataset, rows[~is_held], trained))
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(is_held))[:_MOST_ROWS_A_ROUND]
    held, truths = rows[chosen], classes[chosen]
    lengths = np.ones(len(held)) if dataset.lengths is None else dataset.lengths[held]
    works = [
        dataset.documents.groups[row] or f"\t{truth}"
        for row, truth in zip(held, truths, strict=True)
    ]
    long, places = _joined(dataset, held, np.unique(works, return_inverse=True)[1])
    long_lengths = lengths if long.lengths is None else long.lengths[places]
    trials = []
    for fit in fits:
        scores = fit.fitted.scores(encoded(fit.encoders, dataset, held))
        wanted, back = np.unique(places, return_inverse=True)
        long_leads = leads(fit.fitted.scores(encoded(fit.encoders, long, wanted)))[back]
        outcomes = ~np.isin(truths, known), known[scores.argmax(axis=1)] == truths
        trials.append(Trial(truths, *outcomes, leads(scores), lengths, long_leads, long_lengths))
    return trials


def _joined(dataset: Dataset, rows: Array, works: Array) -> tuple[Dataset, Array]:
    """A text for each work, made of its rows, and each row's place there. Only counts add up."""
    counts = {name: each for name, each in dataset.values.items() if isinstance(each, Csr)}
    if dataset.lengths is None or len(counts) < len(dataset.values):
        return dataset, rows
    order = np.lexsort((rows, works))
    shape, ones = (int(works.max()) + 1, len(dataset)), np.ones(len(rows), np.float32)
    members = Csr(running_sum(np.bincount(works)), rows[order].astype(np.int32), ones, shape)
    sums = {}
    for name, each in counts.items():
        summed = stack_rows(list(product(members, each)), each.shape[1])
        sums[name] = summed.with_data(summed.data.astype(np.float32))
    lengths = np.bincount(works, dataset.lengths[rows])
    return Dataset(dataset.documents[: shape[0]], {**sums}, lengths), works


def least_lead(trial: Trial) -> float:
    """The threshold for texts as long as those that were trained on."""
    strangers, named = trial.is_stranger, trial.is_named
    if not named.any():
        return trial.quantile(strangers, _STRANGERS_IF_UNTESTED) if strangers.any() else 0.0
    if not strangers.any():
        # Midway between a usual lead and none, which is what a text unlike both classes has.
        wanted = trial.quantile(named, 0.5) / 2
    else:
        cheap = trial.quantile(named, _FEW_RIGHT_ANSWERS)
        # Where the two do not overlap, the middle of the gap is the safest.
        cheap = min(cheap, (cheap + trial.leads[strangers].max()) / 2)
        wanted = max(cheap, trial.quantile(strangers, _FEWEST_STRANGERS))
    return float(min(wanted, trial.quantile(named, _MOST_RIGHT_ANSWERS)))


def threshold(trial: Trial) -> Threshold:
    """A longer text gets a larger lead, even a stranger's, so the threshold grows as leads do."""
    least, usual = least_lead(trial), np.quantile(trial.lengths, _USUAL_LENGTHS)
    is_longer = trial.long_lengths > usual
    lengths, growth = [usual], 1.0
    for chosen in (is_longer & trial.is_stranger, is_longer & trial.is_named):
        if chosen.any() and (short := trial.quantile(chosen, 0.5)):
            growth = max(growth, trial.quantile(chosen, 0.5, trial.long_leads) / short)
            lengths.append(trial.quantile(chosen, 0.5, trial.long_lengths))
    return Threshold(np.array([usual, max(lengths)]), least * np.array([1, growth]))


def _note_rates(trial: Trial) -> None:
    is_rejected = trial.leads < least_lead(trial)
    kinds = (trial.is_stranger, "a class left out"), (~trial.is_stranger, "a known class")
    rates = [
        f"{is_rejected[are].mean():.0%} of those of {kind}" for are, kind in kinds if are.any()
    ]
    note(f"among held-out training texts, --open rejects {' and '.join(rates)}")
    if trial.is_stranger.any() and is_rejected[trial.is_stranger].mean() < 1 / 3:
        note("most strangers will still be given a class; more classes to train on would help")
