"""Counting ids: in all, and by document."""

from typing import Any

import numpy as np

from semtools.arrays import Array, grown
from semtools.kernels import kernel
from semtools.sparse.csr import Csr, Rows


@kernel
def tally(ids: Array, counts: Array) -> None:
    """Count each id that is not negative."""
    for number in ids:
        if number >= 0:
            counts[np.uint32(number)] += 1


def looked_up(values: Array, ids: Array) -> Array:
    """`values[ids]`, for ids known to be in range. numpy would widen and check them."""
    found = np.empty(len(ids), values.dtype)
    _look_up(values, ids, found)
    return found


@kernel
def _look_up(values: Array, ids: Array, found: Array) -> None:
    for place in range(len(ids)):
        found[place] = values[np.uint32(ids[place])]


class DocumentCounter:
    """The term counts of documents whose ids come in batches, which a document may span."""

    def __init__(self, dtype: Any) -> None:
        self._dtype = dtype
        # Of the unfinished document: each term's count, the terms that have one, and their number.
        self._counts, self._terms = np.zeros(0, np.int64), np.zeros(0, np.int32)
        self._distinct = np.zeros(1, np.int64)

    def __call__(self, ids: Array, ends: Array, width: int, gap: int = 0) -> Csr:
        """A row for each document that ends in this batch, its terms in order of appearance.

        A document stops before its place in `ends`. Negative ids are passed over, and so are the
        last `gap` ids of each document.
        """
        self._counts, self._terms = grown(self._counts, width), grown(self._terms, width + 1)
        cells = (np.empty(len(ids) + self._distinct[0], kind) for kind in (np.int32, self._dtype))
        rows = Rows(np.zeros(len(ends) + 1, np.int64), *cells)
        size = _count(ids, ends, gap, self._counts, self._terms, self._distinct, rows)
        indices, data = rows.indices[:size].copy(), rows.data[:size].copy()
        return Csr(rows.indptr, indices, data, (len(ends), width))


@kernel
def _count(
    ids: Array, ends: Array, gap: int, counts: Array, terms: Array, carried: Array, rows: Rows
) -> int:
    distinct = carried[0]
    start = size = 0
    for number in range(len(ends) + 1):
        is_finished = number < len(ends)
        for place in range(start, ends[number] - gap if is_finished else len(ids)):
            term = ids[place]
            if term >= 0:
                terms[distinct] = term
                distinct += counts[np.uint32(term)] == 0
                counts[np.uint32(term)] += 1
        if is_finished:
            for seen in terms[:distinct]:
                rows.indices[size], rows.data[size] = seen, counts[np.uint32(seen)]
                counts[np.uint32(seen)] = 0
                size += 1
            rows.indptr[number + 1], distinct, start = size, 0, ends[number]
    carried[0] = distinct
    return size
