"""Selecting rows while the table keeps all its columns, as contexts for those rows."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.cli.table_input import LabelledSelection
from semtools.formats.sources import Source
from semtools.formats.tables import read_table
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


def choose_rows(path: str, selection: LabelledSelection) -> Choice:
    with Source(path) as source:
        table = read_table(source, selection.max_words)
    numbers = np.arange(len(table.rows))
    index = replace(table, values=numbers[:, None], columns=[], facts={})
    index = selection.select(index.restrict(numbers[: selection.max_words]))
    return Choice(table, index.dense()[:, 0], index.labels)
