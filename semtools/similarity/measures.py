"""The measures. To add one, write a class and give it an entry in MEASURES."""

from functools import cached_property

import numpy as np

from semtools.arrays import Array, running_sum, unit_rows
from semtools.errors import SemError, UsageError
from semtools.kernels import kernel
from semtools.runtime.memory import usable_memory
from semtools.similarity.base import CellMeasure, Measure, Tuning
from semtools.similarity.neighbours import top
from semtools.similarity.weights import Ppmi, reciprocals
from semtools.sparse.algebra import product, transposed
from semtools.sparse.csr import Csr, Rows, stack_rows
from semtools.sparse.products import times
from semtools.table import Table
from semtools.text.lookup import RowFinder, settings_of
from semtools.text.rules import builtin_stop_words


class Cosine(Measure):
    """Of two vectors."""

    @classmethod
    def of(cls, table: Table, tuning: Tuning) -> Measure:
        return (PpmiCosine if table.kind == "counts" else cls)(table, tuning)

    @cached_property
    def _vectors(self) -> Array:
        return self.table.dense(np.result_type(self.table.values.dtype, np.float32))

    @cached_property
    def _scales(self) -> Array:
        return reciprocals(np.sqrt(np.einsum("ij,ij->i", self._vectors, self._vectors)))

    def rows(self, rows: Array) -> Array:
        scores = unit_rows(self._vectors[rows]) @ self._vectors.T
        scores *= self._scales
        return scores

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        return np.einsum(
            "ij,ij->i", *(unit_rows(self._vectors[rows]) for rows in (firsts, seconds))
        )


class PpmiCosine(Measure):
    """Of two PPMI rows."""

    @cached_property
    def _ppmi(self) -> Ppmi:
        return Ppmi(self.table)

    @cached_property
    def _by_context(self) -> tuple[Csr | Array, Array]:
        """The transposed PPMI matrix, and what scales each word's row to length 1."""
        weights = self._ppmi.whole()
        scales = _unit_scales(weights)
        if _is_fairly_full(weights):
            return weights.dense().T, scales
        return weights if self.table.is_symmetric else transposed(weights), scales

    def unit_rows(self, rows: Array) -> Csr:
        weights = self._ppmi.rows(rows)
        scales = _unit_scales(weights)
        return weights.with_data(weights.data * scales[weights.row_of_cells()])

    def rows(self, rows: Array) -> Csr:
        by_context, scales = self._by_context
        if not isinstance(by_context, Csr):
            cosines = self.unit_rows(rows).dense(np.float32) @ by_context
            return Csr.of(cosines * scales.astype(np.float32))
        scores = stack_rows(list(product(self.unit_rows(rows), by_context)), len(scales))
        return scores.with_data((scores.data * scales[scores.indices]).astype(np.float32))

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        return self.shared(firsts, seconds).row_sums()

    def shared(self, firsts: Array, seconds: Array) -> Csr:
        """What each context adds to each pair's cosine."""
        first, second = self.unit_rows(firsts), self.unit_rows(seconds)
        terms = first.data * second.at(first.row_of_cells(), first.indices)
        return first.with_data(terms).keep(terms > 0)


def _unit_scales(weights: Csr) -> Array:
    return reciprocals(weights.row_lengths())


def _is_fairly_full(matrix: Csr) -> bool:
    """Whether to multiply it as a dense matrix, which BLAS does many times faster a cell."""
    size = matrix.shape[0] * matrix.shape[1]
    return 10 * matrix.cells > size and 8 * size < usable_memory() / 4


class Stored(CellMeasure):
    """The table's own cells: counts, or similarities made earlier."""

    def rows(self, rows: Array) -> Array | Csr:
        values = self.table.values if self.table.kind == "similarities" else self.word_counts()
        return values.take_rows(rows) if isinstance(values, Csr) else values[rows]


class PositivePmi(CellMeasure):
    @cached_property
    def _ppmi(self) -> Ppmi:
        self.word_counts()
        return Ppmi(self.table)

    def rows(self, rows: Array) -> Csr:
        return self._ppmi.rows(rows)


class Google(CellMeasure):
    @cached_property
    def _log_holders(self) -> Array:
        counts, settings = self.word_counts(), self.table.settings
        if "contexts" not in settings or settings.get("count") != "once":
            raise SemError(
                "the google measure needs the number of documents that hold each pair; "
                "count with sem-cooc --context document, without --count all"
            )
        words = np.arange(counts.shape[0])
        return np.log(np.maximum(counts.at(words, words), 1))

    def rows(self, rows: Array) -> Csr:
        logs, together = self._log_holders, self.word_counts().take_rows(rows)
        own, other = logs[rows][together.row_of_cells()], logs[together.indices]
        spread = np.log(int(self.table.settings["contexts"])) - np.minimum(own, other)
        excess = np.maximum(own, other) - np.log(together.data)
        return together.with_data(np.exp(-excess * reciprocals(spread)))


