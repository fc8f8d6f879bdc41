"""sklearn_mds.py COUNTS.npz: the seconds of ClassicalMDS's fit on 1/C, then 100 eigenvalues."""

import sys
import time

import numpy as np
from scipy.sparse import load_npz
from sklearn.manifold import ClassicalMDS

counts = load_npz(sys.argv[1]).toarray().astype(np.float64)
np.fill_diagonal(counts, np.inf)
unseen = 2 / counts[counts > 0].min()
distances = np.divide(1, counts, out=np.full_like(counts, unseen), where=counts > 0)
start = time.perf_counter()
model = ClassicalMDS(100, metric="precomputed").fit(distances)
print(time.perf_counter() - start, *model.eigenvalues_)
