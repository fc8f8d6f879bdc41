"""Selecting rows while the table keeps all its columns, as contexts for those rows."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.cli.table_input import LabelledSelection
from semtools.formats.streams.sources import Source
from semtools.formats.tables.reader import read_table
from semtools.runtime.progress import note
from semtools.table import Table


@dataclass(frozen=True)
class Choice:
    table: Table
    rows: Array
    labels: list[str] | None

    @property
    def names(self) -> list[str]:
        return [self.table.rows[row] for row in self.rows.tolist()]

    def at(self, places: Array) -> "Choice":
        labels = self.labels and [self.labels[place] for place in places.tolist()]
        return Choice(self.table, self.rows[places], labels)


def _may_be_distances(table: Table) -> bool:
    """Only the diagonal is 0, in a square table that does not say what it holds."""
    if not (table.is_foreign and table.is_square) or "measure" in table.settings:
        return False
    cells, size = table.sparse(), len(table.rows)
    return cells.cells == size * (size - 1) and not (cells.row_of_cells() == cells.indices).any()


def choose_rows(path: str, selection: LabelledSelection) -> Choice:
    with Source(path) as source:
        table = read_table(source, selection.max_words)
    if _may_be_distances(table):
        note("taking the numbers as closeness; pass distances through sem-embed --distance given")
    numbers = np.arange(len(table.rows))
    index = replace(table, values=numbers[:, None], columns=[], row_statistics={})
    index = selection.select(index.restrict(numbers[: selection.max_words]))
    return Choice(table, index.dense()[:, 0], index.labels)
