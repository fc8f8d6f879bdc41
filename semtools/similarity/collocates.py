"""How strongly two words occur together, from their own count."""

from functools import cached_property

import numpy as np

from semtools.arrays import Array
from semtools.counting.association import g_squared
from semtools.errors import SemError
from semtools.runtime.progress import note
from semtools.similarity.base import DISTANCE_MEASURES, CellMeasure
from semtools.similarity.weights import Ppmi, by_cell, margins, reciprocals
from semtools.sparse.csr import Csr


class Stored(CellMeasure):
    """The table's own cells: counts, or similarities made earlier."""

    @property
    def is_distance(self) -> bool:
        return self.table.settings.get("measure") in DISTANCE_MEASURES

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
    def _log_document_frequency(self) -> Array:
        counts, settings = self.word_counts(), self.table.settings
        if "contexts" not in settings or settings.get("count") != "once":
            raise SemError(
                "the google measure needs the number of documents that hold each pair; "
                "count with sem-cooc --context document, without --count all"
            )
        words = np.arange(counts.shape[0])
        return np.log(np.maximum(counts.at(words, words), 1))

    def rows(self, rows: Array) -> Csr:
        logs, together = self._log_document_frequency, self.word_counts().take_rows(rows)
        own, other = logs[rows][together.row_of_cells()], logs[together.indices]
        spread = np.log(int(self.table.settings["contexts"])) - np.minimum(own, other)
        excess = np.maximum(own, other) - np.log(together.data)
        return together.with_data(np.exp(-excess * reciprocals(spread)))


class Association(CellMeasure):
    """A score for each pair that was seen, which is shown with its count."""

    shows_counts = True

    @cached_property
    def _margins(self) -> tuple[Array, Array]:
        return margins(self.word_counts())

    def _scores(self, counts: Array, firsts: Array, seconds: Array) -> Array:
        raise NotImplementedError

    def rows(self, rows: Array) -> Csr:
        seen = self.word_counts().take_rows(rows)
        seen = seen.keep(seen.data > 0)
        counts = seen.data.astype(np.float64)
        return seen.with_data(self._scores(counts, by_cell(seen, rows), seen.indices))


class LogDice(Association):
    """14 + log₂(2·C / (f(i) + f(j)))."""

    @cached_property
    def _frequencies(self) -> tuple[Array, Array]:
        if (frequency := self.table.row_statistics.get("frequency")) is not None:
            return frequency.astype(np.float64), frequency
        tokens = self.table.settings.get("tokens", "")
        if not tokens.isdecimal():
            # A list of pairs is its own corpus, in which a word is as frequent as its pairs.
            return self._margins
        note("TSV holds no word frequencies, so logdice estimates them; NPZ gives exact scores")
        # A word's share of the corpus is about its share of the pairs.
        rows, columns = self._margins
        scale = float(tokens) / rows.sum()
        return rows * scale, columns * scale

    def _scores(self, counts: Array, firsts: Array, seconds: Array) -> Array:
        of_rows, of_columns = self._frequencies
        return 14 + np.log2(2 * counts / (of_rows[firsts] + of_columns[seconds]))


class LogLikelihood(Association):
    """Dunning's G², negative for a pair that is rarer than chance."""

    def _scores(self, counts: Array, firsts: Array, seconds: Array) -> Array:
        rows, columns = self._margins
        return g_squared(counts, rows[firsts], columns[seconds], rows.sum())


class TScore(Association):
    """(observed - expected) / √observed."""

    def _scores(self, counts: Array, firsts: Array, seconds: Array) -> Array:
        rows, columns = self._margins
        return (counts - rows[firsts] * columns[seconds] / rows.sum()) / np.sqrt(counts)
