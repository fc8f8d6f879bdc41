"""The documents that best answer some queries, in one pass and constant memory.

A mean vector finds documents on the query's topic, but loses names and blurs long texts. So most of
the score is for the query's own words, weighed as BM25 would, but with nothing taken from the other
documents.
"""

from collections import deque
from collections.abc import Iterable

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.embedding.documents import CountedDocuments, Pooling
from semtools.similarity.neighbours import Ranked, top
from semtools.similarity.weights import by_cell, reciprocals
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import sparse_times

MATCH_SHARE = 0.8
# In a document of this many words, one occurrence earns half of a word's weight.
_USUAL_LENGTH = 100


def word_weights(columns: Array, known: int) -> Array:
    """Rarer words weigh more. Those past the `known` rows of the space are the rarest."""
    return np.log(np.where(columns < known, columns + 2, 2 * known + 2)) ** 2


class Ranking:
    """Scores documents for queries, both as counts of the space's words and then of others."""

    def __init__(self, queries: Csr, pooling: Pooling, match_share: float) -> None:
        self._pooling, self._match_share = pooling, match_share
        self._directions = unit_rows(pooling.vectors_of(queries))
        weights = queries.with_data(word_weights(queries.indices, len(pooling.weights)))
        shares = weights.data * by_cell(weights, reciprocals(weights.row_sums()))
        self._shares_by_word = transposed(weights.with_data(shares))

    def scores(self, documents: CountedDocuments) -> Array:
        """A row for each query; -inf where it has neither a cosine nor a word in common."""
        counts, vectors = documents.counts, unit_rows(self._pooling.vectors_of(documents.counts))
        halfway = by_cell(counts, np.sqrt(documents.lengths / _USUAL_LENGTH))
        earned = counts.with_data(counts.data / (counts.data + halfway))
        matches = self._match_share * sparse_times(earned, self._shares_by_word).T
        has_cosine = np.outer(self._directions.any(axis=1), vectors.any(axis=1))
        scores = matches + (1 - self._match_share) * (self._directions @ vectors.T)
        return np.where(has_cosine | (matches > 0), scores, -np.inf)

    def best(
        self, blocks: Iterable[CountedDocuments], bodies: deque[bytes], k: int
    ) -> tuple[Ranked, list[str], list[bytes]]:
        """Each query's k best scores, and those documents' ids and bodies. Ties keep order."""
        leaders = np.empty((len(self._directions), 0), np.float32)
        held: list[tuple[str, bytes]] = []
        for block in blocks:
            leaders = np.hstack([leaders, self.scores(block)])
            held += [(name, bodies.popleft()) for name in block.documents.ids]
            kept = np.unique(_answers(leaders, k).columns)
            leaders, held = leaders[:, kept], [held[place] for place in kept.tolist()]
        best = _answers(leaders, k)
        return best, [held[at][0] for at in best.columns], [held[at][1] for at in best.columns]


def _answers(scores: Array, k: int) -> Ranked:
    best = top(scores, k)
    return Ranked(*(part[np.isfinite(best.scores)] for part in best))
