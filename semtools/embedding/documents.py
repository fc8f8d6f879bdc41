"""Documents as points in a space. Weights come from the space, never from other documents."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.corpus import Documents
from semtools.errors import SemError
from semtools.runtime.threads import background, even_parts
from semtools.settings import text_settings
from semtools.similarity.weights import reciprocals
from semtools.sparse.csr import Csr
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


class Pooling:
    """Turns documents' counts of a space's words into their vectors."""

    def __init__(self, space: Table, pool: str) -> None:
        self.weights, self._is_folding = pooling_weights(space, pool), pool == FOLD_IN
        self._vectors = vectors = np.ascontiguousarray(space.dense(np.float32))
        if self._is_folding:
            # Words are stored as U times a power of S, and documents fold in through U itself.
            lengths = np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
            self._vectors = vectors / np.where(lengths, lengths, 1).astype(np.float32)

    def vectors_of(self, counts: Csr) -> Array:
        """In float32. Columns past the space's words are passed over."""
        if counts.shape[1] > len(self.weights):
            counts = counts.keep(counts.indices < len(self.weights))
        weighted = counts.with_data(counts.data * self.weights[counts.indices])
        masses = weighted.row_lengths() if self._is_folding else weighted.row_sums()
        return (times(weighted, self._vectors) * reciprocals(masses[:, None])).astype(np.float32)


class CountedDocuments(NamedTuple):
    counts: Csr
    documents: Documents
    # In words, known or not.
    lengths: Array


def counted_documents(text: Text, keys: list[str], enough: int = 1) -> Iterator[CountedDocuments]:
    """Blocks of documents by these words. Those with fewer than `enough` are named in a note."""
    count = DocumentCounter(np.float64)
    for rows, ends, finished, lengths in background(known_words(text, keys, enough)):
        counts = count(rows, ends, len(keys))
        for start, stop in even_parts(len(ends), _DOCUMENTS_A_BLOCK):
            span = slice(start, stop)
            yield CountedDocuments(counts.between(start, stop), finished[span], lengths[span])


def document_vectors(
    text: Text, keys: list[str], space: Table, pool: str | None = None
) -> Iterator[Table]:
    """Blocks of float32 rows. A document with no known word gets zeros."""
    pool = pool or default_pool(space)
    pooling = Pooling(space, pool)
    settings = {**text_settings(text.settings), "pool": pool}
    origin: dict[str, Any] = {"feature_kind": "pooled", "space_digest": space.digest()}
    for counts, block, _ in counted_documents(text, keys):
        labels, groups = (names if any(names) else None for names in (block.labels, block.groups))
        pooled = pooling.vectors_of(counts)
        yield Table(
            "features", pooled, block.ids, space.columns, settings, labels, groups, **origin
        )
