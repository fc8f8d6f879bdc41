"""Opening the table or space that a command works on, and selecting its rows."""

import os
from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.cli.options import Labels, MaxWords, Vocab
from semtools.errors import SemError, UsageError
from semtools.formats.streams.sources import STANDARD_INPUT, Source, has_piped_input
from semtools.formats.tables.reader import read_table
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder


def open_table(path: str, max_words: int | None = None) -> Table:
    with Source(path) as source:
        return read_table(source, max_words).top(max_words)


def space_path(path: str | None, may_be_piped: bool = True) -> str:
    """--space; else what is piped in; else $SEM_SPACE."""
    if path:
        return path
    default = os.environ.get("SEM_SPACE")
    if may_be_piped and has_piped_input(wait=bool(default)):
        return STANDARD_INPUT
    if not default:
        piping = ", pipe one in" if may_be_piped else ""
        raise UsageError(f"no space; name one with -s FILE{piping} or set SEM_SPACE")
    return default


def open_space(path: str, max_words: int | None = None) -> Table:
    """Word vectors, as float32."""
    table = open_table(path, max_words)
    if isinstance(table.values, Csr) or table.kind == "similarities":
        name = "standard input" if path == STANDARD_INPUT else path
        raise SemError(f"{name} holds {table.kind}, not word vectors; make a space with sem-embed")
    return replace(table, values=table.dense(np.float32))


@dataclass(frozen=True)
class Selection:
    max_words: MaxWords = None
    vocab: Vocab = None

    def open(self, path: str) -> Table:
        return self.select(open_table(path, self.max_words))

    def select(self, table: Table) -> Table:
        rows, labels = self.rows(table, RowFinder(table))
        table = table if rows is None else table.restrict(rows)
        return replace(table, labels=labels)

    def rows(self, table: Table, finder: RowFinder) -> tuple[Array | None, list[str] | None]:
        """The rows to keep, ascending, or None for all; and their labels."""
        if not self.vocab:
            return None, table.labels
        from semtools.formats.lists import read_words

        rows = finder.listed_rows(read_words(self.vocab, unique=True), "--vocab")
        rows = np.unique(rows[rows != NOT_FOUND])
        return rows, table.labels and [table.labels[row] for row in rows]


@dataclass(frozen=True)
class LabelledSelection(Selection):
    labels: Labels = None

    def rows(self, table: Table, finder: RowFinder) -> tuple[Array | None, list[str] | None]:
        rows, labels = super().rows(table, finder)
        if not self.labels:
            return rows, labels
        from semtools.formats.lists import read_labels

        label_of = _labels_by_row(table, finder, read_labels(self.labels), "--labels")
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
