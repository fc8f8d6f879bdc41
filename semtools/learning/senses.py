"""A word's neighbours, whose clusters are its senses."""

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.learning.communities import holds_ties
from semtools.similarity.measure import Tuning
from semtools.similarity.measures import MEASURES
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder


def neighbours_of(word: str, table: Table, among: Array, count: int) -> Array:
    """Rows, nearest first. A word that has nothing in common with it is no neighbour."""
    finder = RowFinder(table)
    row = finder.rows([word])
    if row[0] == NOT_FOUND:
        near = ", ".join(finder.near_spellings(word))
        raise SemError(
            f"'{word}' is not in the table; " + (f"try {near}" if near else "try another")
        )
    is_stored = holds_ties(table) or table.kind == "similarities"
    measure = MEASURES["count" if is_stored else "cosine"](table, Tuning())
    found = next(measure.neighbours(row, count, among))
    rows: Array = found.columns[found.scores > 1e-6].astype(np.int64)
    if len(rows) < 2:
        raise SemError(f"'{word}' has too few neighbours to split; give more text")
    return rows
