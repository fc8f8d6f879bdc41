"""Turning a dataset into features, with numbers that were fitted beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.classification.dataset import Dataset
from semtools.kernels import kernel
from semtools.runtime.threads import even_parts, parallel_map
from semtools.sparse.algebra import side_by_side
from semtools.sparse.csr import Csr, Rows
from semtools.sparse.products import times

_CELLS_A_PART = 1 << 19
# Keeps a wild value in new data from overflowing float32.
_FARTHEST = 1e12
_LOGS = np.log(np.maximum(np.arange(256), 1)).astype(np.float32)
# By form: the factor of ln c in the value of a count c.
_LOG_FACTORS = {"log": 1.0, "half-log": 0.5}
# What the first term of a document gains, as a share of its value.
_LEAD_GAIN = 0.5

Form: TypeAlias = Literal["log", "half-log", "count", "share", "profile", "value", "unit-value"]


@dataclass(frozen=True)
class Encoder:
    """One block of features. Each step is taken if its array is there, in the fields' order."""

    source: str
    # log, half-log, count: 1 + ln c, 1 + ln c / 2 or c, times the weights, at length `gain`.
    # share: c over the document's words. profile: see `_roots_in_sample`; then at length `gain`.
    # value: a dense source as it is. unit-value: the same, brought to length `gain` at the end.
    form: Form
    gain: float = 1.0
    # The source's columns that are kept, and a weight for each.
    terms: Array | None = None
    weights: Array | None = None
    vectors: Array | None = None
    mean: Array | None = None
    scale: Array | None = None
    # If not 0, terms that come early count for more, and the gain falls by e over this many.
    lead: float = 0.0
    # For a profile: the usual length of a training row, in words.
    sample: float = 0.0

    @property
    def width(self) -> int:
        return len(self.scale if self.scale is not None else self.kept_terms)

    @property
    def kept_terms(self) -> Array:
        assert self.terms is not None
        return self.terms

    @cached_property
    def _column_of(self) -> Array:
        """The last place stands for every later term."""
        columns = np.full(int(self.kept_terms.max(initial=0)) + 2, -1, np.int32)
        columns[self.kept_terms] = np.arange(len(self.kept_terms))
        return columns

    def most_cells(self, dataset: Dataset, rows: Array) -> int:
        """At least as many as the block of these rows has."""
        if self.scale is not None:
            return len(rows) * self.width
        return _cells_in(Csr.of(dataset.values[self.source]), rows)

    def __call__(self, dataset: Dataset, rows: Array) -> Csr:
        if self.scale is None:
            return self.weighed(dataset, rows)
        return self.standardised(self.dense(dataset, rows))

    def standardised(self, values: Array) -> Csr:
        scores = np.clip((values - self.mean) * self.scale, -_FARTHEST, _FARTHEST)
        if self.form in ("profile", "unit-value"):
            scores = self.gain * unit_rows(scores)
        return Csr.full(scores.astype(np.float32))

    def dense(self, dataset: Dataset, rows: Array) -> Array:
        values = dataset.values[self.source]
        if not isinstance(values, Csr):
            return values[rows]
        shares = self.weighed(dataset, rows)
        if self.form == "profile":
            assert dataset.lengths is not None
            shares = _roots_in_sample(shares, dataset.lengths[rows], self.sample)
        return shares.dense() if self.vectors is None else times(shares, self.vectors)

    def weighed(self, dataset: Dataset, rows: Array) -> Csr:
        counts = Csr.of(dataset.values[self.source])
        room = _cells_in(counts, rows)
        cells = np.empty(room, np.int32), np.empty(room, np.float32)
        out = Rows(np.zeros(len(rows) + 1, np.int64), *cells)
        weights = np.ones(len(self.kept_terms)) if self.weights is None else self.weights
        divisors = np.empty(0)
        if self.form in ("share", "profile"):
            assert dataset.lengths is not None
            divisors = np.maximum(dataset.lengths[rows], 1.0)
        weighting = _Weighting(
            self._column_of,
            weights.astype(np.float32, copy=False),
            _LOGS,
            _LOG_FACTORS.get(self.form, 0.0),
            _LEAD_GAIN if self.lead else 0.0,
            float(np.exp(-1 / self.lead)) if self.lead else 0.0,
            float(self.gain),
        )
        size = _weigh(Rows.of(counts), rows, weighting, divisors, out)
        return Csr(
            out.indptr, out.indices[:size], out.data[:size], (len(rows), len(self.kept_terms))
        )


def _cells_in(counts: Csr, rows: Array) -> int:
    return int((counts.indptr[rows + 1] - counts.indptr[rows]).sum())


def _roots_in_sample(shares: Csr, lengths: Array, sample: float) -> Csr:
    """About the mean root of each term's count in `sample` words drawn from the document.

    Roots keep a burst of one word from swaying a verdict. The root of the mean count would be
    higher in a whole book than in its samples, most of all for rare terms.
    """
    means = shares.data * np.float32(sample)
    undrawn = (1 - sample / np.maximum(lengths, 1)).astype(np.float32)[shares.row_of_cells()]
    # The mean root of a Poisson count m nears m for rare terms, and m / √(m + 1/4) for common ones.
    return shares.with_data(means / np.sqrt(means + undrawn * (1 + means / 4) / (1 + means)))


class _Weighting(NamedTuple):
    column_of: Array
    weights: Array
    logs: Array
    # 0 leaves counts as they are.
    log_factor: float
    lead_gain: float
    lead_decay: float
    gain: float


@kernel
def _weigh(counts: Rows, rows: Array, weighting: _Weighting, divisors: Array, out: Rows) -> int:
    column_of, weights, logs, log_factor, lead_gain, lead_decay, gain = weighting
    size = 0
    for number, row in enumerate(rows):
        square, lead = 0.0, lead_gain
        for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
            column = column_of[np.uint32(min(counts.indices[cell], len(column_of) - 1))]
            if column >= 0:
                value = counts.data[cell]
                if log_factor and value < len(logs) and value == np.uint32(value):
                    value = np.float32(1 + log_factor * logs[np.uint32(value)])
                elif log_factor and value > 1:
                    value = np.float32(1 + log_factor * np.log(value))
                value *= weights[np.uint32(column)] * np.float32(1 + lead)
                # Denormal numbers are slow.
                lead = lead * lead_decay if lead > 1e-9 else 0.0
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

    room = sum(encoder.most_cells(dataset, rows) for encoder in encoders)
    if room <= _CELLS_A_PART:
        return part((0, len(rows)))
    indptr = np.zeros(len(rows) + 1, np.int64)
    indices, data = np.empty(room, np.int32), np.empty(room, np.float32)
    spans = even_parts(len(rows), len(rows) * _CELLS_A_PART // room + 1)
    for (start, stop), block in zip(spans, parallel_map(part, spans), strict=True):
        indptr[start : stop + 1] = indptr[start] + block.indptr
        cells = slice(indptr[start], indptr[stop])
        indices[cells], data[cells] = block.indices, block.data
    width = sum(encoder.width for encoder in encoders)
    return Csr(indptr, indices[: indptr[-1]], data[: indptr[-1]], (len(rows), width))
