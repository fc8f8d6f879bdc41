"""Linear models, dense or sparse. Their fields are named as the arrays in a model file are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.calibration import softmax
from semtools.classification.fitted import expect, expect_offsets
from semtools.runtime.threads import parallel_map
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import sparse_times, times_by

# A linear model with more weights than the first number keeps only the second number of them.
_MOST_DENSE_WEIGHTS, _MOST_SPARSE_WEIGHTS = 20_000_000, 8_000_000


@dataclass(frozen=True)
class Linear:
    weights: Array
    bias: Array

    @cached_property
    def _times_weights(self) -> Callable[[Csr], Array]:
        return times_by(self.weights)

    def scores(self, matrix: Csr) -> Array:
        return self._times_weights(matrix) + self.bias

    def check(self, width: int, classes: int) -> None:
        expect(self.weights, width, classes)
        expect(self.bias, classes)

    def of_classes(self, start: int, stop: int) -> "Linear":
        return Linear(self.weights[:, start:stop], self.bias[start:stop])


@dataclass(frozen=True)
class SparseLinear:
    """The weights are a CSR matrix of features by classes."""

    indptr: Array
    indices: Array
    data: Array
    bias: Array

    @cached_property
    def _weights(self) -> Csr:
        types = zip((self.indptr, self.indices, self.data), ("i8", "i4", "f4"), strict=True)
        indptr, indices, data = (array.astype(kind, copy=False) for array, kind in types)
        return Csr(indptr, indices, data, (len(indptr) - 1, len(self.bias)))

    def scores(self, matrix: Csr) -> Array:
        return sparse_times(matrix, self._weights) + self.bias

    def check(self, width: int, classes: int) -> None:
        expect_offsets(self.indptr, width, self.data.size)
        expect(self.indices, self.data.size, below=classes)
        expect(self.data, self.data.size)
        expect(self.bias, classes)

    def of_classes(self, start: int, stop: int) -> "SparseLinear":
        part = self._weights.take_columns(np.arange(start, stop))
        return SparseLinear(part.indptr, part.indices, part.data, self.bias[start:stop])


def linear_model(
    solve: Callable[[int], tuple[Array, float]], width: int, count: int, centre: Array | None = None
) -> Linear | SparseLinear:
    """The weights and bias that `solve` gives for each class; the largest, if they are too many.

    With a `centre`, the biases are instead those that give it a score of 0.
    """
    is_dense = count == 2 or width * count <= _MOST_DENSE_WEIGHTS

    def solved(number: int) -> tuple[Array | slice, Array, float]:
        weights, bias = solve(number)
        kept = slice(None) if is_dense else _largest(weights, _MOST_SPARSE_WEIGHTS // count + 1)
        weights = weights[kept].astype(np.float32, copy=False)
        return kept, weights, bias if centre is None else -np.einsum("f,f", weights, centre[kept])

    # Two classes are one problem: class 0's weights are class 1's, negated.
    to_solve = [1] if count == 2 else range(count)
    features, weights, biases = zip(*parallel_map(solved, to_solve), strict=True)
    bias = np.array(biases, np.float32)
    if count == 2:
        return Linear(np.column_stack([-weights[0], weights[0]]), np.hstack([-bias, bias]))
    if is_dense:
        return Linear(np.stack(weights).T, bias)
    indptr = running_sum(np.array(list(map(len, weights))))
    by_feature = transposed(
        Csr(indptr, np.concatenate(features), np.concatenate(weights), (count, width))
    )
    return SparseLinear(by_feature.indptr, by_feature.indices, by_feature.data, bias)


def _largest(weights: Array, count: int) -> Array:
    """The places of about `count` weights that are farthest from 0."""
    sizes = np.abs(weights)
    # The threshold comes from a sample, since there may be thousands of classes to do.
    sample = sizes[:: len(sizes) // 8192 + 1]
    rank = max(len(sample) - 1 - count * len(sample) // len(sizes), 0)
    return np.flatnonzero(sizes > np.partition(sample, rank)[rank]).astype(np.int32)


def _shares_of_sigmoids(margins: Array) -> Array:
    return softmax(-np.logaddexp(0, -margins.astype(np.float64)))


class Logistic(Linear):
    def scores(self, matrix: Csr) -> Array:
        return _shares_of_sigmoids(super().scores(matrix))


class SparseLogistic(SparseLinear):
    def scores(self, matrix: Csr) -> Array:
        return _shares_of_sigmoids(super().scores(matrix))
