"""Weka's ARFF. The label is the last attribute, where Weka looks for the class.

Weka's classifiers refuse string attributes, so a labelled table's row names go in comments.
"""

import re
from collections.abc import Iterator

import numpy as np

from semtools.formats.detection import ARFF
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.cells import from_cells
from semtools.formats.tables.tsv_writer import number_rows
from semtools.runtime.threads import even_parts
from semtools.sparse.csr import Csr
from semtools.table import Table

_ESCAPES = {"\\": "\\", "'": "'", "\n": "n", "\r": "r", "\t": "t", "%": "%"}
_ESCAPED = str.maketrans({plain: "\\" + code for plain, code in _ESCAPES.items()})
_UNESCAPED = {code: plain for plain, code in _ESCAPES.items()}
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_BARE = re.compile(r"[^'\"{}%]*")
_NAME_COMMENT = "% name "
_NUMERIC = ("numeric", "real", "integer")


is_arff = ARFF.test


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPED)}'"


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _UNESCAPED.get(escape[1], escape[1]), token[1:-1])


def _tokens(line: str) -> list[str]:
    """The run of bare values that starts a row needs no pattern."""
    bare = line[: _BARE.match(line).end()].rpartition(",")[0]  # type: ignore[union-attr]
    return bare.replace(",", " ").split() + _TOKEN.findall(line, len(bare))


def write_arff(sink: Sink, table: Table) -> None:
    aside, taken = "label" if table.labels else "name", set(table.columns)
    while aside in taken:
        aside += "_"
    classes = ",".join(map(_quoted, sorted(set(table.labels or ()) - {""})))
    lines = [f"@relation semtools-{table.kind}", ""]
    lines += [f"@attribute {_quoted(column)} numeric" for column in table.columns]
    lines += [
        f"@attribute {aside} " + (f"{{{classes}}}" if table.labels else "string"),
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


def read_arff(source: Source, limit: int | None) -> Table:
    lines = enumerate(source.lines(), 1)
    attributes = _attributes(source, lines)
    numeric = {at: name for at, (name, kind, _) in enumerate(attributes) if kind in _NUMERIC}
    name_at, label_at = (_only(source, attributes, kind) for kind in ("string", "{"))
    column_of = {at: column for column, at in enumerate(numeric)}
    names: list[str] = []
    labels, columns, data = [], [], []
    name, is_sparse = "", False
    for line, text in lines:
        tokens = _tokens(text)
        if text.startswith(_NAME_COMMENT + "'"):
            name = _unquoted(text.removeprefix(_NAME_COMMENT).rstrip())
        if tokens and tokens[-1][0] == "%":
            tokens.pop()
        if not tokens:
            continue
        try:
            if tokens[0] == "{" and tokens[-1] == "}":
                cells, is_sparse = (
                    dict(zip(map(int, tokens[1:-1:2]), tokens[2:-1:2], strict=True)),
                    True,
                )
            else:
                cells = dict(zip(range(len(attributes)), tokens, strict=True))
            name = _unquoted(cells.pop(name_at)) if name_at in cells else name
            if label_at >= 0:
                label = cells.pop(label_at, attributes[label_at][2])
                labels.append("" if label == "?" else _unquoted(label))
            columns.append(np.array([column_of[at] for at in cells], np.int32))
            data.append(np.array(list(cells.values()), np.float64))
        except (ValueError, KeyError):
            raise source.error(
                "this row lacks a number or does not match the attributes; mend it", line
            ) from None
        names.append(name or str(len(names) + 1))
        name = ""
    if not names or not numeric:
        raise source.error("it holds no rows of numbers; give a table with numeric attributes")
    rows = np.repeat(np.arange(len(names)), list(map(len, data)))
    values = from_cells(
        rows, np.concatenate(columns), np.concatenate(data), (len(names), len(numeric))
    )
    table = Table("counts", values, names, list(numeric.values()), labels=labels or None)
    if is_sparse and values.data.min(initial=0) >= 0:
        return table
    return Table("features", table.dense(), names, table.columns, labels=table.labels)


def _attributes(source: Source, lines: Iterator[tuple[int, str]]) -> list[tuple[str, str, str]]:
    """Each attribute's name, type and, if it is nominal, first value."""
    attributes: list[tuple[str, str, str]] = []
    for line, text in lines:
        keyword, name, kind, first = [*_TOKEN.findall(text), "", "", "", ""][:4]
        if keyword.lower() == "@data":
            return attributes
        if keyword.lower() == "@attribute":
            if kind.lower() not in (*_NUMERIC, "string", "{") or (kind == "{" and not first):
                raise source.error(
                    "only numeric, nominal and string attributes are read; remove it", line
                )
            attributes.append((_unquoted(name), kind.lower(), first))
    raise source.error("it has no @data section, so it seems cut off; make it again")


def _only(source: Source, attributes: list[tuple[str, str, str]], kind: str) -> int:
    places = [at for at, attribute in enumerate(attributes) if attribute[1] == kind]
    if len(places) > 1:
        raise source.error(
            f"'{attributes[places[0]][0]}' is not numeric; "
            "keep one string attribute as the name and one nominal as the class"
        )
    return places[0] if places else -1
