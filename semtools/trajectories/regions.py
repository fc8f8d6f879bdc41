"""Ways to cut a space into regions. They depend on the space alone, and on no random draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.corpus import DROPPED, PUNCTUATION, RESERVED, SENTENCE
from semtools.runtime.threads import even_parts

_COMMON_WORDS = 300
_OWN_REGIONS, _FINE_REGIONS, _BROAD_REGIONS = 128, 128, 16
_CLUSTERED_WORDS = 5000
_ROUNDS = 10
_ROWS_AT_A_TIME = 4096
# In the order of their codes on a path: -DROPPED, -PUNCTUATION, -SENTENCE.
MARKS = ("<?>", RESERVED[PUNCTUATION], RESERVED[SENTENCE])
assert (DROPPED, PUNCTUATION, SENTENCE) == (3, 2, 1)


class Regions(NamedTuple):
    """The last three regions are the MARKS, so a path's negative codes index them from the end."""

    of_point: Array
    names: list[str]


def _with_marks(of_word: Array, names: Sequence[str]) -> Regions:
    of_point = np.append(of_word, len(names) + np.arange(len(MARKS)))
    return Regions(of_point.astype(np.int16), [*names, *MARKS])


def frequency_bands(words: Sequence[str]) -> Regions:
    """A space's rows come commonest first."""
    return _with_marks(np.arange(len(words)) >= _COMMON_WORDS, ["<common>", "<rare>"])


def fine_regions(words: Sequence[str], vectors: Array) -> Regions:
    """A region for each of the commonest words, and as many for all the rest."""
    own = list(words[:_OWN_REGIONS])
    rest = vectors[len(own) :]
    of_word, firsts = _clusters(rest, _FINE_REGIONS, weight_power=0.5, is_centred=False)
    names = own + [f"~{words[len(own) + first]}" for first in firsts]
    return _with_marks(np.append(np.arange(len(own)), len(own) + of_word), names)


def broad_regions(words: Sequence[str], vectors: Array) -> Regions:
    of_word, firsts = _clusters(vectors, _BROAD_REGIONS, weight_power=1, is_centred=True)
    return _with_marks(of_word, [f"~~{words[first]}" for first in firsts])


def _clusters(
    vectors: Array, count: int, weight_power: float, is_centred: bool
) -> tuple[Array, Array]:
    """Each word's cluster, and each cluster's commonest word: spherical k-means, weighted by rank.

    Saved models rely on getting the same clusters again, whatever the machine or the libraries.
    So the commonest words are the seeds, the rounds are fixed, and the arithmetic is float64.
    """
    if not len(vectors):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    common = unit_rows(vectors[:_CLUSTERED_WORDS].astype(np.float64))
    weights = np.arange(1.0, len(common) + 1) ** -weight_power
    origin = np.average(common, axis=0, weights=weights) * is_centred
    common = unit_rows(common - origin)
    centres = common[:count]
    for _ in range(_ROUNDS):
        is_member = (common @ centres.T).argmax(axis=1) == np.arange(len(centres))[:, None]
        centres = unit_rows((is_member * weights) @ common)
    nearest = [
        ((unit_rows(vectors[start:stop].astype(np.float64)) - origin) @ centres.T).argmax(axis=1)
        for start, stop in even_parts(len(vectors), _ROWS_AT_A_TIME)
    ]
    _, firsts, of_word = np.unique(np.concatenate(nearest), return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[of_word], np.sort(firsts)
