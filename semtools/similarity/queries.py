"""Putting users' words to a measure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.runtime.progress import note, some
from semtools.runtime.threads import even_parts
from semtools.similarity.base import Measure, MeasureOptions
from semtools.similarity.cosine import Cosine, PpmiCosine
from semtools.similarity.inferred import infer_vectors
from semtools.similarity.neighbours import Ranked, analogies, top
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

Columns: TypeAlias = list[list[str] | Array]
Answer: TypeAlias = tuple[list[str], Iterator[Columns]]

_MOST_EXPLAINED = 20
_PAIRS_A_BLOCK = 4096


class Queries:
    """Finds the words, and answers for those found. `check` then reports the others.

    A query is known by its place in `words`, so that answers can show it as it was typed.
    """

    def __init__(
        self,
        table: Table,
        finder: RowFinder,
        measure: type[Measure],
        options: MeasureOptions,
        words: list[str],
        among: Array | None,
        infer: bool,
    ) -> None:
        self._finder, self._known, self._marks_inferred = finder, len(table.rows), infer
        scores_any_word = infer or not measure.needs_values
        self._words = words
        self.rows = finder.rows(words) if scores_any_word else finder.rows_or_bases(words)
        self.among = among
        note_merged(words, self.rows, table.rows)
        finder.note_restemmed(words, self.rows)
        if (self.rows == NOT_FOUND).any() and scores_any_word:
            self.among = np.arange(self._known) if among is None else among
            table = self._with_missing(table, infer)
        self._found = np.flatnonzero(self.rows != NOT_FOUND)
        self._frequency = table.row_statistics.get("frequency")
        self.measure = measure.of(table, options)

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
        statistics = {n: np.pad(v, (0, len(places))) for n, v in table.row_statistics.items()}
        return replace(table, values=values, rows=table.rows + names, row_statistics=statistics)

    def check(self) -> None:
        check_found(self._words, self.rows, self._finder)

    def neighbours(self, k: int) -> Answer:
        return self._neighbours(self.rows[self._found], self._typed(self._found), k)

    def thesaurus(self, k: int) -> Answer:
        rows = self.measure.candidates(self.among)
        return self._neighbours(rows, self._names(rows), k)

    def _neighbours(self, rows: Array, queries: list[str], k: int) -> Answer:
        def blocks() -> Iterator[Columns]:
            for best in self.measure.neighbours(rows, k, self.among) if len(rows) else ():
                asked = _picked(queries, best.rows)
                yield self._offered(asked, rows[best.rows], best.columns, best.scores)

        return self._offer_header(), blocks()

    def expansion(self, k: int) -> Answer:
        """Each word, then those of its neighbours that are not already part of the answer."""
        _, firsts = np.unique(self.rows[self._found], return_index=True)
        places = self._found[np.sort(firsts)]
        # The neighbours of `and` would add nothing to a query that has other words.
        minor = self._finder.function_rows
        minor = minor[:0] if np.isin(self.rows[places], minor).all() else minor

        def blocks() -> Iterator[Columns]:
            seen = self.rows[places]
            for typed, row in zip(self._typed(places), self.rows[places, None], strict=True):
                yield self._offered([typed], row, row, self.measure.pairs(row, row))
                if row[0] in minor:
                    continue
                [best] = self.measure.neighbours(row, k, self.among)
                is_new = ~np.isin(best.columns, seen) & (best.scores > 0)
                seen, new = np.append(seen, best.columns), Ranked(*(part[is_new] for part in best))
                yield self._offered([typed] * len(new.rows), row[new.rows], *new[1:])

        return self._offer_header(), blocks()

    def analogy(self, k: int) -> Answer:
        if not isinstance(self.measure, Cosine):
            raise UsageError("--analogy works with the cosine only; leave out --measure")
        self.check()
        wanted = k if self.among is None else len(self.measure.table.rows)
        best = analogies(self.measure.rows, self.rows[None, :], wanted)
        if self.among is not None:
            best = Ranked(*(part[np.isin(best.columns, self.among)][:k] for part in best))
        a, b, c = self._words
        # The last row is an inferred one if any is.
        rows = np.full(len(best.rows), self.rows.max())
        block = self._offered([f"{b}-{a}+{c}"] * len(rows), rows, best.columns, best.scores)
        return self._offer_header(), iter([block])

    def listed_pairs(self) -> tuple[Array, Array]:
        """The places of each pair's words."""
        firsts = 2 * np.flatnonzero((self.rows.reshape(-1, 2) != NOT_FOUND).all(axis=1))
        return firsts, firsts + 1

    def every_pair(self) -> tuple[Array, Array]:
        firsts, seconds = np.triu_indices(len(self._found), 1)
        return self._found[firsts], self._found[seconds]

    def scores(self, firsts: Array, seconds: Array) -> Answer:
        def blocks() -> Iterator[Columns]:
            for start, stop in even_parts(len(firsts), _PAIRS_A_BLOCK):
                places = firsts[start:stop], seconds[start:stop]
                rows = self.rows[places[0]], self.rows[places[1]]
                yield [*map(self._typed, places), *self._scored(*rows, self.measure.pairs(*rows))]

        return ["word1", "word2", *self._score_header()], blocks()

    def shared_contexts(self, firsts: Array, seconds: Array, k: int, among: Array | None) -> Answer:
        """The k contexts, `among` these columns or all, that add most to each pair's cosine."""
        if not isinstance(self.measure, PpmiCosine):
            raise UsageError("--explain needs counts and the cosine; give it sem-cooc's output")
        shares = self.measure.shared(self.rows[firsts], self.rows[seconds])
        best = top(shares if among is None else shares.keep(np.isin(shares.indices, among)), k)
        words = self._typed(firsts[best.rows]), self._typed(seconds[best.rows])
        contexts = self._finder.printed(_picked(self.measure.table.columns, best.columns))
        block: Columns = [*words, contexts, rounded(best.scores)]
        return ["word1", "word2", "context", "score"], iter([block])

    def _typed(self, places: Array) -> list[str]:
        return _picked(self._words, places)

    def _names(self, rows: Array) -> list[str]:
        return self._finder.printed(_picked(self.measure.table.rows, rows))

    def _score_header(self) -> list[str]:
        return [
            "score",
            *["inferred"] * self._marks_inferred,
            *["count"] * self.measure.shows_counts,
        ]

    def _scored(self, firsts: Array, seconds: Array, scores: Array) -> Columns:
        columns: Columns = [rounded(scores)]
        if self._marks_inferred:
            columns.append(np.where(np.maximum(firsts, seconds) >= self._known, "yes", "no"))
        if self.measure.shows_counts:
            columns.append(self.measure.word_counts().at(firsts, seconds))
        return columns

    def _offer_header(self) -> list[str]:
        frequency = [] if self._frequency is None else ["frequency"]
        return ["query", "word", *self._score_header(), *frequency]

    def _offered(self, queries: list[str], rows: Array, words: Array, scores: Array) -> Columns:
        frequency = [] if self._frequency is None else [self._frequency[words]]
        return [queries, self._names(words), *self._scored(rows, words, scores), *frequency]


