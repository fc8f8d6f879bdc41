"""The eigensolver, on matrices that are hard for it."""

import numpy as np
import pytest

from semtools.embedding.lanczos import Operator, leading_eigenpairs
from semtools.embedding.panels import combine, inner_products, subtract_combinations
from semtools.kernels import LANES
from semtools.runtime.threads import limited

SIZE = 1500
SPECTRA = {
    "evenly spaced": np.linspace(-1, 1, SIZE),
    "mostly negative": np.r_[np.linspace(-90, -10, SIZE - 60), np.linspace(1, 2, 60)],
    "steep": 1 / np.arange(1, SIZE + 1) ** 2.5,
    "rank 7": np.r_[np.arange(1.0, 8), np.zeros(SIZE - 7)],
    "more ties than a block": np.r_[np.full(45, 3.0), np.ones(SIZE - 45)],
    "identity": np.ones(SIZE),
    "far from zero": 100 + np.linspace(0, 1, SIZE) ** 4,
    "zero": np.zeros(SIZE),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", SPECTRA)
def test_hard_spectra(name, dtype):
    diagonal = SPECTRA[name].astype(dtype)[:, None]
    found = leading_eigenpairs(Operator(lambda block: diagonal * block, SIZE, dtype), 40, seed=0)
    expected = np.sort(SPECTRA[name])[::-1][:40]
    np.testing.assert_allclose(found.values, expected[expected > 0], rtol=1e-3)
    overlaps = found.vectors.T @ found.vectors
    np.testing.assert_allclose(overlaps, np.eye(len(overlaps)), atol=1e-4)
    assert found.lowest == pytest.approx(min(SPECTRA[name].min(), 0), rel=0.01)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("height", [1, 67, 8192 + 130])
def test_products_of_panels_equal_numpys(dtype, height):
    rng = np.random.default_rng(height)
    stack = rng.standard_normal((3, height, LANES)).astype(dtype)
    panel, weights = stack[0] + 1, rng.standard_normal((3 * LANES, LANES + 5))
    whole, tolerance = np.hstack(stack).astype(float), 1e3 * np.finfo(dtype).eps
    found = inner_products(stack, panel)
    np.testing.assert_allclose(found / height, whole.T @ panel / height, atol=tolerance)
    expected = panel - whole @ weights[:, :LANES]
    subtract_combinations(stack, weights[:, :LANES], panel)
    np.testing.assert_allclose(panel, expected, atol=tolerance)
    combine(stack, weights, stack[:2])
    np.testing.assert_allclose(np.hstack(stack)[:, : LANES + 5], whole @ weights, atol=tolerance)


def test_eigenvectors_are_the_same_bytes_for_any_number_of_jobs():
    diagonal = (np.arange(1, 20_000, dtype=np.float32) ** -0.5)[:, None]
    operator, found = Operator(lambda block: diagonal * block, len(diagonal), np.float32), set()
    for jobs in (1, 3):
        with limited(jobs):
            found.add(leading_eigenpairs(operator, 5, 0).vectors.tobytes())
    assert len(found) == 1
