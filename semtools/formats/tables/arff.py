"""Weka's ARFF, read as numbers in the way that Weka's own filters make numbers of it.

No kept library reads all that Weka does: scipy's has no sparse rows or strings, and liac-arff no
weights, dates or comments after an attribute.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.cells import from_cells
from semtools.formats.tables.tsv_writer import number_rows
from semtools.runtime.progress import counted, note, some
from semtools.runtime.threads import even_parts
from semtools.sparse.csr import Csr
from semtools.table import Table

_ESCAPES = {"\\": "\\", "'": "'", "\n": "n", "\r": "r", "\t": "t", "%": "%"}
_ESCAPED = str.maketrans({plain: "\\" + code for plain, code in _ESCAPES.items()})
_TOKEN = re.compile(r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|%.*|[{}]|[^\s,{}%]+""")
_BARE = re.compile(r"[^'\"{}%]*")
_TYPES = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    **dict.fromkeys(("string", "date"), "text"),
    "{": "nominal",
}
MISSING = "?"
_NAME_COMMENT = "% name "


class _Attribute(NamedTuple):
    name: str
    type: str
    # A nominal attribute's values, each with its place in the declaration.
    values: dict[str, int]

    @property
    def columns(self) -> list[str]:
        """Of two values the second tells all, as in Weka's NominalToBinary."""
        shown = list(self.values)[len(self.values) == 2 :]
        return [f"{self.name}={value}" for value in shown] if self.values else [self.name]

    def cells(self, token: str | None) -> dict[int, float]:
        """A nominal value's cells, by place in `columns`. A sparse row omits the first value."""
        if token == MISSING:
            # An attribute of one value marks presence, and absence is written as missing.
            return dict.fromkeys(range(len(self.columns)), np.nan) if len(self.values) > 1 else {}
        place = 0 if token is None else self.values[unquoted(token)]
        return {0: place} if len(self.values) == 2 else {place: 1}


def unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    return "\\".join(
        part.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace("\\", "")
        for part in token[1:-1].split("\\\\")
    )


def row_cells(tokens: list[str], width: int) -> dict[int, str]:
    """A dense or sparse row's values by attribute. ValueError if it is neither."""
    if tokens[0] == "{" and tokens[-1] == "}":
        return dict(zip(map(int, tokens[1:-1:2]), tokens[2:-1:2], strict=True))
    return dict(zip(range(width), tokens, strict=True))


def _tokens(line: str) -> list[str]:
    """Without any comment. The run of bare values that starts a row needs no pattern."""
    bare = line[: _BARE.match(line).end()].rpartition(",")[0]  # type: ignore[union-attr]
    tokens = bare.replace(",", " ").split() + _TOKEN.findall(line, len(bare))
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def read_arff(source: Source, limit: int | None = None) -> Table:
    lines = enumerate(source.lines(), 1)
    attributes = read_attributes(source, lines)
    texts = [at for at, attribute in enumerate(attributes) if attribute.type == "text"]
    label_at = class_place(attributes)
    heads: list[str] = []
    first_column = {}
    for at, attribute in enumerate(attributes):
        if attribute.type != "text" and at != label_at:
            first_column[at] = len(heads)
            heads += attribute.columns
    if not heads:
        raise source.error("it has no attribute to take numbers from; give a table of features")
    nominal = {at for at in first_column if attributes[at].values}
    never_zero = {at for at in nominal if len(attributes[at].values) != 2}
    names: list[str] = []
    labels, columns, data, is_sparse = [], [], [], False
    for line, name, tokens in read_data(source, lines):
        try:
            cells, is_sparse = row_cells(tokens, len(attributes)), is_sparse or tokens[0] == "{"
            words = [cells.pop(at, MISSING) for at in texts]
            if label_at is not None:
                label = cells.pop(label_at, None)
                first = next(iter(attributes[label_at].values))
                labels.append("" if label == MISSING else unquoted(label) if label else first)
            numbers: dict[int, float | str] = {
                first_column[at] + place: value
                for at in (cells.keys() & nominal) | never_zero
                for place, value in attributes[at].cells(cells.pop(at, None)).items()
            }
            numbers |= {first_column[at]: "nan" if v == MISSING else v for at, v in cells.items()}
            columns.append(np.array(list(numbers), np.int32))
            data.append(np.array(list(map(float, numbers.values()))))
        except (ValueError, KeyError):
            raise source.error("this row does not match the attributes; mend it", line) from None
        name = unquoted(words[0]) if words and words[0] != MISSING else name
        names.append(name or str(len(names) + 1))
    if not names:
        raise source.error("it has attributes and no rows; check the tool that wrote it")
    if unused := [attributes[at].name for at in texts[1:]]:
        note(f"{source.name}: leaving out the strings and dates {some(unused)}")
    rows = np.repeat(np.arange(len(names)), list(map(len, data)))
    shape = (len(names), len(heads))
    values = _filled(source, from_cells(rows, np.concatenate(columns), np.concatenate(data), shape))
    table = Table("counts", values, names, heads, labels=labels or None)
    if is_sparse and values.data.min(initial=0) >= 0:
        return table
    return Table("features", table.dense(), names, heads, labels=table.labels)