class SecondOrder(Measure):
    options = ("contexts", "combine")

    def rows(self, rows: Array) -> Array:
        counts, wanted = self.word_counts(), self.tuning.contexts or 10
        best = top(counts.take_rows(rows), wanted + 1, rows[:, None])
        scores = np.zeros((len(rows), counts.shape[1]), np.result_type(np.int64, counts.dtype))
        lists = running_sum(np.bincount(best.rows, minlength=len(rows)))
        is_max = self.tuning.combine == "max"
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
    def _transposed(self) -> Csr | Array:
        counts = self.word_counts()
        counts = counts.with_data(counts.data.astype(np.float64))
        counts = counts if self.table.is_symmetric else transposed(counts)
        return counts.dense() if _is_fairly_full(counts) else counts

    def _powers(self, rows: Array) -> tuple[Array, Array]:
        first = power = self.word_counts().take_rows(rows).dense(np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(self.tuning.order - 1):
                matrix = self._transposed
                power = times(matrix, power.T).T if isinstance(matrix, Csr) else power @ matrix.T
        if not np.isfinite(power).all():
            raise SemError("these counts to that power pass 1e308; lower --order")
        return first, np.ascontiguousarray(power)

    @cached_property
    def _maxima(self) -> tuple[float, float]:
        counts = self.word_counts()
        if self.tuning.order == 2 and self.table.is_symmetric:
            # The largest product of two rows is that of the longest with itself.
            largest = counts.with_data(np.square(counts.data, dtype=np.float64)).row_sums().max()
        else:
            parts = np.array_split(np.arange(counts.shape[0]), counts.shape[0] // 256 + 1)
            largest = max(self._powers(rows)[1].max() for rows in parts)
        return counts.data.max(initial=0) or 1, largest or 1

    def rows(self, rows: Array) -> Array:
        first, power = self._powers(rows)
        if self.tuning.normalize:
            first, power = first / self._maxima[0], power / self._maxima[1]
        alpha = self.tuning.alpha
        return power if alpha is None else alpha * power + (1 - alpha) * first


class Overlap(Measure):
    options = ("contexts", "bonus", "stopwords")

    @cached_property
    def _is_stop_word(self) -> Array:
        words = self.tuning.stop_words
        if words is None:
            # If the corpus had a stop list, those words are gone already.
            lang, has_list = settings_of(self.table)["lang"], "stopwords" in self.table.settings
            words = [] if has_list else builtin_stop_words(lang).split("\n")
        is_stop_word = np.zeros(len(self.table.rows) + 1, bool)
        is_stop_word[RowFinder(self.table).rows(words)] = True
        return is_stop_word

    def _lists(self, rows: Array) -> Csr:
        counts = self.word_counts().take_rows(rows)
        allowed = counts.keep(~self._is_stop_word[counts.indices])
        best = top(allowed, self.tuning.contexts or 50, rows[:, None])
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
        lists, holders = self._all_lists
        own = lists.take_rows(rows)
        shared = stack_rows(list(product(own, holders)), lists.shape[1])
        mutual = own.scipy() + holders.take_rows(rows).scipy()
        return Csr.of(shared.scipy() + self.tuning.bonus * mutual)

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        first, second, each = self._lists(firsts), self._lists(seconds), np.arange(len(firsts))
        shared = first.with_data(second.at(first.row_of_cells(), first.indices)).row_sums()
        return shared + self.tuning.bonus * (first.at(each, seconds) + second.at(each, firsts))


class Edit(Measure):
    needs_values = False

    def rows(self, rows: Array) -> Array:
        from rapidfuzz.distance.Levenshtein import normalized_similarity
        from rapidfuzz.process import cdist

        words = self.table.rows
        return cdist([words[row] for row in rows], words, scorer=normalized_similarity)

    def pairs(self, firsts: Array, seconds: Array) -> Array:
        from rapidfuzz.distance.Levenshtein import normalized_similarity
        from rapidfuzz.process import cpdist

        sides = ([self.table.rows[row] for row in rows] for rows in (firsts, seconds))
        return cpdist(*sides, scorer=normalized_similarity)


class Path(Measure):
    options = ("tree",)

    @staticmethod
    def through(length: Array, depth: int) -> Array:
        return 1 / (1 + length)

    def rows(self, rows: Array) -> Array:
        if self.tuning.tree is None:
            raise UsageError("this measure needs a concept tree; give one with --tree FILE")
        return np.array([self.tuning.tree.best(row, self.through) for row in rows])


class WuPalmer(Path):
    @staticmethod
    def through(length: Array, depth: int) -> Array:
        return 2 * depth / (length + 2 * depth)


MEASURES: dict[str, type[Measure]] = {
    "cosine": Cosine,
    "count": Stored,
    "ppmi": PositivePmi,
    "google": Google,
    "second": SecondOrder,
    "order": Order,
    "overlap": Overlap,
    "edit": Edit,
    "path": Path,
    "wup": WuPalmer,
}
