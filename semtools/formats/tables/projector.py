"""The embedding projector's pair of files: bare numbers, and beside them their rows' names."""

import os
import re
from dataclasses import replace

import numpy as np

from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.checks import without_unmeasured
from semtools.formats.tables.tsv_writer import write_columns
from semtools.table import Table


def names_path(vectors_path: str) -> str:
    """`a.tsv` and gensim's `a_tensor.tsv` both go with `a_metadata.tsv`."""
    return re.sub(r"(_tensor)?(\.tsv)?$", "_metadata.tsv", vectors_path, count=1)


def write_projector(vectors: Sink, names: Sink, table: Table) -> None:
    table = without_unmeasured(table)
    write_columns(vectors, [table.dense(np.float32)])
    # The projector wants a header only over several columns, and knows no quoting.
    columns = [["word", *table.rows], ["label", *table.labels]] if table.labels else [table.rows]
    cells = [[re.sub("[\t\r\n]", " ", cell) for cell in column] for column in columns]
    names.write("".join("\t".join(row) + "\n" for row in zip(*cells, strict=True)).encode())


def with_names_beside(table: Table, vectors_path: str) -> Table:
    """The table, named from the metadata file if it has only numbers and that file exists."""
    is_bare = (
        table.is_foreign and table.columns[0] == "dim1" and table.rows[-1] == str(len(table.rows))
    )
    path = names_path(vectors_path)
    return with_names(table, path) if is_bare and os.path.isfile(path) else table


def with_names(table: Table, path: str) -> Table:
    with Source(path) as source:
        rows = [line.split("\t") for line in source.lines() if line]
    has_header = bool(rows) and len(rows[0]) > 1 and len(rows) == len(table.rows) + 1
    if len(table.rows) != len(rows) == len(table.columns) and not has_header:
        # The vocabulary of a matrix of documents by words.
        return replace(table, columns=[row[0] for row in rows])
    if len(rows) - has_header != len(table.rows):
        raise source.error(
            f"it names {len(rows):,} rows and the table has {len(table.rows):,}; mend it"
        )
    names = [row[0] for row in rows[has_header:]]
    labels = [[*row, ""][1] for row in rows[1:]] if has_header else table.labels
    if table.kind == "features":
        return replace(
            table, kind="space", values=table.dense(np.float32), rows=names, labels=labels
        )
    return replace(
        table, rows=names, columns=names if table.is_square else table.columns, labels=labels
    )
