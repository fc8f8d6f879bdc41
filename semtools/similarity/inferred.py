"""Vectors for words that a space lacks, from the known words that are spelled most like them."""

from typing import Any

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.runtime.threads import even_parts, jobs
from semtools.similarity.neighbours import top
from semtools.table import Table
from semtools.text.lookup import RowFinder
from semtools.text.normalize import fold_each

_RELATIVES = 10
_SHARPNESS = 20
_LEAST_LIKENESS = 0.3


def infer_vectors(space: Table, finder: RowFinder, words: list[str]) -> Array:
    """Unit vectors; zeros for a word that resembles none."""
    from rapidfuzz.distance import Indel, Prefix
    from rapidfuzz.process import cdist

    vectors = space.dense(np.float32)
    inferred = np.zeros((len(words), vectors.shape[1]), np.float32)
    folded = fold_each(words, finder.rules.lang)
    for start, stop in even_parts(len(words), 256):
        likeness: Any = sum(
            cdist(folded[start:stop], finder.keys, scorer=m.normalized_similarity, workers=jobs())
            / 2
            for m in (Indel, Prefix)
        )
        best = top(likeness, _RELATIVES)
        weights = np.exp(_SHARPNESS * (best.scores - 1)) * (best.scores >= _LEAST_LIKENESS)
        np.add.at(inferred, start + best.rows, weights[:, None] * unit_rows(vectors[best.columns]))
    return unit_rows(inferred)
