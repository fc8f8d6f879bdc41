"""Turning held-out scores into probabilities, by a softmax of a few weighted terms."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array

_RIDGE = 0.01
_MOST_STEPS = 30
_SHARPNESSES = 0.002, 50
_PRIOR_PULL = 2
# A few labels teach little of short texts, and much of long ones.
_WORDS_A_UNIT_OF_SHARPNESS, _EXPECTED_SHARPNESSES = 150, (0.05, 2)


@dataclass(frozen=True)
class SoftmaxFit:
    coefficients: Array
    # The mean cross-entropy.
    loss: float


@dataclass(frozen=True)
class Calibration:
    """Probabilities are the softmax of sharpness × asinh((score - mean) / deviation).

    Scores have long tails. Without asinh, high ones would be too sure and low ones too doubtful.
    """

    mean: float = 0.0
    deviation: float = 1.0
    sharpness: float = 1.0

    @classmethod
    def of(cls, scores: Array, classes: Array, expected: float) -> "Calibration":
        """The likeliest, given held-out rows' scores and classes and an `expected` sharpness.

        The prior on ln(sharpness) is normal near that, and has long tails that many rows overrule.
        """
        blunt = cls(float(scores.mean()), float(scores.std()) or 1.0)
        values = blunt.logits(scores)
        own = values[np.arange(len(classes)), classes]
        low, high = np.log(_SHARPNESSES)
        while high - low > 0.01:
            middle = (low + high) / 2
            means = np.einsum("rc,rc->r", softmax(np.exp(middle) * values), values)
            pull = _PRIOR_PULL * np.clip(middle - np.log(expected), -1, 1)
            is_too_blunt = np.exp(middle) * (own - means).sum() > pull
            low, high = (middle, high) if is_too_blunt else (low, middle)
        return replace(blunt, sharpness=float(np.exp(middle)))

    def logits(self, scores: Array) -> Array:
        return self.sharpness * np.arcsinh((scores - self.mean) / self.deviation)


def expected_sharpness(words: float) -> float:
    """That of a model of texts of this length, before any has been held out."""
    return float(np.clip(words / _WORDS_A_UNIT_OF_SHARPNESS, *_EXPECTED_SHARPNESSES))


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(logits: Array) -> Array:
    return np.exp(log_softmax(logits))


def fit_softmax(
    terms: list[Array], classes: Array, weights: Array | None = None, ridge: Array | None = None
) -> SoftmaxFit:
    """The coefficients under which softmax(Σ coefficient × term) best predicts the classes.

    Each term is rows by classes. As in Platt's scaling, the targets are smoothed by as much as
    the number of rows leaves in doubt, so that a few rows, all right, cannot give certainty.
    """
    values = np.stack(terms).astype(np.float64)
    _, height, count = values.shape
    weights = np.ones(height) if weights is None else weights / weights.mean()
    ridge = np.full(len(terms), _RIDGE) if ridge is None else ridge
    doubt = 2 / (height + 2)
    wanted = (1 - doubt) * values[:, np.arange(height), classes] + doubt * values.mean(axis=2)

    def evaluated(coefficients: Array) -> tuple[float, Array]:
        logs = log_softmax(np.einsum("t,trc->rc", coefficients, values))
        gains = (1 - doubt) * logs[np.arange(height), classes] + doubt * logs.sum(axis=1) / count
        return float(ridge @ coefficients**2 / 2 - weights @ gains), np.exp(logs)

    coefficients = np.zeros(len(terms))
    loss, shares = evaluated(coefficients)
    for _ in range(_MOST_STEPS):
        means = np.einsum("trc,rc->tr", values, shares)
        gradient = (means - wanted) @ weights + ridge * coefficients
        moments = np.einsum("trc,urc->tu", values * (shares * weights[:, None]), values)
        hessian = moments - (means * weights) @ means.T + np.diag(ridge)
        step = np.linalg.solve(hessian, gradient)
        if step @ gradient < 1e-6 * height:
            break
        # Newton's step overshoots where the softmax is flat.
        while (trial := evaluated(coefficients - step))[0] > loss:
            step /= 2
        coefficients, (loss, shares) = coefficients - step, trial
    return SoftmaxFit(coefficients, loss / height)
