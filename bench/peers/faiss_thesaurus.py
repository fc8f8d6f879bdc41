"""faiss_thesaurus.py SPACE: each word's ten nearest neighbours, by faiss's exact index."""

import json
import sys

import faiss
import numpy as np

with np.load(sys.argv[1]) as arrays:
    words, vectors = json.loads(arrays["rows"].tobytes()), arrays["values"]
faiss.normalize_L2(vectors)
index = faiss.IndexFlatIP(vectors.shape[1])
index.add(vectors)
scores, neighbours = (found.tolist() for found in index.search(vectors, 11))
lines = ["query\tword\tscore\n"]
for row, word in enumerate(words):
    others = [pair for pair in zip(neighbours[row], scores[row], strict=True) if pair[0] != row]
    lines += [f"{word}\t{words[other]}\t{score:.6f}\n" for other, score in others[:10]]
sys.stdout.write("".join(lines))
