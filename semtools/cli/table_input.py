"""Opening the table or space that a command works on, and selecting its rows."""

import os
from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Csr
from semtools.cli.options import Labels, MaxWords, Vocab
from semtools.errors import SemError, UsageError
from semtools.formats.sources import STANDARD_INPUT, Source, has_piped_input
from semtools.formats.tables import read_table
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder


def open_table(path: str, max_words: int | None = None) -> Table:
    with Source(path) as source:
        table = read_table(source, max_words)
    return table.restrict(np.arange(min(max_words, len(table.rows)))) if max_words else table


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
        if not self.vocab:
            return table
        from semtools.formats.lists import read_words

        rows = RowFinder(table).listed_rows(read_words(self.vocab, unique=True), "--vocab")
        return table.restrict(np.unique(rows[rows != NOT_FOUND]))


@dataclass(frozen=True)
class LabelledSelection(Selection):
    labels: Labels = None

    def select(self, table: Table) -> Table:
        table = super().select(table)
        if not self.labels:
            return table
        from semtools.formats.lists import read_labels

        return labelled(table, read_labels(self.labels), "--labels")


def labelled(table: Table, labels: dict[str, str], origin: str) -> Table:
    """The rows that have a label, with it."""
    rows = RowFinder(table).listed_rows(list(labels), origin)
    first_names: dict[int, str] = {}
    for row, name in zip(rows.tolist(), labels, strict=True):
        first = first_names.setdefault(row, name)
        if row != NOT_FOUND and labels[first] != labels[name]:
            raise SemError(
                f"'{first}' and '{name}' in {origin} are both '{table.rows[row]}' "
                "and have different labels; keep one"
            )
    kept = sorted(first_names.keys() - {NOT_FOUND})
    return replace(
        table.restrict(np.array(kept)), labels=[labels[first_names[row]] for row in kept]
    )
