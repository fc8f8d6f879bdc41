"""PPMI vectors, each helped by the words that begin or end as it does."""

from dataclasses import replace

import numpy as np

from semtools.arrays import Array, running_sum, unit_rows
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.ppmi import factorised
from semtools.geometry import squared_lengths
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
# The last axes nearly tie. Telling them apart is dear among so many words, and gains them nothing.
_MANY_WORDS, _ROUGH_TOLERANCE = 50_000, 0.15
_RIDGE = 2
_STEPS = 4
# Spelling is learnt mostly from common words. One whose counts sum to this has half a say.
_HALF_TRUSTED = 170
# Of beginnings and of endings. An English ending tells the part of speech. A Turkish one mostly
# tells case or person, which words of any meaning share, and a stem's is mostly rhyme.
_WEIGHTS, _LESSER_WEIGHTS = (2.2, 1.9), (1.5, 0.7)


def subword(table: Table, options: EmbedOptions) -> Embedding:
    # Axes with negative eigenvalues part words that occur together, however related they are.
    ppmi = Ppmi(table, soft=True)
    if len(table.rows) >= _MANY_WORDS:
        options = replace(options, tolerance=_ROUGH_TOLERANCE)
    plain = factorised(table, ppmi, options, np.positive)
    vectors = plain.vectors.astype(np.float32, copy=False)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors *= reciprocals(lengths)
    affixes, prefixes = _affixes(table.rows)
    is_prefix = np.arange(affixes.shape[1])[:, None] < prefixes
    says_less = table.settings.get("lang") == "tr" or table.settings.get("stem", "none") != "none"
    by_side = _LESSER_WEIGHTS if says_less else _WEIGHTS
    weights = np.where(is_prefix, *by_side).astype(np.float32)
    trust = (ppmi.row_sums / (ppmi.row_sums + _HALF_TRUSTED)).astype(np.float32)
    trusted = transposed(affixes.with_data(by_cell(affixes, trust)))
    says = np.sqrt(
        _agreement(trusted, vectors - np.einsum("i,ij->j", trust / trust.sum(), vectors))
    )
    affixes = affixes.with_data(says[affixes.indices])
    trusted = trusted.with_data(trusted.data * by_cell(trusted, says))

    def add_spelling(start: int, stop: int) -> None:
        panel = vectors[:, start:stop]
        panel += times(affixes, weights * _ridge_fit(affixes, trusted, panel))

    in_parts(add_spelling, even_parts(vectors.shape[1], LANES))
    return replace(plain, vectors=unit_rows(vectors) * lengths)


def _affixes(words: list[str]) -> tuple[Csr, int]:
    """Words by affixes, with a 1 where a word has one that several words have.

    Prefixes come first, and their number is returned too.
    """
    # At four bytes a letter, any affix is a span found by arithmetic.
    text = padded("".join(words).encode("utf-32-le", "replace"))
    edges = 4 * running_sum(np.fromiter(map(len, words), np.int64, len(words)))
    starts, stops = edges[:-1], edges[1:]
    spans = [(starts, starts + 4 * letters) for letters in _PREFIX_LETTERS]
    spans += [(stops - 4 * letters, stops) for letters in _SUFFIX_LETTERS]
    columns, widths = np.full((len(words), len(spans)), -1, np.int32), [0]
    for place, (firsts, lasts) in enumerate(spans):
        fits = np.flatnonzero((firsts >= starts) & (lasts <= stops))
        ids = Lexicon().intern(Spans(text, firsts[fits], lasts[fits]))
        is_shared = np.bincount(ids) >= _LEAST_WORDS_AN_AFFIX
        columns[fits, place] = np.where(is_shared, widths[-1] + np.cumsum(is_shared) - 1, -1)[ids]
        widths.append(widths[-1] + int(is_shared.sum()))
    indices, indptr = columns[columns >= 0], running_sum((columns >= 0).sum(axis=1))
    ones, shape = np.ones(len(indices), np.float32), (len(words), widths[-1])
    return Csr(indptr, indices, ones, shape), widths[len(_PREFIX_LETTERS)]


def _agreement(trusted: Csr, centred: Array) -> Array:
    """For each affix, from 0 to 1: how much longer its words' sum is than chance would make it.

    `hitherto` and `puerto` end alike and agree in nothing, so neither should borrow from the other.
    """
    by_chance = trusted.with_data(trusted.data**2 * squared_lengths(centred)[trusted.indices])
    found = squared_lengths(times(trusted, centred))
    return (np.maximum(found - by_chance.row_sums(), 0) * _inverse(found)).astype(np.float32)


def _ridge_fit(affixes: Csr, trusted: Csr, targets: Array) -> Array:
    """Affix vectors whose sums come near the targets, by preconditioned conjugate gradients.

    `trusted` is affixes by words, with each word's weight in the fit.
    """
    scales = 1 / (trusted.row_sums().astype(np.float32)[:, None] + _RIDGE)
    residual = times(trusted, targets)
    fitted = np.zeros_like(residual)
    direction, progress = np.zeros_like(residual), np.zeros(targets.shape[1], np.float32)
    for _ in range(_STEPS):
        steepest = residual * scales
        earlier, progress = progress, _column_products(residual, steepest)
        direction = steepest + direction * (progress * _inverse(earlier))
        curved = times(trusted, times(affixes, direction)) + _RIDGE * direction
        step = progress * _inverse(_column_products(direction, curved))
        fitted += step * direction
        residual -= step * curved
    return fitted


def _column_products(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def _inverse(values: Array) -> Array:
    """A column that is already solved has only rounding left to divide by."""
    return reciprocals(np.where(values > 1e-20, values, 0))
