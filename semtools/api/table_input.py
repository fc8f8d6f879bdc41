"""Opening the table or space that a command works on, and selecting its rows."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from semtools.api.keywords import File, FileName, Labels, Words
from semtools.api.lists import labels_in, words_in
from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.formats.streams.sources import STANDARD_INPUT, Source, has_piped_input, printable
from semtools.formats.tables.checks import without_unmeasured
from semtools.formats.tables.reader import read_table
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder

# None is standard input.
TableInput: TypeAlias = Table | File | None


def read_input(
    table: TableInput, limit: int | None, read: Callable[[Source, int | None], Table] = read_table
) -> Table:
    """At least `limit` rows, if it has so many."""
    if isinstance(table, Table):
        return without_unmeasured(table)
    if not isinstance(table, str | os.PathLike | None):
        way_out = "give counts, a space, a data frame, a matrix or a Path"
        raise UsageError(f"a {type(table).__name__} is no table; {way_out}")
    if table and os.path.isdir(table):
        way_out = "make one from its texts with sem-cooc or sem-freq --table"
        raise SemError(f"{printable(os.fspath(table))}: is a directory, not a table; {way_out}")
    with Source(os.fspath(table or STANDARD_INPUT)) as source:
        return read(source, limit)


def open_table(table: TableInput, max_words: int | None = None) -> Table:
    return read_input(table, max_words).top(max_words)


def find_space(space: TableInput, may_be_piped: bool = True) -> Table | File:
    """--space; else what is piped in; else $SEM_SPACE."""
    if space:
        return space
    default = os.environ.get("SEM_SPACE")
    if may_be_piped and has_piped_input(wait=bool(default)):
        return FileName(STANDARD_INPUT)
    if not default:
        piping = ", pipe one in" if may_be_piped else ""
        raise UsageError(f"no space; name one with -s FILE{piping} or set SEM_SPACE")
    return default


def open_space(space: Table | File, max_words: int | None = None) -> Table:
    """Word vectors, as float32."""
    table = open_table(space, max_words)
    if isinstance(table.values, Csr) or table.kind == "similarities":
        name = "the table" if isinstance(space, Table) else os.fspath(space)
        name = "standard input" if name == STANDARD_INPUT else name
        raise SemError(f"{name} holds {table.kind}, not word vectors; make a space with sem-embed")
    return replace(table, values=table.dense(np.float32))


@dataclass(frozen=True)
class Choice:
    """Some rows of a table that keeps all its columns, as contexts for those rows."""

    table: Table
    rows: Array
    labels: list[str] | None

    @property
    def names(self) -> list[str]:
        return [self.table.rows[row] for row in self.rows.tolist()]

    def at(self, places: Array) -> "Choice":
        labels = self.labels and [self.labels[place] for place in places.tolist()]
        return Choice(self.table, self.rows[places], labels)


@dataclass(frozen=True)
class Selection:
    max_words: int | None = None
    vocab: Words | None = None
    labels: Labels | None = None

    @property
    def has_lists(self) -> bool:
        return self.vocab is not None or self.labels is not None

    def select(self, table: Table) -> Table:
        rows, labels = self.rows(table, RowFinder(table))
        table = table if rows is None else table.restrict(rows)
        return replace(table, labels=labels)

    def choose(self, source: TableInput) -> Choice:
        table = read_input(source, self.max_words)
        numbers = np.arange(len(table.rows))
        index = replace(table, values=numbers[:, None], columns=[], row_statistics={})
        index = self.select(index.restrict(numbers[: self.max_words]))
        return Choice(table, index.dense()[:, 0], index.labels)

    def rows(self, table: Table, finder: RowFinder) -> tuple[Array | None, list[str] | None]:
        """The rows to keep, ascending, or None for all; and their labels."""
        rows, labels = None, table.labels
        if self.vocab is not None:
            rows = finder.listed_rows(words_in(self.vocab, unique=True), "--vocab")
            rows = np.unique(rows[rows != NOT_FOUND])
            labels = labels and [labels[row] for row in rows]
        if self.labels is None:
            return rows, labels
        label_of = _labels_by_row(table, finder, labels_in(self.labels, table.rows), "--labels")
        kept = sorted(label_of if rows is None else label_of.keys() & rows.tolist())
        if not kept:
            raise SemError("--vocab and --labels have no name in common; check them")
        return np.array(kept), [label_of[row] for row in kept]


def labelled(table: Table, labels: dict[str, str], origin: str) -> Table:
    """The rows that have a label, with it."""
    label_of = _labels_by_row(table, RowFinder(table), labels, origin)
    kept = sorted(label_of)
    return replace(table.restrict(np.array(kept)), labels=[label_of[row] for row in kept])


def _labels_by_row(
    table: Table, finder: RowFinder, labels: dict[str, str], origin: str
) -> dict[int, str]:
    first_names: dict[int, str] = {}
    for row, name in zip(finder.listed_rows(list(labels), origin).tolist(), labels, strict=True):
        if row != NOT_FOUND and labels[first := first_names.setdefault(row, name)] != labels[name]:
            raise SemError(
                f"'{first}' and '{name}' in {origin} are both '{table.rows[row]}' "
                "and have different labels; keep one"
            )
    return {row: labels[name] for row, name in first_names.items()}
