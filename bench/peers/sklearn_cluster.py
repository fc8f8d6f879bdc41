"""sklearn_cluster.py SPACE.npz METHOD K ROWS: `id cluster` rows for unit vectors."""

import json
import sys

import numpy as np

path, method, count, rows = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
with np.load(path) as space:
    words, vectors = json.loads(space["rows"].tobytes())[:rows], space["values"][:rows]
vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
if method == "kmeans":
    from sklearn.cluster import KMeans

    model = KMeans(count, random_state=0)
elif method == "em":
    from sklearn.mixture import GaussianMixture

    model = GaussianMixture(count, covariance_type="diag", random_state=0)
else:
    from sklearn.cluster import AgglomerativeClustering

    model = AgglomerativeClustering(count)
print("id\tcluster")
print("\n".join(map("{}\t{}".format, words, model.fit_predict(vectors))))
