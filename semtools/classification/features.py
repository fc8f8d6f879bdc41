"""The feature sets, and fitting their encoders on training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.classification.dataset import COUNTS, TABLE, WORDS, Dataset, Schema
from semtools.classification.encoders import Encoder, Form, encoded
from semtools.classification.term_weights import class_divergences, term_statistics
from semtools.errors import SemError
from semtools.geometry import standardising
from semtools.runtime.memory import require_memory
from semtools.runtime.threads import parallel_map
from semtools.similarity.weights import inverse_document_frequency
from semtools.sparse.csr import Csr
from semtools.sparse.products import times

# Terms in all for a classifier that needs a dense table.
DENSE_TERMS = 5000
_FREQUENT_WORDS = 500
# An n-gram that only one document holds fades out between these numbers of documents.
_FADING_DOCUMENTS = 100, 400
# A word that one document holds is worth keeping, and words are few.
_WORD_SOURCES = (WORDS, "prefixes")
# The terms over which the gain for coming early falls by e: about a title and a first sentence.
_LEADS = {WORDS: 40, "prefixes": 40, "pairs": 40, "chars4": 240}
_PROFILE_TERMS = 3000
# A term of a profile is in works that make up more than this share of the classes' texts.
_CULLING = 0.6


class NoFeaturesError(SemError):
    pass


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
        document_frequency, totals = term_statistics(self.dataset, self.source, self.rows)
        keeps_singletons = self.singleton_weight or document_frequency.max(initial=0) == 1
        is_kept = document_frequency > (0 if keeps_singletons else 1)
        if self.limits.min_count:
            is_kept = totals >= self.limits.min_count
        terms = np.flatnonzero(is_kept)
        terms = terms[np.argsort(-totals[terms], kind="stable")][: self.limits.max_words or most]
        return terms, document_frequency[terms]

    @property
    def singleton_weight(self) -> float:
        """For terms that only one training document holds."""
        if self.source in _WORD_SOURCES or self.limits.min_count:
            return 1.0
        return float(np.interp(len(self.rows), _FADING_DOCUMENTS, [1, 0]))


# An encoder, and its block for the training rows if fitting has made that already.
_Fitted = tuple[Encoder, Csr | None]


def _weighted(form: Form, idf_power: int, fitting: _Fitting) -> _Fitted:
    terms, document_frequency = fitting.terms(fitting.most_terms)
    weights = inverse_document_frequency(document_frequency, len(fitting.rows)) ** idf_power
    weights[document_frequency == 1] *= fitting.singleton_weight or 1
    return Encoder(fitting.source, form, fitting.gain, terms, weights.astype(np.float32)), None


def _class_weighted(fitting: _Fitting) -> _Fitted:
    """Tf-idf, with each term scaled by how unevenly the classes use it."""
    encoder, _ = _weighted("half-log", 1, fitting)
    counts = Csr.of(fitting.dataset.values[fitting.source])
    divergences = class_divergences(counts, fitting.rows, fitting.classes, encoder.kept_terms)
    weights = (encoder.weights * np.sqrt(divergences)).astype(np.float32)
    return replace(encoder, weights=weights, lead=_LEADS.get(fitting.source, 0)), None


def _profile(fitting: _Fitting) -> _Fitted:
    """The z-scores of the roots of common terms' counts. Each class weighs the same in them."""
    most = fitting.limits.max_words or min(_PROFILE_TERMS, fitting.most_terms or _PROFILE_TERMS)
    terms = replace(fitting, limits=Limits(fitting.limits.min_count)).terms(most * 3 // 2)[0]
    _require_table(len(fitting.rows), len(terms))
    assert fitting.dataset.lengths is not None
    sample = max(float(np.median(fitting.dataset.lengths[fitting.rows])), 1)
    encoder = Encoder(fitting.source, "profile", fitting.gain, terms, sample=sample)
    shares = encoder.dense(fitting.dataset, fitting.rows)
    weights = (1 / np.bincount(fitting.classes)[fitting.classes]).astype(np.float32)
    weights /= weights.sum()
    # Culling removes the names of a book's characters.
    groups = [fitting.dataset.documents.groups[row] or str(row) for row in fitting.rows]
    works = np.unique(groups, return_inverse=True)[1]
    order, starts = works.argsort(kind="stable"), running_sum(np.bincount(works))[:-1]
    spread = np.bincount(works, weights) @ np.logical_or.reduceat(shares[order] > 0, starts)
    kept = np.flatnonzero(spread > _CULLING)[:most]
    shares = shares[:, kept]
    mean = np.einsum("r,rt->t", weights, shares)
    deviation = np.sqrt(np.einsum("r,rt->t", weights, np.square(shares - mean)))
    scale = np.divide(1, deviation, out=np.zeros_like(mean), where=deviation > 1e-5 * mean)
    encoder = replace(encoder, terms=terms[kept], mean=mean, scale=scale)
    return encoder, encoder.standardised(shares)


def _require_table(height: int, width: int) -> None:
    purpose = f"a table of the {width:,} commonest words"
    require_memory(32 * height * width, purpose, "lower --max-words")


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


def _pareto_values(fitting: _Fitting) -> _Fitted:
    """Columns are divided by the root of their deviation, so rare steps' noise stays small."""
    values = Encoder(fitting.source, "value").dense(fitting.dataset, fitting.rows)
    mean, scale = standardising(values)
    encoder = Encoder(fitting.source, "unit-value", fitting.gain, mean=mean, scale=np.sqrt(scale))
    return encoder, encoder.standardised(values)


def _frequent(fitting: _Fitting) -> _Fitted:
    terms = fitting.terms(_FREQUENT_WORDS)[0]
    _require_table(len(fitting.rows), len(terms))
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
    # The length of its part of a row, against the other blocks'.
    share: float = 1


def _logs(source: str, idf_power: int) -> Block:
    return Block(source, partial(_weighted, "log", idf_power))


def class_weighted_block(source: str, share: float) -> Block:
    return Block(source, _class_weighted, share)


def profile_block(source: str) -> Block:
    return Block(source, _profile)


FEATURE_SETS = {
    "tf": [Block("words", partial(_weighted, "count", 0))],
    "tfidf": [_logs("words", idf_power=1)],
    "chars": [_logs("chars3", idf_power=0), _logs("chars4", idf_power=0)],
    "shapes": [_logs("shapes5", idf_power=1)],
    "frames": [_logs("frames4", idf_power=0)],
    "prefixes": [_logs("prefixes", idf_power=1)],
    "pairs": [_logs("pairs", idf_power=0)],
    "frequent": [Block("words", _frequent)],
    "classes": [Block("words", _class_space)],
    "space": [Block("space", _values)],
    "traj": [Block("traj", _values)],
    "traj-extended": [Block("traj-extended", _values)],
    "traj-order": [Block("traj-order", _pareto_values)],
}
# Rare words tell most of a topic, and the LSI of unlabelled documents finds topics best so.
UNLABELLED_BLOCK = _logs("prefixes", idf_power=2)


def table_block(schema: Schema) -> Block:
    if COUNTS in schema.columns:
        return _logs(COUNTS, idf_power=1)
    return Block(TABLE, _pareto_values if schema.settings.get("features") == "order" else _values)


def fit_features(
    blocks: Sequence[Block],
    dataset: Dataset,
    rows: Array,
    classes: Array,
    limits: Limits,
    is_sparse: bool = True,
) -> tuple[list[Encoder], Csr]:
    """The encoders, and the training rows as they encode them: at length 1, or 1 on average."""
    most = None if is_sparse else DENSE_TERMS // len(blocks)
    length = sum(block.share**2 for block in blocks) ** 0.5

    def fit(block: Block) -> _Fitted:
        gain = block.share / length
        return block.fit(_Fitting(dataset, rows, classes, block.source, limits, most, gain))

    fitted = list(parallel_map(fit, blocks))
    fitted = [(encoder, block) for encoder, block in fitted if encoder.width]
    if not fitted:
        raise NoFeaturesError(
            "the training documents give no features; lower --min-count or choose other --features"
        )
    encoders = [encoder for encoder, _ in fitted]
    return encoders, encoded(encoders, dataset, rows, [block for _, block in fitted])