def _picked(names: list[str], places: Array) -> list[str]:
    return list(map(names.__getitem__, places.tolist()))


def rounded(scores: Array) -> Array:
    """Six decimals, after which single precision is noise. Tiny double scores stay as they are."""
    if scores.dtype.kind != "f":
        return scores
    is_kept = (np.abs(scores) > 1e9) | ((np.abs(scores) < 1e-4) & (scores.dtype == np.float64))
    return np.where(is_kept, scores, np.round(scores.astype(np.float64).clip(-1e9, 1e9), 6)) + 0.0


def note_merged(words: list[str], rows: Array, names: list[str]) -> None:
    """Say which queries are spellings of one word, since their answers are then the same."""
    spellings: dict[int, dict[str, None]] = {}
    for word, row in zip(words, rows.tolist(), strict=True):
        spellings.setdefault(row, {})[f"'{word}'"] = None
    merged = [
        f"{' and '.join(typed)} are one word, '{names[row]}'"
        for row, typed in spellings.items()
        if row != NOT_FOUND and len(typed) > 1
    ]
    if merged:
        note(", ".join(merged[:3]) + (f" and {len(merged) - 3:,} more" if merged[3:] else ""))


def rows_without(finder: RowFinder, words: list[str]) -> Array:
    """The rows of all other words. Another tool's space may hold a word in several cases."""
    hidden = {finder.keys[row] for row in finder.rows(words).tolist() if row != NOT_FOUND}
    return np.flatnonzero([key not in hidden for key in finder.keys])


def check_found(words: list[str], rows: Array, finder: RowFinder) -> None:
    if missing := [word for word, row in zip(words, rows, strict=True) if row == NOT_FOUND]:
        raise SemError(unknown_words(list(dict.fromkeys(missing)), finder))


def unknown_words(words: list[str], finder: RowFinder) -> str:
    stopped = set(filter(finder.is_stop_word, words))
    if len(stopped) == len(words):
        are = "is a stop word" if len(words) == 1 else "are stop words"
        quoted = some([f"'{word}'" for word in words])
        return f"{quoted} {are}, left out of the counts; count again without --stopwords"

    def described(word: str) -> str:
        if word in stopped:
            return f"'{word}' (a stop word)"
        near = finder.near_spellings(word)
        return f"'{word:.60}'" + (f" (near: {', '.join(near)})" if near else " (no near spelling)")

    listed = ", ".join(map(described, words[:_MOST_EXPLAINED]))
    more = f" and {len(words) - _MOST_EXPLAINED:,} more" if len(words) > _MOST_EXPLAINED else ""
    way_out = "count with a lower --min-count"
    if any(" " in word for word in words):
        way_out = "join phrases with sem-phrases --join; for arithmetic, use --analogy"
    return f"not found: {listed}{more}; check the spelling, or {way_out}"
