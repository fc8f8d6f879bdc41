"""Which words are used differently in two spaces.

One space is turned to fit the other (orthogonal Procrustes), and each word's two vectors are
compared. A rare word's vectors differ by chance, so each is set against words of like frequency.
"""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.errors import SemError
from semtools.geometry import squared_lengths
from semtools.runtime.blas import blas_threads
from semtools.runtime.progress import counted
from semtools.runtime.threads import even_parts, in_parts

_ANCHORS = 5000
# A turn of d dimensions can fit any d words exactly, so that none of them seems to change.
_ANCHORS_A_DIMENSION = 4
_LEAST_SHARED = 10
# Words of like frequency are a tenth of all, within these bounds.
_BAND_SIZES = 40, 400
_LEAST_SPREAD = 0.01
# Keeps a word with a near twin, such as another month, from seeming changed at the least move.
_RIVAL_MARGIN = 0.1


class Shared(NamedTuple):
    """The words that two spaces hold, as rows of each, in falling order of frequency."""

    rows: Array
    other_rows: Array

    @classmethod
    def of(cls, own: dict[str, int], other: dict[str, int]) -> "Shared":
        pairs = np.array([(row, other[key]) for key, row in own.items() if key in other])
        if len(pairs) < _LEAST_SHARED:
            raise SemError(
                f"the spaces have {counted(len(pairs), 'word')} in common, too few to compare; "
                "give spaces of one language"
            )
        # A word is as uncertain as it is in the space where it is rarer.
        return cls(*pairs[np.lexsort((pairs[:, 0], pairs.max(axis=1)))].T)


def rows_by_key(keys: list[str], vectors: Array) -> dict[str, int]:
    """The first row of each word that has a vector."""
    return {keys[row]: row for row in np.flatnonzero(vectors.any(axis=1))[::-1].tolist()}


@blas_threads(1)
def change_scores(vectors: Array, other_vectors: Array) -> tuple[Array, Array]:
    """For words in falling order of frequency: scores, and the cosines of their two vectors.

    A score is about 0 for a word that changed as little as most.
    """
    own, other = _aligned(vectors, other_vectors)
    distances = squared_lengths(own - other) / 2
    # A vector that is mostly noise is far from every word, and not only from its own.
    to_rival = 1 - (_nearest_anchor(own, other) + _nearest_anchor(other, own)) / 2
    ratios = distances / (to_rival + _RIVAL_MARGIN)
    median, high = _among_like_ranks(ratios, 0.5), _among_like_ranks(ratios, 0.9)
    cosines = 1 - distances
    steadiness = _among_like_ranks(cosines, 0.5).clip(min=0)
    return (ratios - median) / np.maximum(high - median, _LEAST_SPREAD) * steadiness, cosines


def _among_like_ranks(values: Array, quantile: float) -> Array:
    """For each word, that quantile of the values of the words that are about as frequent."""
    places = np.arange(len(values))
    band_size = np.clip(len(places) // 10, *_BAND_SIZES)
    bands = np.array_split(places, max(len(places) // band_size, 1))
    quantiles = [np.quantile(values[band], quantile) for band in bands]
    return np.interp(places, [band.mean() for band in bands], quantiles)


def _nearest_anchor(vectors: Array, others: Array) -> Array:
    """Each word's highest cosine with another common word of the other space."""

    def nearest(start: int, stop: int) -> Array:
        cosines = vectors[start:stop] @ others[:_ANCHORS].T
        np.fill_diagonal(cosines[:, start:], 0)
        return cosines.max(axis=1, initial=0)

    return np.concatenate(in_parts(nearest, even_parts(len(vectors), 256)))


def _aligned(vectors: Array, other_vectors: Array) -> tuple[Array, Array]:
    """Both sides as unit vectors around their means, turned so that the first words fit best."""
    from scipy.linalg import orthogonal_procrustes

    anchors = min(len(vectors), _ANCHORS)
    width = min(vectors.shape[1], other_vectors.shape[1], anchors // _ANCHORS_A_DIMENSION)
    sides = map(unit_rows, (vectors, other_vectors))
    own, other = (_leading(unit_rows(side - side.mean(axis=0)), anchors, width) for side in sides)
    rotation, _ = orthogonal_procrustes(own[:anchors], other[:anchors])
    return own @ rotation, other


def _leading(unit_vectors: Array, anchors: int, width: int) -> Array:
    """Unit vectors on the axes along which the anchors lie most."""
    if width == unit_vectors.shape[1]:
        return unit_vectors
    _, _, axes = np.linalg.svd(unit_vectors[:anchors], full_matrices=False)
    return unit_rows(unit_vectors @ axes[:width].T)
