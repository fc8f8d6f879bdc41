"""Turning held-out scores into probabilities, by a softmax of a few weighted terms."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array

_RIDGE = 0.01
_MOST_STEPS = 30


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
    def of(cls, scores: Array, classes: Array) -> "Calibration":
        """From held-out rows' scores and their true classes."""
        blunt = cls(float(scores.mean()), float(scores.std()) or 1.0)
        fit = fit_softmax([blunt.logits(scores)], classes)
        # A few rows can agree with the scores by luck. So the coefficient is shrunk by
        # z² / (1 + z²), where its z² is about twice the loss that it saves.
        saved = len(classes) * (np.log(scores.shape[1]) - fit.loss)
        shrinkage = 1 - 1 / (1 + 2 * max(saved, 0))
        return replace(blunt, sharpness=max(float(fit.coefficients[0] * shrinkage), 0))

    def logits(self, scores: Array) -> Array:
        return self.sharpness * np.arcsinh((scores - self.mean) / self.deviation)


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
