"""Putting users' words to a measure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.similarity.base import Measure, Tuning
from semtools.similarity.cosine import Cosine, PpmiCosine
from semtools.similarity.inferred import infer_vectors
from semtools.similarity.neighbours import Ranked, analogies, top
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

Columns: TypeAlias = list[list[str] | Array]

_MOST_EXPLAINED = 20


class Queries:
    """Finds the words, and answers for those found. `check` then reports the others."""

    def __init__(
        self,
        table: Table,
        finder: RowFinder,
        measure: type[Measure],
        tuning: Tuning,
        words: list[str],
        among: Array | None,
        infer: bool,
    ) -> None:
        self._finder, self._known, self._marks_inferred = finder, len(table.rows), infer
        self._words, self.rows = words, finder.rows(words)
        self.among = among
        if (self.rows == NOT_FOUND).any() and (infer or not measure.needs_values):
            self.among = np.arange(self._known) if among is None else among
            table = self._with_missing(table, infer)
        self.measure = measure.of(table, tuning)

    def _with_missing(self, table: Table, infer: bool) -> Table:
        """Give the missing words rows below the others. They are never offered as neighbours."""
        places = np.flatnonzero(self.rows == NOT_FOUND)
        names = self._finder.rules.fold([self._words[place] for place in places])
        values = table.values
        if infer:
            vectors = infer_vectors(table, self._finder, names)
            kept = np.flatnonzero(vectors.any(axis=1))
            places, names = places[kept], [names[place] for place in kept]
            values = np.concatenate([table.dense(), vectors[kept]])
        self.rows[places] = self._known + np.arange(len(places))
        return replace(table, values=values, rows=table.rows + names)

    def check(self) -> None:
        missing = dict.fromkeys(w for w, row in zip(self._words, self.rows, strict=True) if row < 0)
        if missing:
            raise SemError(unknown_words(list(missing), self._finder))

    def header(self, *names: str) -> list[str]:
        return [*names, "score", *["inferred"] * self._marks_inferred]

    def neighbours(self, k: int, rows: Array | None = None) -> Iterator[Columns]:
        rows = self.rows[self.rows != NOT_FOUND] if rows is None else rows
        for best in self.measure.neighbours(rows, k, self.among) if len(rows) else ():
            yield self._columns(rows[best.rows], best.columns, best.scores)

    def expansion(self, k: int) -> Iterator[Columns]:
        """Each word, then those of its neighbours that are not already part of the answer."""
        rows = np.array(list(dict.fromkeys(self.rows[self.rows != NOT_FOUND].tolist())), np.int64)
        seen = set(rows.tolist())
        for row in rows[:, None]:
            yield self._columns(row, row, self.measure.pairs(row, row))
            [best] = self.measure.neighbours(row, k, self.among)
            new = [
                at
                for at, word in enumerate(best.columns)
                if word not in seen and best.scores[at] > 0
            ]
            seen.update(best.columns.tolist())
            yield self._columns(row[best.rows[new]], best.columns[new], best.scores[new])

    def listed_pairs(self) -> tuple[Array, Array]:
        pairs = self.rows.reshape(-1, 2)
        firsts, seconds = pairs[(pairs != NOT_FOUND).all(axis=1)].T
        return firsts, seconds

    def every_pair(self) -> tuple[Array, Array]:
        rows = self.rows[self.rows != NOT_FOUND]
        firsts, seconds = np.triu_indices(len(rows), 1)
        return rows[firsts], rows[seconds]

    def scores(self, firsts: Array, seconds: Array) -> Iterator[Columns]:
        for start in range(0, len(firsts), 4096):
            pair = firsts[start : start + 4096], seconds[start : start + 4096]
            yield self._columns(*pair, self.measure.pairs(*pair))

    def shared_contexts(self, firsts: Array, seconds: Array, k: int) -> Iterator[Columns]:
        if not isinstance(self.measure, PpmiCosine):
            raise UsageError("--explain needs counts and the cosine; give it sem-cooc's output")
        if len(firsts):
            best = top(self.measure.shared(firsts, seconds), k)
            *words, shares = self._columns(firsts[best.rows], seconds[best.rows], best.scores)
            yield [*words, [self.measure.table.columns[c] for c in best.columns], shares]

    def analogy(self, k: int) -> Iterator[Columns]:
        if not isinstance(self.measure, Cosine):
            raise UsageError("--analogy works with the cosine only; leave out --measure")
        if (self.rows == NOT_FOUND).any():
            return

        size = len(self.measure.table.rows)
        best = analogies(self.measure.rows, self.rows[None, :], k if self.among is None else size)
        if self.among is not None:
            best = Ranked(*(part[np.isin(best.columns, self.among)][:k] for part in best))
        a, b, c = self._names(self.rows)
        _, *rest = self._columns(self.rows.max(keepdims=True)[best.rows], best.columns, best.scores)
        yield [[f"{b}-{a}+{c}"] * len(best.rows), *rest]

    def _names(self, rows: Array) -> list[str]:
        return list(map(self.measure.table.rows.__getitem__, rows.tolist()))

    def _columns(self, firsts: Array, seconds: Array, scores: Array) -> Columns:
        columns: Columns = [self._names(firsts), self._names(seconds), rounded(scores)]
        if self._marks_inferred:
            columns.append(np.where(np.maximum(firsts, seconds) >= self._known, "yes", "no"))
        return columns


def rounded(scores: Array) -> Array:
    """Six decimals, after which single precision is noise. Tiny double scores stay as they are."""
    if scores.dtype.kind != "f":
        return scores
    is_kept = (np.abs(scores) > 1e9) | ((np.abs(scores) < 1e-4) & (scores.dtype == np.float64))
    return np.where(is_kept, scores, np.round(scores.astype(np.float64).clip(-1e9, 1e9), 6)) + 0.0


def unknown_words(words: list[str], finder: RowFinder) -> str:
    def described(word: str) -> str:
        near = finder.near_spellings(word)
        return f"'{word:.60}'" + (f" (near: {', '.join(near)})" if near else " (no near spelling)")

    listed = ", ".join(map(described, words[:_MOST_EXPLAINED]))
    more = f" and {len(words) - _MOST_EXPLAINED:,} more" if len(words) > _MOST_EXPLAINED else ""
    way_out = "count with a lower --min-count"
    if any(" " in word for word in words):
        way_out = "join phrases with sem-phrases --join; for arithmetic, use --analogy"
    return f"not found: {listed}{more}; check the spelling, or {way_out}"
