"""Documents as points in a space. Weights come from the space, never from other documents."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.runtime.threads import background, even_parts
from semtools.settings import text_settings
from semtools.similarity.weights import reciprocals
from semtools.sparse.products import times
from semtools.sparse.tally import DocumentCounter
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
    if space.is_partial:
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


def document_vectors(
    text: Text, keys: list[str], space: Table, pool: str | None = None
) -> Iterator[Table]:
    """Blocks of float32 rows. A document with no known word gets zeros."""
    pool = pool or default_pool(space)
    vectors, weights = np.ascontiguousarray(space.dense(np.float32)), pooling_weights(space, pool)
    is_folding = pool == FOLD_IN
    if is_folding:
        # Words are stored as U times a power of S, and documents fold in through U itself.
        lengths = np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
        vectors = vectors / np.where(lengths, lengths, 1).astype(np.float32)
    count = DocumentCounter(np.float64)
    settings = {**text_settings(text.settings), "pool": pool}
    origin: dict[str, Any] = {"feature_kind": "pooled", "space_digest": space.digest()}
    for rows, ends, finished, _ in background(known_words(text, keys)):
        counts = count(rows, ends, len(vectors))
        weighted = counts.with_data(counts.data * weights[counts.indices])
        masses = weighted.row_lengths() if is_folding else weighted.row_sums()
        for start, stop in even_parts(len(ends), _DOCUMENTS_A_BLOCK):
            sums, block = times(weighted.between(start, stop), vectors), finished[start:stop]
            pooled = (sums * reciprocals(masses[start:stop, None])).astype(np.float32)
            labels, groups = (
                names if any(names) else None for names in (block.labels, block.groups)
            )
            yield Table(
                "features", pooled, block.ids, space.columns, settings, labels, groups, **origin
            )
