"""A word's neighbours, whose clusters are its senses."""

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.clustering.communities import holds_ties
from semtools.errors import SemError
from semtools.similarity.base import MeasureOptions
from semtools.similarity.measures import MEASURES
from semtools.similarity.rarity import Rarity, is_weighed
from semtools.similarity.weights import Ppmi
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

# A vector's nearest rare words all belong to its commonest sense.
_COMMON_WORDS = 10_000
# In a smaller space a word's neighbours already reach beyond its commonest sense.
_LEAST_WORDS_FOR_LESSER_SENSES = 3000
# Of the cosine with the word, the part that the commonest sense does not account for.
_LEAST_LESSER_PART = 0.15


def neighbours_of(word: str, table: Table, among: Array, count: int) -> Array:
    """Rows, nearest first. A word that has nothing in common with it is no neighbour."""
    finder = RowFinder(table)
    row = finder.rows_or_bases([word])
    if row[0] == NOT_FOUND:
        near = ", ".join(finder.near_spellings(word))
        raise SemError(
            f"'{word}' is not in the table; " + (f"try {near}" if near else "try another")
        )
    if table.kind == "counts" and table.is_square and not holds_ties(table):
        rows = _associates(table, row, among, count)
    else:
        is_stored = holds_ties(table) or table.kind == "similarities"
        if table.kind == "space" and len(among) == len(table.rows):
            among = among[:_COMMON_WORDS]
        measure = MEASURES["count" if is_stored else "cosine"](table, MeasureOptions())
        found = next(measure.neighbours(row, count, among))
        order = np.argsort(found.scores if measure.is_distance else -found.scores, kind="stable")
        order = order[measure.is_distance | (found.scores[order] > 1e-6)]
        rows = found.columns[order].astype(np.int64)
        if table.kind == "space" and len(table.rows) >= _LEAST_WORDS_FOR_LESSER_SENSES:
            rows = _with_lesser_senses(table.dense(), int(row[0]), rows, among)
    if len(rows) < 2:
        raise SemError(f"'{word}' has too few neighbours to split; give more text")
    return rows


def _with_lesser_senses(vectors: Array, row: int, nearest: Array, among: Array) -> Array:
    """The last third of the neighbours give way to those of what the others leave unexplained.

    A word's vector is about the sum of its senses' vectors, and the commonest hides the rest.
    """
    kept = nearest[: len(nearest) - len(nearest) // 3]
    others = np.setdiff1d(among, np.append(kept, row))
    [own], candidates = unit_rows(vectors[[row]]), unit_rows(vectors[others])
    [main] = unit_rows(unit_rows(vectors[kept]).sum(axis=0, keepdims=True))
    scores = candidates @ (own - (own @ main) * main)
    ranked = np.argsort(-scores, kind="stable")
    lesser = others[ranked[(scores[ranked] > _LEAST_LESSER_PART) & (candidates[ranked] @ own > 0)]]
    return np.array(list(dict.fromkeys([*kept, *lesser, *nearest]))[: len(nearest)], np.int64)


def _associates(table: Table, row: Array, among: Array, count: int) -> Array:
    """The words seen with it. They keep rare senses that its nearest vectors have lost."""
    ppmi = Ppmi(table)
    cells = ppmi.rows(row)
    seen = table.sparse().at(np.repeat(row, cells.cells), cells.indices)
    scores = cells.data * np.log1p(seen)
    if is_weighed(table):
        scores *= Rarity.of(ppmi.row_sums).weights(row, cells.indices)
    ranked = cells.indices[np.argsort(-scores, kind="stable")]
    return ranked[np.isin(ranked, among) & (ranked != row)][:count].astype(np.int64)
