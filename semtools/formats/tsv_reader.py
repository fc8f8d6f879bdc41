"""Reading a table from TSV or CSV: ours, or one that a person or another program made."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast, get_args

import numpy as np

from semtools.arrays import Array, Csr
from semtools.formats.bulk import numbers, parse_blocks, skip_lines
from semtools.formats.header import split_settings
from semtools.formats.lists import FIRST, LABEL, SECOND, WORD
from semtools.formats.records import (
    Layout,
    Row,
    clean,
    column_name,
    decimal_mark,
    find_layout,
    is_number,
)
from semtools.formats.sources import Source
from semtools.formats.sparse import from_cells
from semtools.formats.tsv_writer import unguarded
from semtools.progress import note
from semtools.table import Kind, Table, dimension_names
from semtools.text.lexicon import Lexicon, Spans, padded

_GROUP = ("group", "grup")
_SCORES = ("score", "similarity", "distance", "sim", "benzerlik", "uzaklik")
_COUNTS = ("count", "counts", "frequency", "freq", "n", "sayi", "frekans")


def read_tsv(source: Source, limit: int | None = None) -> Table:
    """With a limit, stops early in a long dense table."""
    layout = _layout(source)
    settings: dict[str, str] = {}
    for cell in layout.sample[0].cells[:3] if layout.has_header else []:
        settings = settings or split_settings(cell)[1]
    if "tokens" in layout.header and settings:
        raise source.error("these are documents, not a table; count them first with sem-cooc")
    if settings and settings.get("kind") not in get_args(Kind):
        raise source.error("its header names no known kind of table; upgrade semtools")
    places = _sparse_places(layout, settings)
    if places:
        table = _read_sparse(source, layout, settings, places)
    else:
        table = _read_dense(source, layout, settings, limit)
    if layout.delimiter != ",":
        return table
    names: dict[str, Any] = {
        key: list(map(unguarded, cells))
        for key in ("rows", "columns", "labels", "groups")
        if (cells := getattr(table, key))
    }
    return replace(table, **names)


def _layout(source: Source) -> Layout:
    def is_header(cells: list[str]) -> bool:
        names = set(map(column_name, cells[:5]))
        has_settings = any(split_settings(cell)[1] for cell in cells[:4])
        return has_settings or bool(names.intersection(FIRST) and names.intersection(SECOND))

    layout = find_layout(source, is_header, "\t;, ")
    if layout is None:
        raise source.error("it is empty; check the stage that should have written it")
    if layout.has_header:
        return layout
    first, *rest = (row.cells for row in layout.sample)
    numeric = [at for at in range(len(first)) if _holds_numbers(rest or [first], at)]
    if not numeric or layout.width < 2:
        raise source.error("this is not a table of numbers; for text, start with sem-cooc")
    is_counting = len(numeric) > 1 and [first[at] for at in numeric] in (
        [str(number + start) for number in range(len(numeric))] for start in (0, 1)
    )
    is_named = column_name(first[0]) in ("", "word", "id") and (is_counting or not first[0])
    has_words = any(first[at].strip() and not is_number(first[at]) for at in numeric)
    return replace(layout, has_header=has_words or is_named)


def _holds_numbers(rows: list[list[str]], place: int) -> bool:
    cells = [row[place] for row in rows[:50] if place < len(row) and row[place].strip()]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _sparse_places(layout: Layout, settings: dict[str, str]) -> list[int] | None:
    """Where word1, word2 and the value are, if the table lists cells."""
    first, second = layout.column(FIRST), layout.column(SECOND)
    rows = [row.cells for row in layout.body]
    if settings and split_settings(layout.sample[0].cells[0])[1] and layout.header[0] in WORD:
        return None
    if first is not None and second is not None:
        others = (at for at in range(layout.width) if at not in (first, second))
        value = layout.column(_COUNTS + _SCORES)
        value = (
            next((at for at in others if _holds_numbers(rows, at)), None)
            if value is None
            else value
        )
        return None if value is None else [first, second, value]
    is_triple = [_holds_numbers(rows, at) for at in range(layout.width)] == [False, False, True]
    return [0, 1, 2] if is_triple and layout.column(LABEL) is None else None


def _parsed(
    source: Source, layout: Layout, types: list[Any], is_ours: bool, are_counts: bool = False
) -> Iterator[list[Any]]:
    cells = [
        cell
        for row in layout.body
        for cell, kind in zip(row.cells[:200], types, strict=False)
        if kind not in (str, None)
    ]
    has_commas = any("," in cell for cell in cells)
    mark = "." if is_ours and not has_commas else decimal_mark(source, cells, are_counts)
    first = layout.sample[0]
    skipped = first.line - 1 + (1 + "".join(first.cells).count("\n") if layout.has_header else 0)

    def blocks() -> Iterator[bytes]:
        for block in skip_lines(source.blocks(keep_returns=is_ours), skipped):
            if is_ours and not block.endswith(b"\n"):
                raise source.error(
                    "it stops in mid-line, so it seems cut off; if whole, end the line"
                )
            yield block

    found = False
    for columns in parse_blocks(source, blocks(), types, skipped + 1, layout.delimiter, mark):
        found = True
        yield columns
    if not found:
        raise source.error("it has a header and no rows; check the stage that wrote it")


def _spans(column: Any) -> Spans:
    _, offsets, text = column.buffers()
    edges = np.frombuffer(offsets, np.int32, len(column) + 1).astype(np.int64)
    return Spans(padded(text.to_pybytes()), edges[:-1], edges[1:])


def _read_sparse(
    source: Source, layout: Layout, settings: dict[str, str], places: list[int]
) -> Table:
    is_ours = bool(settings)
    is_scores = layout.has_header and layout.header[places[2]] in _SCORES
    kind = cast(Kind, settings.pop("kind", "similarities" if is_scores else "counts"))
    types: list[Any] = [None] * layout.width
    types[places[0]], types[places[1]], types[places[2]] = str, str, np.float64
    lexicons, parts = (Lexicon(), Lexicon()), []
    for columns in _parsed(source, layout, types, is_ours, are_counts=kind == "counts"):
        first, second, value = (columns[sorted(places).index(place)] for place in places)
        ids = lexicons[0].intern(_spans(first)), lexicons[1].intern(_spans(second))
        parts.append((*ids, numbers(value)))
    firsts, seconds, data = map(np.concatenate, zip(*parts, strict=True))
    del parts
    names, heads = (lexicon.words() for lexicon in lexicons)
    if not is_ours:
        names, heads = list(map(clean, names)), list(map(clean, heads))
    if not np.isfinite(data).all():
        is_gap = ~np.isfinite(data)
        for cell in np.flatnonzero(is_gap):
            if names[firsts[cell]] or heads[seconds[cell]]:
                pair = f"{names[firsts[cell]]}, {heads[seconds[cell]]}"
                raise source.error(f"the pair {pair} has no finite number; give it one")
        firsts, seconds, data = firsts[~is_gap], seconds[~is_gap], data[~is_gap]
    is_square = "columns" not in settings
    rows = [
        name for name in dict.fromkeys(names + heads if is_square else names) if name or is_ours
    ]
    heading = rows if is_square else list(dict.fromkeys(heads))
    firsts, seconds = _renumbered(names, rows)[firsts], _renumbered(heads, heading)[seconds]
    if not len(data) or min(firsts.min(), seconds.min()) < 0:
        raise source.error("a row lacks a word; write each as word1, word2, number")
    if kind == "counts" and settings.get("weight", "flat") == "flat":
        data = _whole_if_possible(data)
    values = from_cells(firsts, seconds, data, (len(rows), len(heading)))
    if settings.get("columns") == "other" and rows != heading:
        del settings["columns"]
    return Table(kind, values if is_ours else _both_ways(source, values), rows, heading, settings)


def _renumbered(names: list[str], order: list[str]) -> Array:
    place = {name: number for number, name in enumerate(order)}
    return np.array([place.get(name, -1) for name in names], np.int32)


def _whole_if_possible(data: Array) -> Array:
    whole = data.astype(np.int64) if np.abs(data).max(initial=0) <= 2**53 else None
    return whole if whole is not None and (whole == data).all() else data


def _both_ways(source: Source, values: Csr) -> Csr:
    """A table that gives no pair in both orders means each for both."""
    from scipy.sparse import diags_array

    matrix = values.scipy()
    pairs = matrix - diags_array(matrix.diagonal(), dtype=matrix.dtype)
    if not pairs.nnz or pairs.astype(bool).multiply(pairs.T.astype(bool)).nnz:
        return values
    note(f"{source.name} gives each pair in one order only; taking it for both")
    return Csr.of(matrix + pairs.T)


def _read_dense(
    source: Source, layout: Layout, settings: dict[str, str], limit: int | None
) -> Table:
    is_ours = bool(settings)
    kind = cast(Kind, settings.pop("kind", "features"))
    if is_ours:
        asides = settings.pop("asides", "").split()
        roles = {"name": 0} | {name: place for place, name in enumerate(asides, 1)}
    else:
        layout, roles = _foreign_roles(source, layout)
    heads = layout.sample[0].cells
    places = [at for at in range(layout.width) if at not in roles.values()]
    if not is_ours:
        filled = {at for row in layout.sample for at, cell in enumerate(row.cells) if cell.strip()}
        places = [at for at in places if at in filled]
    if not places or len(roles) > layout.width:
        raise source.error("it has no columns of numbers; give a table of values")
    types: list[Any] = [None] * layout.width
    for place in places:
        types[place] = np.float32 if kind == "space" else np.float64
    for role, place in roles.items():
        types[place] = str if role in ("name", "label", "group") else np.float64
    order = [at for at, dtype in enumerate(types) if dtype]
    cells: dict[str, list[Any]] = {role: [] for role in roles}
    blocks: list[Array] = []
    for parsed in _parsed(source, layout, types, is_ours):
        columns = dict(zip(order, parsed, strict=True))
        blocks.append(np.stack([numbers(columns[place]) for place in places], axis=1))
        for role, place in roles.items():
            cells[role] += columns[place].to_pylist()
        if limit and kind == "space" and sum(map(len, blocks)) >= limit:
            break
    names = [heads[at] for at in places] if layout.has_header else dimension_names(len(places))
    if not is_ours:
        names, cells = list(map(clean, names)), {k: list(map(clean, v)) for k, v in cells.items()}
    values = np.concatenate(blocks)
    rows = cells.pop("name", None) or [str(number + 1) for number in range(len(values))]
    labels, groups = cells.pop("label", None), cells.pop("group", None)
    facts = {name: np.array(fact, np.float64) for name, fact in cells.items()}
    table = Table(kind, values, rows, names, settings, labels, groups, facts)
    if np.isnan(values[:, 0]).any():
        is_named = np.array(list(map(bool, rows))) & ("name" in roles)
        table = table.take(np.flatnonzero(is_named | ~np.isnan(values).all(axis=1)))
    return _finite(source, table if is_ours else _square_as_such(table))


def _foreign_roles(source: Source, layout: Layout) -> tuple[Layout, dict[str, int]]:
    """Which columns hold names, labels and groups."""
    rows = [row.cells for row in layout.body]
    if layout.has_header and rows and all(len(row) == layout.width + 1 for row in rows):
        # R writes no header cell above the row names.
        line, cells = layout.sample[0]
        layout = replace(layout, sample=[Row(line, ["", *cells]), *layout.body])
    is_square = layout.has_header and [clean(row[0]) for row in rows[:3]] == [
        clean(cell) for cell in layout.sample[0].cells[1:4]
    ]
    if is_square:
        return layout, {"name": 0}
    named = {
        "name": layout.column(WORD),
        "label": layout.column(LABEL),
        "group": layout.column(_GROUP),
    }
    roles = {role: place for role, place in named.items() if place is not None}
    if layout.header[:1] == [""]:
        roles.setdefault("name", 0)
    for place in range(layout.width):
        is_filled = any(place < len(row) and row[place].strip() for row in rows)
        if place not in roles.values() and is_filled and not _holds_numbers(rows, place):
            role = "name" if "name" not in roles and place < layout.width - 1 else "label"
            if role in roles:
                head = layout.sample[0].cells[place] if layout.has_header else place + 1
                raise source.error(f"column '{head}' holds text; keep a name, a label and numbers")
            roles[role] = place
    return layout, roles


def _square_as_such(table: Table) -> Table:
    """A square table holds counts or scores. Its diagonal, or one triangle, may be left blank."""
    if sorted(table.rows) != sorted(table.columns):
        return table
    values = table.dense()[:, _renumbered(table.rows, table.columns)]
    values = _whole_if_possible(np.nan_to_num(np.where(np.isnan(values), values.T, values)))
    if values.dtype.kind == "i" and values.min() >= 0:
        return Table("counts", Csr.of(values), table.rows, table.rows)
    return Table("similarities", values, table.rows, table.rows)


def _finite(source: Source, table: Table) -> Table:
    if not table.rows:
        raise source.error("it has no rows; check the stage that wrote it")
    if not isinstance(table.values, Csr) and not np.isfinite(table.values).all():
        row, column = np.argwhere(~np.isfinite(table.values))[0]
        where = f"row '{table.rows[row]}', column '{table.columns[column]}'"
        raise source.error(f"{where} is empty or not a finite number; fill it")
    return table
