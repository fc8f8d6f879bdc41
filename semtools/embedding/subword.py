"""PPMI vectors, each helped by the words that begin or end as it does."""

from dataclasses import replace

import numpy as np

from semtools.arrays import Array, running_sum, unit_rows
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.ppmi import factorised
from semtools.kernels import LANES
from semtools.runtime.threads import even_parts, in_parts
from semtools.similarity.weights import Ppmi, by_cell, reciprocals
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr
from semtools.sparse.products import times
from semtools.table import Table
from semtools.text.lexicon import Lexicon, Spans, padded

_PREFIX_LETTERS = range(3, 9)
_SUFFIX_LETTERS = range(1, 5)
_LEAST_WORDS_AN_AFFIX = 3
_RIDGE = 1.5
_STEPS = 6
# Spelling is learnt mostly from common words. One whose counts sum to this has half a say.
_HALF_TRUSTED = 170
_SPELLING_WEIGHT = 1.5


def subword(table: Table, options: EmbedOptions) -> Embedding:
    # Axes with negative eigenvalues part words that occur together, however related they are.
    ppmi = Ppmi(table, soft=True)
    plain = factorised(table, ppmi, options, np.positive)
    vectors = plain.vectors.astype(np.float32, copy=False)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors *= reciprocals(lengths)
    affixes = _affixes(table.rows)
    trust = (ppmi.row_sums / (ppmi.row_sums + _HALF_TRUSTED)).astype(np.float32)
    trusted = transposed(affixes.with_data(by_cell(affixes, trust)))

    def add_spelling(start: int, stop: int) -> None:
        panel = vectors[:, start:stop]
        panel += _SPELLING_WEIGHT * _ridge_fit(affixes, trusted, panel)

    in_parts(add_spelling, even_parts(vectors.shape[1], LANES))
    return replace(plain, vectors=unit_rows(vectors) * lengths)


def _affixes(words: list[str]) -> Csr:
    """Words by affixes, with a 1 where a word has one that several words have."""
    # At four bytes a letter, any affix is a span found by arithmetic.
    text = padded("".join(words).encode("utf-32-le", "replace"))
    edges = 4 * running_sum(np.fromiter(map(len, words), np.int64, len(words)))
    starts, stops = edges[:-1], edges[1:]
    spans = [(starts, starts + 4 * letters) for letters in _PREFIX_LETTERS]
    spans += [(stops - 4 * letters, stops) for letters in _SUFFIX_LETTERS]
    columns, width = np.full((len(words), len(spans)), -1, np.int32), 0
    for place, (firsts, lasts) in enumerate(spans):
        fits = np.flatnonzero((firsts >= starts) & (lasts <= stops))
        ids = Lexicon().intern(Spans(text, firsts[fits], lasts[fits]))
        is_shared = np.bincount(ids) >= _LEAST_WORDS_AN_AFFIX
        columns[fits, place] = np.where(is_shared, width + np.cumsum(is_shared) - 1, -1)[ids]
        width += int(is_shared.sum())
    indices, indptr = columns[columns >= 0], running_sum((columns >= 0).sum(axis=1))
    return Csr(indptr, indices, np.ones(len(indices), np.float32), (len(words), width))


def _ridge_fit(affixes: Csr, trusted: Csr, targets: Array) -> Array:
    """Each target as a sum of affix vectors, by preconditioned conjugate gradients.

    `trusted` is affixes by words, with each word's weight in the fit.
    """
    scales = 1 / (trusted.row_sums().astype(np.float32)[:, None] + _RIDGE)
    fitted, residual = np.zeros_like(targets), times(trusted, targets)
    direction, progress = np.zeros_like(residual), np.zeros(targets.shape[1], np.float32)
    for _ in range(_STEPS):
        steepest = residual * scales
        earlier, progress = progress, _column_products(residual, steepest)
        direction = steepest + direction * (progress * _inverse(earlier))
        change = times(affixes, direction)
        curved = times(trusted, change) + _RIDGE * direction
        step = progress * _inverse(_column_products(direction, curved))
        fitted += step * change
        residual -= step * curved
    return fitted


def _column_products(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def _inverse(values: Array) -> Array:
    """A column that is already solved has only rounding left to divide by."""
    return reciprocals(np.where(values > 1e-20, values, 0))
