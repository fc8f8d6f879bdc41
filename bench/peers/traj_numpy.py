"""The lecture's 100 features by a plain numpy loop: SPACE.npz TOKENS.txt OUT.npy"""

import json
import sys

import numpy as np


def angles(back, on, back_sizes, on_sizes):
    sizes = back_sizes * on_sizes
    cosines = -np.einsum("ij,ij->i", back, on)[sizes > 0] / sizes[sizes > 0]
    return np.arccos(cosines.clip(-1, 1)) / np.pi


def histogram(series):
    if not len(series):
        return np.zeros(20)
    low, high = series.min(), series.max()
    if high - low <= 1e-6 * high:
        return np.concatenate([np.full(10, low), np.eye(10)[0]])
    counts, edges = np.histogram(series, 10, (low, high))
    return np.concatenate([(edges[1:] + edges[:-1]) / 2, counts / len(series)])


def features(path):
    one, two, three = (path[lag:] - path[:-lag] for lag in (1, 2, 3))
    d1, d2, d3 = (np.sqrt(np.einsum("ij,ij->i", moves, moves)) for moves in (one, two, three))
    a12 = angles(one[:-1], one[1:], d1[:-1], d1[1:])
    a23 = angles(two[:-1], one[2:], d2[:-1], d1[2:])
    return np.concatenate([histogram(series) for series in (d1, d2, d3, a12, a23)])


space_path, text_path, out_path = sys.argv[1:]
space = np.load(space_path)
vectors = space["values"].astype(np.float64)
row_of = {word: row for row, word in enumerate(json.loads(space["rows"].tobytes()))}
with open(text_path, encoding="utf-8") as lines:
    table = [features(vectors[[row_of[w] for w in line.split() if w in row_of]]) for line in lines]
np.save(out_path, table)
