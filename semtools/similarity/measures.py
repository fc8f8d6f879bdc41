"""The measures. To add one, write a class and give it an entry in MEASURES."""

import numpy as np

from semtools.arrays import Array
from semtools.errors import UsageError
from semtools.similarity.base import Measure
from semtools.similarity.collocates import (
    Google,
    LogDice,
    LogLikelihood,
    PositivePmi,
    Stored,
    TScore,
)
from semtools.similarity.cosine import Cosine
from semtools.similarity.delta import CosineDelta, Delta
from semtools.similarity.higher_order import Order, Overlap, SecondOrder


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
        if self.parameters.tree is None:
            raise UsageError("this measure needs a concept tree; give one with --tree FILE")
        return np.array([self.parameters.tree.best(row, self.through) for row in rows])


class WuPalmer(Path):
    @staticmethod
    def through(length: Array, depth: int) -> Array:
        return 2 * depth / (length + 2 * depth)


MEASURES: dict[str, type[Measure]] = {
    "cosine": Cosine,
    "count": Stored,
    "ppmi": PositivePmi,
    "logdice": LogDice,
    "llr": LogLikelihood,
    "t": TScore,
    "google": Google,
    "second": SecondOrder,
    "order": Order,
    "overlap": Overlap,
    "delta": Delta,
    "cosine-delta": CosineDelta,
    "edit": Edit,
    "path": Path,
    "wup": WuPalmer,
}
