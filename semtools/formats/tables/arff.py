"""Weka's ARFF, read as numbers in the way that Weka's own filters make numbers of it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.arff_syntax import (
    MISSING,
    NAME_COMMENT,
    Attribute,
    Rows,
    class_place,
    mismatch,
    open_arff,
    unquoted,
)
from semtools.formats.tables.bulk import numbers
from semtools.formats.tables.cells import from_cells
from semtools.formats.tables.listed_cells import Cells
from semtools.formats.tables.tsv_writer import cell_lines, number_rows, row_spans
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import counted, note, some
from semtools.runtime.threads import even_parts, parallel_map
from semtools.sparse.csr import Csr
from semtools.table import Table
from semtools.text.lexicon import spans_of

_ESCAPES = {"\\": "\\", "'": "'", "\n": "n", "\r": "r", "\t": "t", "%": "%"}
_ESCAPED = str.maketrans({plain: "\\" + code for plain, code in _ESCAPES.items()})


def read_arff(source: Source, limit: int | None = None) -> Table:
    attributes, blocks = open_arff(source)
    layout = _Layout(source, attributes)
    parts = list(parallel_map(layout.part, blocks))
    names = [name for part in parts for name in part.names]
    if not names:
        raise source.error("it has attributes and no rows; check the tool that wrote it")
    if unused := [attributes[at].name for at in layout.texts[1:]]:
        note(f"{source.name}: leaving out the strings and dates {some(unused)}")
    names = [name or str(number) for number, name in enumerate(names, 1)]
    labels = [label for part in parts for label in part.labels] or None
    shape = (len(names), len(layout.heads))
    starts = np.cumsum([0, *(len(part.names) for part in parts)]).tolist()
    cells = [(p.cells[0] + start, *p.cells[1:]) for p, start in zip(parts, starts, strict=False)]
    _fill_missing(source, cells, shape)
    if any(part.is_sparse for part in parts) and all(c[2].min(initial=0) >= 0 for c in cells):
        rows, columns, data = map(np.concatenate, zip(*cells, strict=True))
        counts = from_cells(rows, columns, data, shape)
        return Table("counts", counts, names, layout.heads, labels=labels)
    require_memory(8 * shape[0] * shape[1], f"the table in {source.name}", "give fewer rows")
    values = np.zeros(shape)
    for rows, columns, data in cells:
        values[rows, columns] = data
    return Table("features", values, names, layout.heads, labels=labels)


class _Part(NamedTuple):
    """Some rows, numbered from 0. A missing cell is NaN."""

    cells: Cells
    names: list[str]
    labels: list[str]
    is_sparse: bool


class _Layout:
    """Which columns each attribute gives."""

    def __init__(self, source: Source, attributes: list[Attribute]) -> None:
        self._source, self._attributes = source, attributes
        self._label_at = class_place(attributes)
        self.texts = [at for at, attribute in enumerate(attributes) if attribute.type == "text"]
        self.heads: list[str] = []
        # The column of each attribute that is its own number, or -1; the first column of others.
        self._column_of = np.full(len(attributes), -1, np.int32)
        self._expanded: dict[int, int] = {}
        for at, (name, kind, values) in enumerate(attributes):
            if kind == "text" or at == self._label_at:
                continue
            # Of two values the second tells all, as in Weka's NominalToBinary.
            if len(values) in (0, 2):
                self._column_of[at] = len(self.heads)
            else:
                self._expanded[at] = len(self.heads)
            self.heads += [f"{name}={v}" for v in list(values)[len(values) == 2 :]] or [name]
        if not self.heads:
            raise source.error("it has no attribute to take numbers from; give a table of features")
        self._is_numeric = np.array([attribute.type == "numeric" for attribute in attributes])
        self._is_nominal = np.array([bool(attribute.values) for attribute in attributes])

    def part(self, block: Rows) -> _Part:
        owners, height = block.values.attributes, len(block.lengths)
        rows = np.repeat(np.arange(height, dtype=np.int32), block.lengths)
        data, columns = self._numbers(block, rows), self._column_of[owners]
        is_own = columns >= 0
        cells, others = [(rows[is_own], columns[is_own], data[is_own])], np.flatnonzero(~is_own)
        others = others[np.argsort(owners[others], kind="stable")]
        their_owners = owners[others]

        def places_of(at: int) -> Array:
            return others[slice(*their_owners.searchsorted(np.array([at, at + 1], np.int32)))]

        def codes_of(at: int) -> Array:
            """For each row, the place of its value or -1. A sparse row omits the first value."""
            codes, places = np.zeros(height, np.int32), places_of(at)
            codes[rows[places]] = np.nan_to_num(data[places], nan=-1)
            return codes

        for at, first in self._expanded.items():
            cells += _indicators(codes_of(at), first, len(self._attributes[at].values))
        names, labels = block.names, []
        if self._label_at is not None:
            classes = [*self._attributes[self._label_at].values, ""]
            labels = [classes[code] for code in codes_of(self._label_at).tolist()]
        places = places_of(self.texts[0] if self.texts else -1)
        for row, token in zip(rows[places].tolist(), block.tokens(places), strict=True):
            names[row] = names[row] if token == MISSING else unquoted(token)
        rows, columns, data = map(np.concatenate, zip(*cells, strict=True))
        return _Part((rows, columns, data), names, labels, block.is_sparse)

    def _numbers(self, block: Rows, rows: Array) -> Array:
        """Each value as Weka holds it: a nominal one as its place, and a missing one as NaN."""
        import pyarrow as arrow

        text, offsets, owners = block.values
        is_given = (text[offsets[:-1]] != ord(MISSING)) | (np.diff(offsets) > 1)
        is_number = np.packbits(is_given & self._is_numeric[owners], bitorder="little")
        buffers = list(map(arrow.py_buffer, (is_number, offsets, text)))
        strings = arrow.Array.from_buffers(arrow.string(), len(owners), buffers)
        try:
            data = numbers(strings.cast(arrow.float64())).copy()
        except arrow.ArrowInvalid as failure:
            value = re.search(r"(?s)'(.*)' as", str(failure))
            place = strings.to_pylist().index(value[1]) if value else 0
            raise mismatch(self._source, block.lines[rows[place]]) from None
        places = np.flatnonzero(is_given & self._is_nominal[owners])
        nominal = zip(owners[places].tolist(), map(unquoted, block.tokens(places)), strict=True)
        data[places] = [self._attributes[at].values.get(value, -1) for at, value in nominal]
        if len(unknown := places[data[places] < 0]):
            raise mismatch(self._source, block.lines[rows[unknown[0]]])
        return data


def _indicators(codes: Array, first: int, width: int) -> list[Cells]:
    """A 1 in the column of each row's value, or NaN in them all."""
    given, missing = (np.flatnonzero(is_so).astype(np.int32) for is_so in (codes >= 0, codes < 0))
    cells = [(given, first + codes[given], np.ones(len(given)))]
    # An attribute of one value marks presence, and absence is written as missing.
    for column in range(first, first + width) if width > 1 and len(missing) else ():
        cells.append((missing, np.full_like(missing, column), np.full(len(missing), np.nan)))
    return cells


