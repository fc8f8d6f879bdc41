"""Likeness through other words: those that occur with both."""

from functools import cached_property

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.errors import SemError
from semtools.kernels import kernel
from semtools.similarity.base import Measure
from semtools.similarity.neighbours import top
from semtools.sparse.algebra import product, transposed
from semtools.sparse.csr import Csr, Rows, stack_rows
from semtools.sparse.products import wide_times
from semtools.text.lookup import RowFinder


class SecondOrder(Measure):
    options = ("contexts", "combine")

    def rows(self, rows: Array) -> Array:
        counts, wanted = self.word_counts(), self.parameters.contexts or 10
        best = top(counts.take_rows(rows), wanted + 1, rows[:, None])
        scores = np.zeros((len(rows), counts.shape[1]), np.result_type(np.int64, counts.dtype))
        lists = running_sum(np.bincount(best.rows, minlength=len(rows)))
        is_max = self.parameters.combine == "max"
        _second_order(Rows.of(counts), rows, lists, best.columns, wanted, is_max, scores)
        return scores


@kernel
def _second_order(
    counts: Rows,
    rows: Array,
    lists: Array,
    members: Array,
    wanted: int,
    is_max: bool,
    scores: Array,
) -> None:
    """Each list has one word to spare, which stands in for j where j is itself on the list."""
    for number in range(len(rows)):
        score, listed = scores[number], members[lists[number] : lists[number + 1]]
        for place in range(-1, len(listed)):
            word = rows[number] if place < 0 else listed[place]
            start, stop = counts.indptr[word], counts.indptr[word + 1]
            for step in range(stop - start if place < wanted else wanted):
                cell = start + step
                if place == wanted:
                    cell = start + np.searchsorted(counts.indices[start:stop], listed[step])
                    if cell == stop or counts.indices[cell] != listed[step]:
                        continue
                column, count = np.uint32(counts.indices[cell]), counts.data[cell]
                if place < 0 or column != word:
                    score[column] = max(score[column], count) if is_max else score[column] + count


class Order(Measure):
    options = ("order", "alpha", "normalize")

    @cached_property
    def _transposed(self) -> Csr:
        counts = self.word_counts()
        counts = counts.with_data(counts.data.astype(np.float64))
        return transposed(counts)

    def _powers(self, rows: Array) -> tuple[Array, Array]:
        first = power = self.word_counts().take_rows(rows).dense(np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(self.parameters.order - 1):
                power = wide_times(self._transposed, power.T).T
        if not np.isfinite(power).all():
            raise SemError("these counts to that power pass 1e308; lower --order")
        return first, np.ascontiguousarray(power)

    @cached_property
    def _maxima(self) -> tuple[float, float]:
        counts = self.word_counts()
        if self.parameters.order == 2 and self.table.is_symmetric:
            # The largest product of two rows is that of the longest with itself.
            largest = counts.with_data(np.square(counts.data, dtype=np.float64)).row_sums().max()
        else:
            parts = np.array_split(np.arange(counts.shape[0]), counts.shape[0] // 256 + 1)
            largest = max(self._powers(rows)[1].max() for rows in parts)
        return counts.data.max(initial=0) or 1, largest or 1

    def rows(self, rows: Array) -> Array:
        first, power = self._powers(rows)
        if self.parameters.normalize:
            first, power = first / self._maxima[0], power / self._maxima[1]
        alpha = self.parameters.alpha
        return power if alpha is None else alpha * power + (1 - alpha) * first


class Overlap(Measure):
    options = ("contexts", "bonus", "stopwords")

    @cached_property
    def _is_stop_word(self) -> Array:
        words, finder = self.parameters.stop_words, RowFinder(self.table)
        is_stop_word = np.zeros(len(self.table.rows) + 1, bool)
        is_stop_word[finder.function_rows if words is None else finder.rows(words)] = True
        return is_stop_word

    def _lists(self, rows: Array) -> Csr:
        counts = self.word_counts().take_rows(rows)
        allowed = counts.keep(~self._is_stop_word[counts.indices])
        best = top(allowed, self.parameters.contexts or 50, rows[:, None])
        members = best.columns[np.lexsort((best.columns, best.rows))]
        indptr = running_sum(np.bincount(best.rows, minlength=len(rows)))
        return Csr(indptr, members, np.ones(len(members)), counts.shape)

    @cached_property
    def _all_lists(self) -> tuple[Csr, Csr]:
        counts = self.word_counts()
        parts = np.array_split(np.arange(counts.shape[0]), counts.cells // 2**20 + 1)
        lists = stack_rows([self._lists(rows) for rows in parts], counts.shape[1])
        return lists, transposed(lists)

    def rows(self, rows: Array) -> Csr:
        lists, listed_by = self._all_lists
        own = lists.take_rows(rows)
        shared = stack_rows(list(product(own, listed_by)), lists.shape[1])
        mutual = own.scipy() + listed_by.take_rows(rows).scipy()
        return Csr.of(shared.scipy() + self.parameters.bonus * mutual)

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        first, second, each = self._lists(firsts), self._lists(seconds), np.arange(len(firsts))
        shared = first.with_data(second.at(first.row_of_cells(), first.indices)).row_sums()
        return shared + self.parameters.bonus * (first.at(each, seconds) + second.at(each, firsts))
