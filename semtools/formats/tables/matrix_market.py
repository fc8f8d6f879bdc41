"""MatrixMarket. The format has no names, so ours travel in comments, which other tools skip."""

import io
import json
import re
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.formats.tables.cells import number_names, table_of_cells
from semtools.sparse.csr import Csr
from semtools.table import Kind, Table

_NAMES = ("rows", "columns", "labels", "groups")
_BANNER = re.compile(rb"(?i)\A\s*%%?MatrixMarket")
_UNREAD = re.compile(rb"(?i).*?\b(vector|complex)\b")
_COMMENT = re.compile(rb"(?m)^%semtools (\w+) (.*)$")


def write_matrix_market(sink: Sink, table: Table) -> None:
    from scipy.io import mmwrite

    entries: list[tuple[str, Any]] = [("kind", table.kind), ("settings", table.stored_settings)]
    entries += [(key, name) for key in _NAMES for name in getattr(table, key) or ()]
    comment = "\n".join(f"semtools {key} {json.dumps(value)}" for key, value in entries)
    values = table.values.scipy() if isinstance(table.values, Csr) else table.values
    text = io.BytesIO()
    mmwrite(text, values, comment, symmetry="general")
    sink.write(text.getbuffer())


def read_matrix_market(source: Source, limit: int | None) -> Table:
    from scipy.io import mminfo, mmread

    # gensim writes the banner in lower case, which scipy does not know.
    text = _BANNER.sub(b"%%MatrixMarket", b"".join(source.text()).rstrip(), count=1) + b"\n"
    if unread := _UNREAD.match(text):
        raise source.error(
            f"its MatrixMarket banner says '{unread[1].decode()}'; save a matrix of real numbers"
        )
    try:
        height, width, cells, layout, _, symmetry = mminfo(io.BytesIO(text))
        stored = (
            height * width // (1 if symmetry == "general" else 3) if layout == "array" else cells
        )
        if 2 * stored > len(text) or b"\0" in text:
            raise ValueError(f"its header claims {stored:,} cells, more than it can hold")
        rows, columns = number_names(source, (height, width), stored)
        matrix = mmread(io.BytesIO(text), spmatrix=False)
        if layout == "array":
            table = Table("features", np.ascontiguousarray(matrix, np.float64), rows, columns)
        else:
            table = table_of_cells(source, matrix.row, matrix.col, matrix.data, rows, columns)
        return _named(table, text)
    except (ValueError, OverflowError, TypeError, AttributeError) as failure:
        raise source.error(f"not a whole MatrixMarket file ({failure}); make it again") from None


def _named(table: Table, text: bytes) -> Table:
    found: dict[str, list[Any]] = {}
    for key, value in _COMMENT.findall(text, 0, text.find(b"\n", text.rfind(b"\n%") + 1)):
        found.setdefault(key.decode(), []).append(json.loads(value))
    if not found:
        return table
    [kind], [settings] = found.get("kind", []), found.get("settings", [])
    names: dict[str, Any] = {key: list(map(str, found[key])) for key in _NAMES if key in found}
    lengths = {key: len(table.columns if key == "columns" else table.rows) for key in names}
    if kind not in get_args(Kind) or any(len(names[key]) != lengths[key] for key in names):
        raise ValueError("the names in its comments do not match its size")
    values = table.dense(np.float32) if kind == "space" else table.values
    settings = {key: str(value) for key, value in settings.items()}
    return replace(table, kind=kind, values=values, **names).with_stored_settings(settings)