def _fill_missing(source: Source, cells: list[Cells], shape: tuple[int, int]) -> None:
    """Put its column's mean in each missing cell, as Weka's ReplaceMissingValues does."""
    if not (missing := sum(int(np.isnan(data).sum()) for _, _, data in cells)):
        return
    note(f"{source.name}: taking the column's mean for {counted(missing, 'missing cell')}")
    sums, given = np.zeros(shape[1]), np.full(shape[1], shape[0])
    for _, columns, data in cells:
        sums += np.bincount(columns, np.where(np.isnan(data), 0, data), shape[1])
        given -= np.bincount(columns[np.isnan(data)], minlength=shape[1])
    for _, columns, data in cells:
        np.copyto(data, (sums / np.maximum(given, 1))[columns], where=np.isnan(data))


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPED)}'"


def write_arff(sink: Sink, table: Table) -> None:
    """Weka's classifiers refuse strings, so a labelled table's row names go in comments."""
    last_name, taken = "label" if table.labels else "name", set(table.columns)
    while last_name in taken:
        last_name += "_"
    classes = ",".join(map(_quoted, sorted(set(table.labels or ()) - {""})))
    lines = [f"@relation semtools-{table.kind}", ""]
    lines += [f"@attribute {_quoted(column)} numeric" for column in table.columns]
    lines += [
        f"@attribute {last_name} " + (f"{{{classes}}}" if table.labels else "string"),
        "",
        "@data",
    ]
    sink.write("\n".join([*lines, ""]).encode())
    names = list(map(_quoted, table.rows))
    comments, lasts = [""] * len(names), names
    if table.labels:
        comments = [f"{NAME_COMMENT}{name}\n" for name in names]
        lasts = [_quoted(label) if label else MISSING for label in table.labels]
    row = f"%s{{%s{len(table.columns)} %s}}\n" if isinstance(table.values, Csr) else "%s%s,%s\n"
    start = 0
    for values in _value_rows(table.values):
        own = slice(start, start := start + len(values))
        parts = zip(comments[own], values, lasts[own], strict=True)
        sink.write("".join(map(row.__mod__, parts)).encode())


def _value_rows(values: Array | Csr) -> Iterator[list[str]]:
    """The text of each row's numbers, a block of rows at a time."""
    if not isinstance(values, Csr):
        blocks = (values[slice(*span)] for span in even_parts(len(values), 256))
        return (number_rows(block, ",", MISSING.encode()) for block in blocks)
    nothing, columns = spans_of([""]), spans_of([f"{at} " for at in range(values.shape[1])])

    def block_rows(span: tuple[int, int]) -> list[str]:
        block = values.between(*span)
        text = cell_lines(nothing, np.zeros_like(block.indices), columns, block.indices, block.data)
        ends = np.flatnonzero(text == ord("\n"))
        text[ends] = ord(",")
        cells, edges = text.tobytes().decode(), np.append(0, ends + 1)[block.indptr].tolist()
        return [cells[start:stop] for start, stop in pairwise(edges)]

    return parallel_map(block_rows, row_spans(values))
