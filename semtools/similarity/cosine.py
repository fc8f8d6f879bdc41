"""The cosine of two vectors, or of two rows of PPMI."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.geometry import squared_lengths
from semtools.similarity.base import Measure, MeasureOptions
from semtools.similarity.neighbours import Ranked, listed_by_tens, whole_tens
from semtools.similarity.rarity import Rarity, is_weighed, rarity_in_space
from semtools.similarity.thesaurus import thesaurus
from semtools.similarity.weights import Ppmi, by_cell, each_slice, reciprocals
from semtools.sparse.csr import Csr
from semtools.sparse.products import times
from semtools.table import Table

# A thesaurus that multiplies each pair once holds all its lists until the end. With fewer words,
# loading its kernel takes longer than the work that it saves.
_LEAST_THESAURUS_WORDS = 3000
_MOST_THESAURUS_ENTRIES = 1 << 24


class Cosine(Measure):
    """Of two vectors."""

    options = ("rare",)

    @classmethod
    def of(cls, table: Table, options: MeasureOptions) -> Measure:
        return (PpmiCosine if table.kind == "counts" else cls)(table, options)

    @cached_property
    def _scaled_vectors(self) -> tuple[Array, Array]:
        """The vectors, not copied if that can be helped, and what scales each to length 1."""
        vectors = self.table.dense(np.result_type(self.table.values.dtype, np.float32))
        with np.errstate(over="ignore"):
            squares = squared_lengths(vectors)
        if vectors[~((squares > 1e-30) & (squares < 1e30))].any():
            return unit_rows(vectors), np.ones_like(squares)
        return vectors, reciprocals(np.sqrt(squares))

    def _known_rarity(self) -> Rarity | None:
        return rarity_in_space(self.table)

    @cached_property
    def _rarity(self) -> Rarity | None:
        return None if self.parameters.rare else self._known_rarity()

    def _unit_vectors(self, rows: Array) -> Array:
        return unit_rows(self._scaled_vectors[0][rows])

    def _thesaurus_rows(self, rows: Array) -> Array | Csr:
        return self._unit_vectors(rows).astype(np.float32, copy=False)

    def rows(self, rows: Array) -> Array:
        vectors, scales = self._scaled_vectors
        scores = self._unit_vectors(rows) @ vectors.T
        scores *= scales
        return scores

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        return np.einsum("ij,ij->i", self._unit_vectors(firsts), self._unit_vectors(seconds))

    def best(self, scores: Array | Csr, k: int, words: Array, candidates: Array) -> Ranked:
        if self._rarity is None:
            return super().best(scores, k, words, candidates)
        assert not isinstance(scores, Csr)
        keys = scores * self._rarity.weights(words[:, None], candidates)
        rows, columns, _ = super().best(keys, whole_tens(k), words, candidates)
        return listed_by_tens(Ranked(rows, columns, scores[rows, columns]), k)

    def neighbours(self, rows: Array, k: int, among: Array | None) -> Iterator[Ranked]:
        is_everyone = np.array_equal(rows, self.candidates(among))
        if not (is_everyone and _LEAST_THESAURUS_WORDS <= len(rows) <= _MOST_THESAURUS_ENTRIES / k):
            yield from super().neighbours(rows, k, among)
            return
        rarity = self._rarity and self._rarity.take(rows)
        for found in thesaurus(self._thesaurus_rows(rows), whole_tens(k) if rarity else k, rarity):
            yield listed_by_tens(found._replace(columns=rows[found.columns]), k)


class PpmiCosine(Cosine):
    """Of two PPMI rows. Words that share no context are not each other's neighbours."""

    @cached_property
    def _ppmi(self) -> Ppmi:
        return Ppmi(self.table)

    @cached_property
    def _scaled_weights(self) -> tuple[Csr, Array]:
        """The PPMI matrix, and what scales each row to length 1."""
        weights = self._ppmi.in_place_of_counts(np.float32)
        lengths = np.concatenate(each_slice(weights, lambda part, _: part.row_lengths()))
        return weights, reciprocals(lengths).astype(np.float32)

    def _known_rarity(self) -> Rarity | None:
        return Rarity.of(self._ppmi.row_sums) if is_weighed(self.table) else None

    def _unit_weights(self, rows: Array) -> Csr:
        weights = self._ppmi.rows(rows)
        return weights.with_data(
            weights.data * by_cell(weights, reciprocals(weights.row_lengths()))
        )

    def _thesaurus_rows(self, rows: Array) -> Csr:
        weights = self._ppmi.in_place_of_counts(np.float32)

        def scale(part: Csr, _: Array) -> None:
            part.data[:] *= by_cell(part, reciprocals(part.row_lengths()).astype(np.float32))

        each_slice(weights, scale)
        return weights if len(rows) == weights.shape[0] else weights.take_rows(rows)

    def costs(self, rows: Array) -> Array:
        return np.full(len(rows), max(self.table.values.shape))

    def rows(self, rows: Array) -> Array:
        weights, scales = self._scaled_weights
        cosines = times(weights, self._unit_weights(rows).dense(np.float32).T)
        return np.multiply(cosines.T, scales, order="C")

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        return self.shared(firsts, seconds).row_sums()

    def best(self, scores: Array | Csr, k: int, words: Array, candidates: Array) -> Ranked:
        found = super().best(scores, k, words, candidates)
        return Ranked(*(part[found.scores > 0] for part in found))

    def shared(self, firsts: Array, seconds: Array) -> Csr:
        """What each context adds to each pair's cosine."""
        first, second = self._unit_weights(firsts), self._unit_weights(seconds)
        terms = first.data * second.at(first.row_of_cells(), first.indices)
        return first.with_data(terms).keep(terms > 0)
