"""Documents as points in a space. Weights come from the space, never from other documents."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.kernels import inline, kernel
from semtools.runtime.threads import background, even_parts
from semtools.settings import text_settings
from semtools.table import Table
from semtools.text.tokenizer import Text
from semtools.text.translation import known_words

FOLD_IN = "fold-in"
_SIF_SMOOTHING = 1e-3
_DOCUMENTS_A_BLOCK = 1 << 12


def _shares_by_rank(count: int) -> Array:
    """Zipf's law: each word's share of all tokens, known from its place alone."""
    shares = 1 / np.arange(1, count + 1)
    return shares / shares.sum()


def _stored_idf(space: Table) -> Array:
    if "idf" not in space.row_statistics:
        raise SemError(f"--pool {FOLD_IN} needs a space made by LSI; choose another --pool")
    if "partial" in space.settings:
        raise SemError("documents cannot fold into part of an LSI space; use all of it, or --pool")
    return space.row_statistics["idf"]


POOLS: dict[str, Callable[[Table], Array]] = {
    "mean": lambda space: np.ones(len(space.rows)),
    "tfidf": lambda space: np.log1p(np.arange(1, len(space.rows) + 1)),
    "sif": lambda space: _SIF_SMOOTHING / (_SIF_SMOOTHING + _shares_by_rank(len(space.rows))),
    FOLD_IN: _stored_idf,
}


def default_pool(space: Table) -> str:
    return FOLD_IN if "idf" in space.row_statistics else "mean"


def pooling_weights(space: Table, pool: str) -> Array:
    """A weight for each row. A document's vector is the weighted mean of its tokens' vectors."""
    return POOLS[pool](space).astype(np.float64)


class _Open(NamedTuple):
    """The document being read, which may span batches."""

    total: Array
    counts: Array
    # The rows with a count, and how many there are.
    words: Array
    distinct: Array


def document_vectors(
    text: Text, keys: list[str], space: Table, pool: str | None = None
) -> Iterator[Table]:
    """Blocks of float32 rows. A document with no known word gets zeros."""
    pool = pool or default_pool(space)
    vectors, weights = np.ascontiguousarray(space.dense(np.float32)), pooling_weights(space, pool)
    height, width = vectors.shape
    is_folding = pool == FOLD_IN
    if is_folding:
        # Words are stored as U times a power of S, and documents fold in through U itself.
        lengths = np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
        vectors = vectors / np.where(lengths, lengths, 1).astype(np.float32)
    document = _Open(np.zeros(width), *(np.zeros(n, np.int64) for n in (height, height, 1)))
    settings = {**text_settings(text.settings), "pool": pool}
    for rows, ends, finished, _ in background(known_words(text, keys)):
        done = 0
        for start, stop in even_parts(len(ends), _DOCUMENTS_A_BLOCK):
            pooled, block = np.empty((stop - start, width), np.float32), finished[start:stop]
            cuts = ends[start:stop] - done
            _pool(rows[done:], cuts, vectors, weights, is_folding, document, pooled)
            done = int(ends[stop - 1])
            labels, groups = (
                names if any(names) else None for names in (block.labels, block.groups)
            )
            yield Table("features", pooled, block.ids, space.columns, settings, labels, groups)
        _count(rows[done:], document)


@kernel
def _count(rows: Array, document: _Open) -> None:
    _add_words(rows, document)


@inline
def _add_words(rows: Array, document: _Open) -> None:
    distinct = document.distinct[0]
    for row in rows:
        if not document.counts[row]:
            document.words[distinct] = row
            distinct += 1
        document.counts[row] += 1
    document.distinct[0] = distinct


@kernel
def _pool(
    rows: Array,
    ends: Array,
    vectors: Array,
    weights: Array,
    is_folding: int,
    document: _Open,
    pooled: Array,
) -> None:
    total = document.total
    for number in range(len(ends)):
        _add_words(rows[ends[number - 1] if number else 0 : ends[number]], document)
        mass = 0.0
        for row in document.words[: document.distinct[0]]:
            weight = document.counts[row] * weights[row]
            mass += weight * weight if is_folding else weight
            document.counts[row] = 0
            vector = vectors[row]
            for axis in range(len(total)):
                total[axis] += weight * vector[axis]
        document.distinct[0] = 0
        scale = 1 / (np.sqrt(mass) if is_folding else mass) if mass else 0.0
        for axis in range(len(total)):
            pooled[number, axis], total[axis] = total[axis] * scale, 0
