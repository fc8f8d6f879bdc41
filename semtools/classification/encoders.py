"""Turning a dataset into features, with numbers that were fitted beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import Dataset
from semtools.kernels import kernel
from semtools.runtime.threads import even_parts, parallel_map
from semtools.sparse.algebra import side_by_side
from semtools.sparse.csr import Csr, Rows
from semtools.sparse.products import times

_ROWS_A_PART = 256
# Keeps a wild value in new data from overflowing float32.
_FARTHEST = 1e12
_LOGS = np.log(np.maximum(np.arange(256), 1)).astype(np.float32) + 1


@dataclass(frozen=True)
class Encoder:
    """One block of features. Each step is taken if its array is there, in the fields' order."""

    source: str
    # log, count: rows of 1 + ln c or of c, times the weights, scaled to length `gain`.
    # share: c over the document's words. value: a dense source as it is.
    form: Literal["log", "count", "share", "value"]
    gain: float = 1.0
    # The source's columns that are kept, and a weight for each.
    terms: Array | None = None
    weights: Array | None = None
    vectors: Array | None = None
    mean: Array | None = None
    scale: Array | None = None

    @property
    def width(self) -> int:
        return len(self.scale if self.scale is not None else self._terms)

    @property
    def _terms(self) -> Array:
        assert self.terms is not None
        return self.terms

    @cached_property
    def _column_of(self) -> Array:
        """The last place stands for every later term."""
        columns = np.full(int(self._terms.max(initial=0)) + 2, -1, np.int32)
        columns[self._terms] = np.arange(len(self._terms))
        return columns

    def __call__(self, dataset: Dataset, rows: Array) -> Csr:
        if self.scale is None:
            return self.weighed(dataset, rows)
        return self.standardised(self.dense(dataset, rows))

    def standardised(self, values: Array) -> Csr:
        scores = np.clip((values - self.mean) * self.scale, -_FARTHEST, _FARTHEST)
        return Csr.full(scores.astype(np.float32))

    def dense(self, dataset: Dataset, rows: Array) -> Array:
        values = dataset.values[self.source]
        if not isinstance(values, Csr):
            return values[rows]
        shares = self.weighed(dataset, rows)
        return shares.dense() if self.vectors is None else times(shares, self.vectors)

    def weighed(self, dataset: Dataset, rows: Array) -> Csr:
        counts = Csr.of(dataset.values[self.source])
        room = int((counts.indptr[rows + 1] - counts.indptr[rows]).sum())
        cells = np.empty(room, np.int32), np.empty(room, np.float32)
        out = Rows(np.zeros(len(rows) + 1, np.int64), *cells)
        weights = np.ones(len(self._terms)) if self.weights is None else self.weights
        divisors = np.empty(0)
        if self.form == "share":
            assert dataset.lengths is not None
            divisors = np.maximum(dataset.lengths[rows], 1.0)
        logs = _LOGS[: len(_LOGS) * (self.form == "log")]
        lookup = self._column_of, weights.astype(np.float32, copy=False), logs
        size = _weigh(Rows.of(counts), rows, *lookup, divisors, float(self.gain), out)
        return Csr(out.indptr, out.indices[:size], out.data[:size], (len(rows), len(self._terms)))


@kernel
def _weigh(
    counts: Rows,
    rows: Array,
    column_of: Array,
    weights: Array,
    logs: Array,
    divisors: Array,
    gain: float,
    out: Rows,
) -> int:
    size = 0
    for number, row in enumerate(rows):
        square = 0.0
        for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
            column = column_of[np.uint32(min(counts.indices[cell], len(column_of) - 1))]
            if column >= 0:
                value = counts.data[cell]
                if value < len(logs) and value == np.uint32(value):
                    value = logs[np.uint32(value)]
                elif len(logs) and value > 1:
                    value = np.float32(1) + np.log(value)
                value *= weights[np.uint32(column)]
                out.indices[np.uint64(size)], out.data[np.uint64(size)] = column, value
                square += np.float64(value) * value
                size += 1
        factor = 1 / divisors[number] if len(divisors) else gain / np.sqrt(max(square, 1e-30))
        for cell in range(np.uint64(out.indptr[number]), np.uint64(size)):
            out.data[cell] *= np.float32(factor)
        out.indptr[number + 1] = size
    return size


def encoded(
    encoders: Sequence[Encoder],
    dataset: Dataset,
    rows: Array,
    ready: Sequence[Csr | None] | None = None,
) -> Csr:
    """The blocks side by side. `ready` may give an encoder's block for these rows."""

    def part(span: tuple[int, int]) -> Csr:
        pairs = zip(encoders, ready or [None] * len(encoders), strict=True)
        chosen = rows[slice(*span)]
        return side_by_side([b.between(*span) if b else e(dataset, chosen) for e, b in pairs])

    if len(rows) <= _ROWS_A_PART:
        return part((0, len(rows)))
    # Enough for any outcome; only the pages that are written to are ever really allocated.
    room = sum(
        Csr.of(dataset.values[e.source]).cells if e.scale is None else len(rows) * e.width
        for e in encoders
    )
    indptr = np.zeros(len(rows) + 1, np.int64)
    indices, data = np.empty(room, np.int32), np.empty(room, np.float32)
    spans = even_parts(len(rows), _ROWS_A_PART)
    for (start, stop), block in zip(spans, parallel_map(part, spans), strict=True):
        indptr[start : stop + 1] = indptr[start] + block.indptr
        cells = slice(indptr[start], indptr[stop])
        indices[cells], data[cells] = block.indices, block.data
    width = sum(encoder.width for encoder in encoders)
    return Csr(indptr, indices[: indptr[-1]], data[: indptr[-1]], (len(rows), width))
