"""The highest scores of each row. Ties go to the earlier column: the more frequent word."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.runtime.blas import blas_threads
from semtools.runtime.threads import even_parts, in_parts
from semtools.sparse.csr import Csr

_GROUP = 32


class Ranked(NamedTuple):
    """Cells in order of row, and the best of each row first."""

    rows: Array
    columns: Array
    scores: Array


def top(scores: Array | Csr, k: int, excluded: Array | None = None) -> Ranked:
    """The k best of each row, leaving out the columns in that row of `excluded`."""
    wanted = k + (0 if excluded is None else excluded.shape[1])
    sift = _sparse_candidates if isinstance(scores, Csr) else _dense_candidates
    rows, columns, values = sift(scores, wanted)  # type: ignore[arg-type]
    order = np.lexsort((columns, -values, rows))
    if excluded is not None:
        order = order[(columns[order, None] != excluded[rows[order]]).all(axis=1)]
    order = order[_places(rows[order]) < k]
    return Ranked(rows[order], columns[order], values[order])


def whole_tens(k: int) -> int:
    """How many cells `listed_by_tens` needs of each row."""
    return k + -k % 10


def listed_by_tens(chosen: Ranked, k: int) -> Ranked:
    """The first k of each row, once every ten in the order of choice is put in order of score.

    A list is then the start of every longer one, which sorting all k would not make it.
    """
    places = _places(chosen.rows)
    order = np.lexsort((chosen.columns, -chosen.scores, places // 10, chosen.rows))
    return Ranked(*(part[order[places < k]] for part in chosen))


def _places(rows: Array) -> Array:
    """Each cell's place in its row, from 0."""
    return np.arange(len(rows)) - np.searchsorted(rows, rows)


def _dense_candidates(scores: Array, k: int) -> Ranked:
    """The k best are no worse than the k-th best group maximum, which one quick pass finds."""
    height, width = scores.shape
    groups = width // _GROUP
    if groups <= k:
        rows, columns = np.divmod(np.arange(scores.size), width or 1)
        return Ranked(rows, columns, scores.ravel())
    grouped = groups * _GROUP
    maxima = scores[:, :grouped].reshape(height, _GROUP, groups).max(axis=1)
    floors = np.partition(maxima, -k, axis=1)[:, -k, None]
    rows, columns = np.nonzero(maxima >= floors)
    tail_rows, tail_columns = np.nonzero(scores[:, grouped:] >= floors)
    rows = np.concatenate([np.repeat(rows, _GROUP), tail_rows])
    columns = (columns[:, None] + np.arange(0, grouped, groups)).ravel()
    columns = np.concatenate([columns, grouped + tail_columns])
    values = scores[rows, columns]
    kept = values >= floors[rows, 0]
    return Ranked(rows[kept], columns[kept], values[kept])


def _sparse_candidates(scores: Csr, k: int) -> Ranked:
    lengths, edges = np.diff(scores.indptr), scores.indptr.tolist()
    floors = np.full(len(lengths), -np.inf)
    for row in np.flatnonzero(lengths > 4 * k).tolist():
        floors[row] = np.partition(scores.data[edges[row] : edges[row + 1]], -k)[-k]
    kept = scores.keep(scores.data >= np.repeat(floors, lengths))
    return Ranked(kept.row_of_cells(), kept.indices, kept.data)


def analogies(cosines: Callable[[Array], Array], questions: Array, k: int) -> Ranked:
    """For rows (a, b, c), the other words nearest to b - a + c. `cosines` gives words' rows."""
    words, places = np.unique(questions, return_inverse=True)
    rows = cosines(words)
    scores = np.empty((len(questions), rows.shape[1]), rows.dtype)
    for score, (a, b, c) in zip(scores, places.reshape(questions.shape).tolist(), strict=True):
        np.subtract(rows[b], rows[a], out=score)
        score += rows[c]
    # The target's squared length is its own product with b - a + c.
    squares = np.take_along_axis(scores, questions, axis=1) @ np.array([-1, 1, 1])
    best = top(scores, k, questions)
    return best._replace(scores=best.scores / np.sqrt(np.maximum(squares, 1e-12))[best.rows])


def best_analogies(unit_vectors: Array, questions: Array, k: int) -> tuple[Array, Array]:
    """The answers and their cosines, each (questions, k); -1 and NaN where words run out."""
    answers, scores = np.full((len(questions), k), -1), np.full((len(questions), k), np.nan)

    def answer(start: int, stop: int) -> None:
        best = analogies(
            lambda words: unit_vectors[words] @ unit_vectors.T, questions[start:stop], k
        )
        places = start + best.rows, _places(best.rows)
        answers[places], scores[places] = best.columns, best.scores

    with blas_threads(1):
        in_parts(answer, even_parts(len(questions), 128))
    return answers, scores
