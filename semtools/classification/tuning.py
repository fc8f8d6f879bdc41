"""What is decided on held-out training rows: the recipe, corrections to scores, probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.classification.calibration import (
    Calibration,
    SoftmaxFit,
    expected_sharpness,
    fit_softmax,
)
from semtools.classification.dataset import WORDS, Dataset
from semtools.classification.encoders import encoded
from semtools.classification.features import NoFeaturesError
from semtools.classification.folds import ALWAYS_TRAINED_ON, inner_folds
from semtools.classification.training import TrainOptions, each_fold, fit_classifiers, log_sizes
from semtools.runtime.progress import Listener, counted, listening, note
from semtools.runtime.threads import parallel_map

_TRIAL_FOLDS, _FOLDS = 3, 5
# Folds are held out until they have given this many rows. To correct for sizes, their small classes
# must also make them worth the second number of rows of even classes.
_ENOUGH_ROWS, _ENOUGH_EVEN_ROWS = 1500, 200
_MOST_SCORES = 1 << 21
# The largest class must be this many times the smallest for their sizes to be corrected for.
_UNEQUAL = 1.7
_MOST_SIZE_BIAS = 0.5
_SIZE_RIDGE = np.array([0.01, 0.1])
# A class whose size is trusted has a prior in proportion to this power of it. But where scores are
# noisy that would silence the small classes, so it moves them by at most this times their noise.
_PRIOR_POWER, _MOST_PRIOR_SHIFT = 0.5, 1
# That of a recipe's scores for new texts, after training on one text a class.
_FIRST_DEVIATION = 0.15
_SPACE = "the unlabelled rows' space"


@dataclass(frozen=True)
class _HeldOut:
    classes: Array
    # By classifier: rows by classes.
    scores: dict[str, Array]
    # Of each class, among all the training rows.
    log_sizes: Array

    def fit_with_sizes(self) -> SoftmaxFit:
        """The coefficients of the svm's scores and of ln(size), with all classes equally likely."""
        scores = self.scores["svm"]
        terms = [scores, np.broadcast_to(self.log_sizes, scores.shape)]
        weights = 1 / np.bincount(self.classes)[self.classes]
        return fit_softmax(terms, self.classes, weights, _SIZE_RIDGE)

    def size_bias(self, trusts_sizes: bool) -> float:
        """The factor of ln(size) to add to the svm's scores."""
        of_scores, of_sizes = self.fit_with_sizes().coefficients
        if of_scores <= 0:
            return 0
        even = float(np.clip(of_sizes / of_scores, -_MOST_SIZE_BIAS, _MOST_SIZE_BIAS))
        if not trusts_sizes:
            return even
        scores, prior = self.scores["svm"], _PRIOR_POWER / of_scores
        is_other = self.classes[:, None] != np.arange(scores.shape[1])
        means = (scores * is_other).sum(axis=0) / np.maximum(is_other.sum(axis=0), 1)
        noise = (scores - means)[is_other].std()
        return even + float(min(prior, _MOST_PRIOR_SHIFT * noise / self.log_sizes.std()))


def _enough_folds(folds: Array, classes: Array, minds_sizes: bool) -> list[int]:
    """The last folds, as many as give enough rows."""
    numbers, counts = [], np.zeros(classes.max() + 1)
    for number in np.unique(folds[folds != ALWAYS_TRAINED_ON])[::-1].tolist():
        numbers.append(number)
        counts += np.bincount(classes[folds == number], minlength=len(counts))
        even_rows = len(counts) ** 2 / (1 / (counts + 0.5)).sum()
        if counts.sum() >= _ENOUGH_ROWS and (even_rows >= _ENOUGH_EVEN_ROWS or not minds_sizes):
            break
    return numbers


def _held_out(
    options: TrainOptions,
    dataset: Dataset,
    rows: Array,
    classes: Array,
    folds: Array,
    minds_sizes: bool = False,
) -> _HeldOut | None:
    """None if nothing can be held out."""
    most = _MOST_SCORES // (classes.max() + 1) + 1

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
            parts = list(each_fold(scored, _enough_folds(folds, classes, minds_sizes), dataset))
    except NoFeaturesError:
        return None
    if not parts:
        return None
    scores = {name: np.vstack([each[name] for _, each in parts]) for name in parts[0][1]}
    return _HeldOut(np.concatenate([held for held, _ in parts]), scores, log_sizes(classes))


def trial_losses(candidates: list[TrainOptions], dataset: Dataset, classes: Array) -> Array:
    """How badly each svm's held-out scores predict; infinite where that cannot be told."""
    rows = np.arange(len(dataset))
    folds = inner_folds(dataset, rows, classes, _TRIAL_FOLDS, splits=False)
    if np.mean(folds == ALWAYS_TRAINED_ON) > 0.5:
        return np.full(len(candidates), np.inf)

    def loss(options: TrainOptions) -> float:
        held = _held_out(options, dataset, rows, classes, folds)
        fit = held and held.fit_with_sizes()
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
    folds = inner_folds(dataset, rows, classes, _FOLDS, splits=True)
    held = _held_out(replace(options, blocks=tried), dataset, rows, classes, folds, corrects_sizes)
    expected = 1.0
    if WORDS in dataset.values and dataset.lengths is not None:
        expected = expected_sharpness(float(np.median(dataset.lengths[rows])))
    if not held:
        # Outside the recipes nothing is known, so a margin of 1 about doubles the odds.
        calibrations = dict.fromkeys(tried, Calibration())
        if options.recipe and "svm" in tried:
            calibrations["svm"] = Calibration(0, _FIRST_DEVIATION, expected)
        return replace(options, calibrations=calibrations)
    scores, size_bias, share = dict(held.scores), 0.0, 0.0
    if corrects_sizes:
        size_bias = held.size_bias(bool(options.recipe and options.recipe.trusts_sizes))
        scores["svm"] = scores["svm"] + size_bias * held.log_sizes
    if options.space:
        share = _space_share(scores["svm"], scores[_SPACE], held.classes)
        scores["svm"] = (1 - share) * scores["svm"] + share * scores[_SPACE]
        note(
            f"learning from {counted(len(options.space.points), 'row')} without a label too"
            if share
            else "leaving out the rows without a label, which did not help on held-out rows"
        )
    calibrations = {
        name: Calibration.of(scores[name], held.classes, expected)
        for name in tried
        if wants_probabilities
    }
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
