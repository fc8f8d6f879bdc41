"""What is decided on held-out training rows: the recipe, corrections to scores, probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.classification.calibration import Calibration, SoftmaxFit, fit_softmax
from semtools.classification.dataset import Dataset
from semtools.classification.encoders import encoded
from semtools.classification.features import NoFeaturesError
from semtools.classification.folds import (
    ALWAYS_TRAINED_ON,
    consecutive_folds,
    copies_in,
    tied_units,
    units_by_class,
)
from semtools.classification.training import TrainOptions, each_fold, fit_classifiers, log_sizes
from semtools.runtime.progress import Listener, counted, listening, note
from semtools.runtime.threads import parallel_map

_TRIAL_FOLDS, _FOLDS = 3, 5
# Folds are held out until they have given this many rows; a fold gives at most the second number.
_ENOUGH_ROWS, _MOST_ROWS = 1500, 3000
_MOST_SCORES = 1 << 21
# The largest class must be this many times the smallest for their sizes to be corrected for.
_UNEQUAL = 1.7
_MOST_SIZE_BIAS = 0.5
_SIZE_RIDGE = np.array([0.01, 0.1])
# Rows weigh 1 / size ** this: 1 gives every class the same prior, and 0 its share of the rows.
_TRUSTING_POWER, _DOUBTING_POWER = 0.5, 1
_SPACE = "the unlabelled rows' space"


@dataclass(frozen=True)
class _HeldOut:
    classes: Array
    # By classifier: rows by classes.
    scores: dict[str, Array]
    # Of each class, among all the training rows.
    log_sizes: Array

    def fit_with_sizes(self, trusts_sizes: bool) -> SoftmaxFit:
        """The coefficients are those of the svm's scores and of ln(size)."""
        scores = self.scores["svm"]
        power = _TRUSTING_POWER if trusts_sizes else _DOUBTING_POWER
        weights = np.bincount(self.classes)[self.classes] ** -float(power)
        terms = [scores, np.broadcast_to(self.log_sizes, scores.shape)]
        return fit_softmax(terms, self.classes, weights, _SIZE_RIDGE)


def _inner_folds(dataset: Dataset, rows: Array, classes: Array, count: int, splits: bool) -> Array:
    """With `splits`, groups are split if most classes have only one, such as one book."""
    copies = copies_in(dataset)
    units = tied_units(dataset.documents.groups, copies)[rows]
    if splits and np.median(units_by_class(classes, units)) < 2:
        units = tied_units([""] * len(dataset), copies)[rows]
    return consecutive_folds(classes, np.unique(units, return_inverse=True)[1], count)


def _held_out(
    options: TrainOptions, dataset: Dataset, rows: Array, classes: Array, folds: Array
) -> _HeldOut | None:
    """Scores from the last folds, as many as give enough rows. None if nothing can be held out."""
    numbers, sizes = np.unique(folds[folds != ALWAYS_TRAINED_ON], return_counts=True)
    numbers = numbers[::-1][: np.searchsorted(sizes[::-1].cumsum(), _ENOUGH_ROWS) + 1]
    most = min(_MOST_ROWS, _MOST_SCORES // (classes.max() + 1) + 1)

    def scored(fold: int) -> tuple[Array, dict[str, Array]]:
        held = np.flatnonzero(folds == fold)
        held = np.random.default_rng(0).permutation(held)[:most]
        training = dataset, rows[folds != fold], classes[folds != fold]
        fits = [(f.classifier, f.encoders, f.fitted) for f in fit_classifiers(options, *training)]
        if options.space:
            fits.append((_SPACE, [options.space.encoder], options.space.fit(*training)))
        return classes[held], {
            name: fitted.scores(encoded(encoders, dataset, rows[held]))
            for name, encoders, fitted in fits
        }

    try:
        with listening(Listener()):
            parts = list(each_fold(scored, numbers.tolist(), dataset))
    except NoFeaturesError:
        return None
    if not parts:
        return None
    scores = {name: np.vstack([each[name] for _, each in parts]) for name in parts[0][1]}
    return _HeldOut(np.concatenate([held for held, _ in parts]), scores, log_sizes(classes))


def trial_losses(candidates: list[TrainOptions], dataset: Dataset, classes: Array) -> Array:
    """How badly each svm's held-out scores predict; infinite where that cannot be told."""
    rows = np.arange(len(dataset))
    folds = _inner_folds(dataset, rows, classes, _TRIAL_FOLDS, splits=False)
    if np.mean(folds == ALWAYS_TRAINED_ON) > 0.5:
        return np.full(len(candidates), np.inf)

    def loss(options: TrainOptions) -> float:
        held = _held_out(options, dataset, rows, classes, folds)
        fit = held and held.fit_with_sizes(trusts_sizes=False)
        return fit.loss if fit and fit.coefficients[0] > 0 else np.inf

    return np.array(list(parallel_map(loss, candidates)))


def tuned(
    options: TrainOptions,
    dataset: Dataset,
    rows: Array,
    classes: Array,
    wants_probabilities: bool,
) -> TrainOptions:
    """The options with their size bias, their share for unlabelled rows, and their calibration."""
    dataset, rows, classes = dataset.examples(rows, classes)
    sizes = np.bincount(classes)
    is_unequal = options.hyperparameters.is_balanced and sizes.max() >= _UNEQUAL * sizes.min()
    corrects_sizes = is_unequal and "svm" in options.blocks
    if not (corrects_sizes or options.space or wants_probabilities):
        return options
    tried = options.blocks if wants_probabilities else {"svm": options.blocks["svm"]}
    folds = _inner_folds(dataset, rows, classes, _FOLDS, splits=True)
    held = _held_out(replace(options, blocks=tried), dataset, rows, classes, folds)
    if not held:
        # Nothing can be held out, so a margin of 1 does little more than double the odds.
        return replace(options, calibrations=dict.fromkeys(tried, Calibration()))
    scores, size_bias, share = dict(held.scores), 0.0, 0.0
    if corrects_sizes:
        of_scores, of_sizes = held.fit_with_sizes(
            bool(options.recipe and options.recipe.trusts_sizes)
        ).coefficients
        if of_scores > 0:
            size_bias = float(np.clip(of_sizes / of_scores, -_MOST_SIZE_BIAS, _MOST_SIZE_BIAS))
        scores["svm"] = scores["svm"] + size_bias * held.log_sizes
    if options.space:
        share = _space_share(scores["svm"], scores[_SPACE], held.classes)
        scores["svm"] = (1 - share) * scores["svm"] + share * scores[_SPACE]
        note(
            f"learning from {counted(len(options.space.points), 'row')} without a label too"
            if share
            else "leaving out the rows without a label, which did not help on held-out rows"
        )
    calibrations = {name: Calibration.of(scores[name], held.classes) for name in tried}
    return replace(options, size_bias=size_bias, space_share=share, calibrations=calibrations)


def _space_share(svm: Array, space: Array, classes: Array) -> float:
    """The share of the space's scores in the mixture that predicts best; 0 if in doubt."""
    spreads = np.array([svm.std(), space.std()], np.float64)
    if not spreads.all():
        return 0.0
    fit = fit_softmax([svm / spreads[0], space / spreads[1]], classes)
    # By Akaike's criterion, a second coefficient must lower the total loss by 1.
    if (fit_softmax([svm / spreads[0]], classes).loss - fit.loss) * len(classes) < 1:
        return 0.0
    of_svm, of_space = np.maximum(fit.coefficients, 0) / spreads
    return float(of_space / (of_svm + of_space)) if of_space else 0.0
