"""The feature sets, and fitting their encoders on training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import COUNTS, TABLE, Dataset
from semtools.classification.encoders import Encoder, encoded
from semtools.errors import SemError
from semtools.geometry import standardising
from semtools.kernels import kernel
from semtools.runtime.memory import require_memory
from semtools.similarity.weights import inverse_document_frequency
from semtools.sparse.csr import Csr, Rows
from semtools.sparse.products import times

# Terms in all for a classifier that needs a dense table.
DENSE_TERMS = 5000
_FREQUENT_WORDS = 500
# From this many training documents on, a term that only one of them holds is dropped.
_PRUNING_DOCUMENTS = 100


@dataclass(frozen=True)
class Limits:
    min_count: int | None = None
    max_words: int | None = None


@dataclass(frozen=True)
class _Fitting:
    dataset: Dataset
    rows: Array
    classes: Array
    source: str
    limits: Limits
    most_terms: int | None
    # The length that a row of this block should have.
    gain: float

    def terms(self, most: int | None) -> tuple[Array, Array]:
        """The terms worth keeping, the most frequent first, and the documents that hold each."""
        counts = Csr.of(self.dataset.values[self.source])
        tallies = np.zeros((counts.shape[1], 2))
        _tally(Rows.of(counts), self.rows, tallies)
        document_frequency, totals = tallies[:, 0], tallies[:, 1]
        is_kept = document_frequency > (
            len(self.rows) >= _PRUNING_DOCUMENTS and document_frequency.max(initial=0) > 1
        )
        if self.limits.min_count:
            is_kept = totals >= self.limits.min_count
        terms = np.flatnonzero(is_kept)
        terms = terms[np.argsort(-totals[terms], kind="stable")][: self.limits.max_words or most]
        return terms, document_frequency[terms]


@kernel
def _tally(counts: Rows, rows: Array, tallies: Array) -> None:
    for row in rows:
        for cell in range(np.uint64(counts.indptr[row]), np.uint64(counts.indptr[row + 1])):
            tallies[np.uint32(counts.indices[cell]), 0] += 1
            tallies[np.uint32(counts.indices[cell]), 1] += counts.data[cell]


# An encoder, and its block for the training rows if fitting has made that already.
_Fitted = tuple[Encoder, Csr | None]


def _weighted(form: Literal["log", "count"], has_idf: bool, fitting: _Fitting) -> _Fitted:
    terms, document_frequency = fitting.terms(fitting.most_terms)
    idf = inverse_document_frequency(document_frequency, len(fitting.rows))
    weights = (idf if has_idf else np.ones_like(idf)).astype(np.float32)
    return Encoder(fitting.source, form, fitting.gain, terms, weights), None


def _standardised(encoder: Encoder, values: Array, gain: float) -> _Fitted:
    if not len(values.T):
        return replace(encoder, vectors=None), None
    mean, scale = standardising(values)
    scale *= gain / np.sqrt(np.count_nonzero(scale) or 1)
    encoder = replace(encoder, mean=mean, scale=scale)
    return encoder, encoder.standardised(values)


def _values(fitting: _Fitting) -> _Fitted:
    encoder = Encoder(fitting.source, "value")
    return _standardised(encoder, encoder.dense(fitting.dataset, fitting.rows), fitting.gain)


def _frequent(fitting: _Fitting) -> _Fitted:
    terms = fitting.terms(_FREQUENT_WORDS)[0]
    size = 32 * len(fitting.rows) * len(terms)
    require_memory(size, f"a table of the {len(terms):,} commonest words", "lower --max-words")
    encoder = Encoder(fitting.source, "share", terms=terms)
    return _standardised(encoder, encoder.dense(fitting.dataset, fitting.rows), fitting.gain)


def _class_space(fitting: _Fitting) -> _Fitted:
    """A word's vector is its share in each class, and a document's the mean of its words'."""
    encoder = Encoder(fitting.source, "share", terms=fitting.terms(None)[0])
    shares, classes = encoder.weighed(fitting.dataset, fitting.rows), fitting.classes
    sizes, width = np.bincount(classes), shares.shape[1]
    cells = shares.indices.astype(np.int64) * len(sizes) + classes[shares.row_of_cells()]
    # Each class weighs the same in all, however many documents it has.
    votes = sizes.mean() / sizes
    document_frequency = (
        np.bincount(cells, minlength=width * len(sizes)).reshape(width, len(sizes)) * votes
    )
    totals = document_frequency.sum(axis=1) + 1
    # A training document is placed as if it had not voted, or it would look unlike any new one.
    own = votes[classes]
    others = shares.with_data(
        (shares.data / (totals[shares.indices] - own[shares.row_of_cells()])).astype(np.float32)
    )
    values = times(others, document_frequency)
    values[np.arange(len(classes)), classes] -= own * others.row_sums()
    vectors = (document_frequency / totals[:, None]).astype(np.float32)
    return _standardised(replace(encoder, vectors=vectors), values, fitting.gain)


class Block(NamedTuple):
    source: str
    fit: Callable[[_Fitting], _Fitted]


def _logs(source: str, has_idf: bool) -> Block:
    return Block(source, partial(_weighted, "log", has_idf))


FEATURE_SETS = {
    "tf": [Block("words", partial(_weighted, "count", False))],
    "tfidf": [_logs("words", has_idf=True)],
    "chars": [_logs("chars3", has_idf=False), _logs("chars4", has_idf=False)],
    "shapes": [_logs("shapes5", has_idf=True)],
    "prefixes": [_logs("prefixes", has_idf=True)],
    "pairs": [_logs("pairs", has_idf=False)],
    "frequent": [Block("words", _frequent)],
    "classes": [Block("words", _class_space)],
    "space": [Block("space", _values)],
    "traj": [Block("traj", _values)],
    "traj-extended": [Block("traj-extended", _values)],
}
TABLE_BLOCKS = {TABLE: Block(TABLE, _values), COUNTS: _logs(COUNTS, has_idf=True)}
FOR_RAW_TEXT = ("chars", "shapes", "prefixes", "pairs")
FOR_TOKENS = ("tfidf", "prefixes", "pairs")


def fit_features(
    blocks: Sequence[Block],
    dataset: Dataset,
    rows: Array,
    classes: Array,
    limits: Limits,
    is_sparse: bool,
) -> tuple[list[Encoder], Csr]:
    """The encoders, and the training rows as they encode them. Every block weighs the same."""
    most, gain = None if is_sparse else DENSE_TERMS // len(blocks), len(blocks) ** -0.5
    fitted = [
        fit(_Fitting(dataset, rows, classes, source, limits, most, gain)) for source, fit in blocks
    ]
    fitted = [(encoder, block) for encoder, block in fitted if encoder.width]
    if not fitted:
        raise SemError(
            "the training documents give no features; lower --min-count or choose other --features"
        )
    encoders = [encoder for encoder, _ in fitted]
    return encoders, encoded(encoders, dataset, rows, [block for _, block in fitted])
