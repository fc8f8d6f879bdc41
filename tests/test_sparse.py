"""The sparse matrix and its products, against scipy and plain loops."""

from collections import Counter

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from semtools.sparse.csr import Csr
from semtools.sparse.products import gram_matrix, sparse_times, times
from semtools.sparse.tally import DocumentCounter


def random_matrix(height, width, density, dtype=np.float64):
    return scipy.sparse.random_array((height, width), density=density, rng=0, dtype=dtype).tocsr()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@settings(max_examples=40)
@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 70), st.floats(0, 1))
def test_sparse_times_dense_equals_scipys(dtype, height, inner, width, density):
    matrix = random_matrix(height, inner, density)
    block = np.random.default_rng(0).normal(size=(inner, width)).astype(dtype)
    np.testing.assert_allclose(times(Csr.of(matrix), block), matrix @ block, atol=1e-12)


@settings(max_examples=30)
@given(st.integers(1, 200), st.integers(1, 40), st.floats(0, 0.3))
def test_sparse_times_sparse_equals_scipys(height, width, density):
    matrix = random_matrix(height, width, density, np.float32)
    expected = (matrix @ matrix.T).toarray()
    np.testing.assert_allclose(sparse_times(Csr.of(matrix), Csr.of(matrix.T)), expected, atol=1e-5)
    np.testing.assert_allclose(gram_matrix(Csr.of(matrix)), expected, atol=1e-5)


@pytest.mark.parametrize("count", [0, 5, 900])
def test_taken_rows_equal_scipys(count):
    matrix = random_matrix(50, 30, 0.1)
    rows = np.random.default_rng(0).integers(50, size=count)
    np.testing.assert_array_equal(Csr.of(matrix).take_rows(rows).dense(), matrix[rows].toarray())


@given(st.lists(st.lists(st.integers(-1, 5), max_size=6), max_size=6), st.integers(0, 30))
def test_a_document_may_span_batches(documents, cut):
    ids = np.array([term for terms in documents for term in terms], np.int32)
    ends = np.cumsum([len(terms) for terms in documents], dtype=np.int64)
    count = DocumentCounter(np.float64)
    blocks = count(ids[:cut], ends[ends <= cut], 6), count(ids[cut:], ends[ends > cut] - cut, 6)
    found = [row for block in blocks for row in block.dense().tolist()]
    assert found == [[Counter(terms)[term] for term in range(6)] for terms in documents]
