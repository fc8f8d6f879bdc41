"""Scoring a space against people's judgements: similarities, analogies and word classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.clustering.kmeans import kmeans
from semtools.similarity.inferred import infer_vectors
from semtools.similarity.neighbours import best_analogies
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

_CLUSTERINGS = 10
# Another tool's space may hold a word in several cases, each of which might come first.
_ANSWERS_AMONG_CASES = 5


class Score(NamedTuple):
    task: str
    # NaN if too little is covered to tell.
    score: float
    covered: int
    total: int


class Evaluator:
    """A space under test. Analogies are posed among its first `candidates` words."""

    def __init__(self, space: Table, candidates: int, infer: bool, seed: int) -> None:
        self.space, self.finder = space, RowFinder(space)
        self.candidates, self.seed, self._infer = candidates, seed, infer

    def rows(self, words: list[str]) -> Array:
        distinct = list(dict.fromkeys(words))
        row_of = dict(zip(distinct, self.finder.rows_or_bases(distinct).tolist(), strict=True))
        return np.array([row_of[word] for word in words], np.int64)

    def vectors(self, words: list[str]) -> Array:
        """Unit vectors; zeros for a word that has none."""
        rows = self.rows(words)
        vectors = unit_rows(self.space.dense()[rows].astype(np.float64))
        unknown = np.flatnonzero(rows == NOT_FOUND)
        names = [words[place] for place in unknown]
        vectors[unknown] = infer_vectors(self.space, self.finder, names) if self._infer else 0
        return vectors


@dataclass(frozen=True)
class Similarities:
    task: str
    firsts: list[str]
    seconds: list[str]
    ratings: list[float]

    def score(self, evaluator: Evaluator) -> Score:
        firsts, seconds = np.split(evaluator.vectors(self.firsts + self.seconds), 2)
        covered = firsts.any(axis=1) & seconds.any(axis=1)
        # Rounded, so that all pairs of a word with itself tie.
        cosines = np.einsum("ij,ij->i", firsts, seconds).round(12)
        score = spearman(cosines[covered], np.array(self.ratings)[covered])
        return Score(self.task, score, int(covered.sum()), len(self.ratings))


@dataclass(frozen=True)
class Analogies:
    """a is to b as c is to d."""

    questions: list[list[str]]

    def score(self, evaluator: Evaluator) -> Score:
        vectors = unit_rows(evaluator.space.dense()[: evaluator.candidates])
        rows = evaluator.rows([word for words in self.questions for word in words]).reshape(-1, 4)
        rows = rows[np.isin(rows, np.flatnonzero(vectors.any(axis=1))).all(axis=1)]
        if not len(rows):
            return Score("analogy", np.nan, 0, len(self.questions))
        _, firsts, spellings = np.unique(
            np.array(evaluator.finder.keys[: len(vectors)], object), True, True
        )
        tries = 1 if len(firsts) == len(vectors) else _ANSWERS_AMONG_CASES
        answers, _ = best_analogies(vectors, rows[:, :3], tries)
        answers = np.append(firsts[spellings], NOT_FOUND)[answers]
        is_new = (answers[:, :, None] != rows[:, None, :3]).all(axis=2)
        chosen = np.arange(len(rows)), is_new.argmax(axis=1)
        is_right = (answers[chosen] == rows[:, 3]) & is_new[chosen]
        return Score("analogy", float(is_right.mean()), len(rows), len(self.questions))


@dataclass(frozen=True)
class Classes:
    words: list[str]
    labels: list[str]

    def score(self, evaluator: Evaluator) -> Score:
        """Purity: the share of words that are of their cluster's commonest class."""
        vectors = evaluator.vectors(self.words)
        covered = vectors.any(axis=1)
        names, classes = np.unique(np.array(self.labels, object)[covered], return_inverse=True)
        if len(names) < 2:
            return Score("classes", np.nan, len(classes), len(self.words))
        shared = np.zeros((_CLUSTERINGS, len(names), len(names)))
        for run, counts in enumerate(shared):
            clusters = kmeans(vectors[covered], len(names), evaluator.seed * _CLUSTERINGS + run)
            np.add.at(counts, (clusters, classes), 1)
        purity = shared.max(axis=2).sum() / shared.sum()
        return Score("classes", float(purity), len(classes), len(self.words))


Gold = Similarities | Analogies | Classes


def spearman(first: Array, second: Array) -> float:
    """NaN if either side is constant."""
    first, second = _centred_ranks(first), _centred_ranks(second)
    spread = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / spread) if spread else np.nan


def _centred_ranks(values: Array) -> Array:
    """Ties share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[places] - len(values) / 2
