"""A word's neighbours, whose clusters are its senses."""

import numpy as np

from semtools.arrays import Array
from semtools.clustering.communities import holds_ties
from semtools.errors import SemError
from semtools.similarity.base import Tuning
from semtools.similarity.measures import MEASURES
from semtools.similarity.weights import Ppmi
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

# A vector's nearest rare words all belong to its commonest sense.
_COMMON_WORDS = 10_000


def neighbours_of(word: str, table: Table, among: Array, count: int) -> Array:
    """Rows, nearest first. A word that has nothing in common with it is no neighbour."""
    finder = RowFinder(table)
    row = finder.rows([word])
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
        measure = MEASURES["count" if is_stored else "cosine"](table, Tuning())
        found = next(measure.neighbours(row, count, among))
        rows = found.columns[found.scores > 1e-6].astype(np.int64)
    if len(rows) < 2:
        raise SemError(f"'{word}' has too few neighbours to split; give more text")
    return rows


def _associates(table: Table, row: Array, among: Array, count: int) -> Array:
    """The words seen with it. They keep rare senses that its nearest vectors have lost."""
    cells = Ppmi(table).rows(row)
    seen = table.sparse().at(np.repeat(row, cells.cells), cells.indices)
    ranked = cells.indices[np.argsort(-cells.data * np.log1p(seen), kind="stable")]
    return ranked[np.isin(ranked, among) & (ranked != row)][:count].astype(np.int64)
