"""sklearn_style_tree.py FOLDER WORDS [PICTURE]: the Cosine Delta tree's cut, and its picture."""

import sys
from pathlib import Path

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn.feature_extraction.text import CountVectorizer

files = sorted(Path(sys.argv[1]).iterdir())
counts = CountVectorizer(input="filename", token_pattern=r"\w+").fit_transform(files)
commonest = np.argsort(-counts.sum(axis=0).A1)[: int(sys.argv[2])]
frequencies = counts[:, commonest].toarray() / counts.sum(axis=1).A
tree = hierarchy.linkage(np.sqrt(pdist(zscore(frequencies), "cosine")), "ward")
names = [file.stem for file in files]
if sys.argv[3:]:
    from matplotlib.figure import Figure

    axes = Figure((7.5, 10), 144).add_axes((0, 0.05, 0.7, 0.95))
    hierarchy.dendrogram(tree, labels=names, orientation="left", ax=axes)
    axes.figure.savefig(sys.argv[3])
clusters = hierarchy.fcluster(tree, len({name.split("_")[0] for name in names}), "maxclust")
print("id\tcluster")
print("\n".join(map("{}\t{}".format, names, clusters)))
