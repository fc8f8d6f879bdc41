"""What every measure shares: its parameters, and going from rows of scores to answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, TypeVar

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.errors import SemError
from semtools.runtime.blas import blas_threads
from semtools.runtime.progress import track
from semtools.runtime.threads import costed_parts, parallel_map
from semtools.similarity.neighbours import Ranked, top
from semtools.similarity.trees import ConceptTree
from semtools.sparse.csr import Csr
from semtools.table import Table

R = TypeVar("R")

# Those by which a lower score is more alike.
DISTANCE_MEASURES = ("distance", "delta", "cosine-delta")

_BLOCK_CELLS = 1 << 23


@dataclass(frozen=True)
class MeasureOptions:
    contexts: int | None = None
    combine: str = "sum"
    order: int = 2
    alpha: float | None = None
    normalize: bool = False
    bonus: float = 1
    rare: bool = False
    stop_words: list[str] | None = None
    tree: ConceptTree | None = None


class Measure:
    """Scores some of a table's words against all of them."""

    # The command-line options that it heeds.
    options: ClassVar[tuple[str, ...]] = ()
    # Whether it needs only the words, so that it can score those that are in no table.
    needs_values: ClassVar[bool] = True
    # Whether each score is shown with the pair's count.
    shows_counts: ClassVar[bool] = False

    def __init__(self, table: Table, options: MeasureOptions) -> None:
        self.table, self.parameters = table, options

    @classmethod
    def of(cls, table: Table, options: MeasureOptions) -> "Measure":
        return cls(table, options)

    def rows(self, rows: Array) -> Array | Csr:
        """In a sparse result, a missing cell is 0 and is nobody's neighbour."""
        raise NotImplementedError

    def costs(self, rows: Array) -> Array:
        """About how many cells each of these rows takes."""
        return np.full(len(rows), len(self.table.rows))

    @property
    def is_sparse(self) -> bool:
        """Whether most of its whole table is 0."""
        return False

    @property
    def is_distance(self) -> bool:
        """Whether a lower score is more alike."""
        return False

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        def scores(words: Array, start: int) -> tuple[Array, Array]:
            block = self.rows(words)
            mine = np.flatnonzero((places >= start) & (places < start + len(words)))
            if not isinstance(block, Csr):
                return mine, block[places[mine] - start, seconds[mine]]
            return mine, block.at(places[mine] - start, seconds[mine])

        distinct, places = np.unique(firsts, return_inverse=True)
        order, values = map(np.concatenate, zip(*self._by_blocks(scores, distinct), strict=True))
        return values[np.argsort(order)]

    def blocks(self, rows: Array, among: Array | None) -> Iterator[Array | Csr]:
        """Scores for these rows against those `among`, which ascend, or against all."""
        return self._by_blocks(lambda words, _: self._among(words, among), rows)

    def neighbours(self, rows: Array, k: int, among: Array | None) -> Iterator[Ranked]:
        """In each result, `rows` are places in the rows given, and `columns` rows of the table."""
        candidates = self.candidates(among)

        def best(words: Array, start: int) -> Ranked:
            found = self.best(self._among(words, among), k, words, candidates)
            return Ranked(start + found.rows, candidates[found.columns], found.scores)

        return self._by_blocks(best, rows)

    def candidates(self, among: Array | None) -> Array:
        return np.arange(len(self.table.rows)) if among is None else among

    def best(self, scores: Array | Csr, k: int, words: Array, candidates: Array) -> Ranked:
        """The k best cells for each word, in its row of scores against the candidates."""
        places = np.searchsorted(candidates, words)
        own = np.where(candidates.take(places, mode="clip") == words, places, -1)[:, None]
        if not self.is_distance:
            return top(scores, k, own)
        found = top(scores.with_data(-scores.data) if isinstance(scores, Csr) else -scores, k, own)
        return found._replace(scores=-found.scores)

    def word_counts(self) -> Csr:
        """The table's cells, which must be word by word counts."""
        if self.table.kind != "counts":
            raise SemError(
                f"this measure needs counts, not a table of kind '{self.table.kind}'; "
                "give it the output of sem-cooc"
            )
        if not self.table.is_square:
            raise SemError("this measure needs word by word counts; run sem-cooc without --columns")
        return self.table.sparse()

    def _among(self, rows: Array, among: Array | None) -> Array | Csr:
        block = self.rows(rows)
        if among is None:
            return block
        return block.take_columns(among) if isinstance(block, Csr) else block.take(among, axis=1)

    def _by_blocks(self, function: Callable[[Array, int], R], rows: Array) -> Iterator[R]:
        parts = costed_parts(running_sum(self.costs(rows)), _BLOCK_CELLS)

        def work(part: tuple[int, int]) -> R:
            # BLAS rounds differently on more threads, and the blocks fill the cores themselves.
            with blas_threads(1):
                return function(rows[slice(*part)], part[0])

        # The first block goes alone, since it computes what the others then share.
        results = chain(map(work, parts[:1]), parallel_map(work, parts[1:]) if parts[1:] else ())
        return track(results, "scoring", len(parts))


class CellMeasure(Measure):
    """A measure with a score for each stored cell and for nothing else."""

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.table.values, Csr)

    def costs(self, rows: Array) -> Array:
        values = self.table.values
        return (
            8 * np.diff(values.indptr)[rows] + 8 if isinstance(values, Csr) else super().costs(rows)
        )