def read_attributes(source: Source, lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in lines:
        keyword, name, word, *rest = [*_TOKEN.findall(text), "", "", ""]
        if keyword.lower() == "@data":
            return attributes
        if keyword.lower() != "@attribute":
            continue
        kind = _TYPES.get(word.lower())
        values = rest[: rest.index("}")] if kind == "nominal" and "}" in rest else []
        if not kind or (kind == "nominal" and not values):
            raise source.error(
                f"the attribute {name} is {'a list of no values' if kind else word or 'untyped'}; "
                "only numeric, nominal, string and date attributes are read",
                line,
            )
        places = {value: at for at, value in enumerate(dict.fromkeys(map(unquoted, values)))}
        attributes.append(_Attribute(unquoted(name), kind, places))
    raise source.error("it has no @data section, so it seems cut off; make it again")


def class_place(attributes: list[_Attribute]) -> int | None:
    """The last nominal attribute, as Weka has it, unless a filter has moved one called class."""
    nominal = [at for at, attribute in enumerate(attributes) if attribute.values]
    named = [at for at in nominal if attributes[at].name.lower().strip("@_") == "class"]
    return max(named or nominal, default=None)


def read_data(
    source: Source, lines: Iterator[tuple[int, str]]
) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's line, the name that a comment of ours gave it, and its tokens."""
    name = ""
    for line, text in lines:
        if text.startswith(_NAME_COMMENT + "'"):
            name = unquoted(text.removeprefix(_NAME_COMMENT).rstrip())
        if tokens := _tokens(text):
            if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                note(f"{source.name}: its rows have weights, which are left out")
                del tokens[-3:]
            yield line, name, tokens
            name = ""


def _filled(source: Source, values: Csr) -> Csr:
    """With its column's mean in each missing cell, as in Weka's ReplaceMissingValues."""
    is_missing, (height, width) = np.isnan(values.data), values.shape
    if not is_missing.any():
        return values
    note(f"{source.name}: taking the column's mean for {counted(is_missing.sum(), 'missing cell')}")
    sums = np.bincount(values.indices, np.where(is_missing, 0, values.data), width)
    means = sums / np.maximum(height - np.bincount(values.indices[is_missing], minlength=width), 1)
    data = np.where(is_missing, means[values.indices], values.data)
    return values.with_data(data).keep(data != 0)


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
    for start, stop in even_parts(len(table.rows), 256):
        block = table.take(np.arange(start, stop))
        lines = []
        for row, (name, values) in enumerate(zip(block.rows, _value_rows(block), strict=True)):
            last = _quoted(name)
            if block.labels:
                lines.append(_NAME_COMMENT + last)
                last = _quoted(block.labels[row]) if block.labels[row] else "?"
            is_sparse = isinstance(block.values, Csr)
            lines.append(
                f"{{{values}{len(table.columns)} {last}}}" if is_sparse else f"{values},{last}"
            )
        sink.write("\n".join([*lines, ""]).encode())


def _value_rows(block: Table) -> Iterator[str]:
    values = block.values
    if not isinstance(values, Csr):
        return iter(number_rows(values, ","))
    cells = list(map("{} {},".format, values.indices.tolist(), values.data.tolist()))
    return ("".join(cells[a:b]) for a, b in zip(values.indptr, values.indptr[1:], strict=False))
