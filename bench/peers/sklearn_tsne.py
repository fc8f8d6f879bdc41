"""sklearn_tsne.py SPACE.npz ROWS: `x y` rows for unit vectors, in as many steps as ours takes."""

import sys

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

with np.load(sys.argv[1]) as space:
    vectors = normalize(space["values"][: int(sys.argv[2])])
plane = TSNE(max_iter=500, random_state=0).fit_transform(vectors)
np.savetxt(sys.stdout, plane, delimiter="\t", header="x\ty", comments="")
