"""Tables with a row of numbers for each name."""

import re
from dataclasses import replace
from typing import Any, cast

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.formats.column_names import GROUP, ID, LABEL, TOTAL, WORD
from semtools.formats.documents.columns import LONGEST_NAME, Column, columns_of
from semtools.formats.streams.records import Layout, clean, column_name, decimal_mark, is_number
from semtools.formats.streams.sources import Source
from semtools.formats.tables.bulk import numbers
from semtools.formats.tables.checks import checked_table
from semtools.formats.tables.frequencies import marked_if_frequencies
from semtools.formats.tables.tsv_columns import (
    holds_numbers,
    parsed_columns,
    renumbered,
    whole_if_possible,
)
from semtools.runtime.progress import note
from semtools.sparse.csr import Csr
from semtools.table import Kind, Table, dimension_names

_WIDE = 30
_NAMING_COLUMNS = 3
_ENOUGH_NAMES = 20
_FRACTION = re.compile(r"[.,]0*[1-9]")


def read_dense(
    source: Source, layout: Layout, settings: dict[str, str], limit: int | None
) -> Table:
    is_ours = bool(settings)
    kind = cast(Kind, settings.pop("kind", "features"))
    if is_ours:
        roles = _own_roles(layout, settings.pop("asides", "").split())
    else:
        layout = layout.with_corner()
        roles = _foreign_roles(source, layout)
    heads = layout.sample[0].cells
    places = [at for at in range(layout.width) if at not in roles.values()]
    if not is_ours:
        filled = {at for row in layout.sample for at, cell in enumerate(row.cells) if cell.strip()}
        places = [at for at in places if at in filled]
        roles.pop("index", None)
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
    for parsed in parsed_columns(source, layout, types, is_ours):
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
    row_statistics = {name: np.array(column, np.float64) for name, column in cells.items()}
    table = Table(kind, values, rows, names, {}, labels, groups, row_statistics)
    if np.isnan(values[:, 0]).any():
        is_named = np.array(list(map(bool, rows))) & ("name" in roles)
        table = table.take(np.flatnonzero(is_named | ~np.isnan(values).all(axis=1)))
    table = _without_total(source, table)
    if not is_ours:
        table = checked_table(source, _square_as_such(table))
        table = marked_if_frequencies(table, source.path, layout.is_from_r)
        if table.feature_kind:
            _refuse_grouped_counts(source, layout, places)
        return table
    table = checked_table(source, table.with_stored_settings(settings))
    has_lost_rows = "idf" in row_statistics and not _has_orthogonal_columns(table.dense())
    return replace(table, is_partial=True) if has_lost_rows else table


def _own_roles(layout: Layout, extra_columns: list[str]) -> dict[str, int]:
    """The places of the columns that the header declares, but for any that `cut` has taken out."""
    roles = {"name": 0}
    for name in extra_columns:
        head, *cells = ("".join(row.cells[len(roles) :][:1]) for row in layout.sample)
        is_renamed = head not in extra_columns and not any(map(is_number, cells)) and any(cells)
        if head == name or is_renamed:
            roles[name] = len(roles)
    return roles


def _refuse_grouped_counts(source: Source, layout: Layout, places: list[int]) -> None:
    """Among whole frequencies, 2.736 is no fraction."""
    written = [row.cells[at] for row in layout.body for at in places if at < len(row.cells)]
    if any(cell.isdecimal() and cell != "0" for cell in written):
        decimal_mark(source, (cell for cell in written if "." in cell), are_counts=True)


def _has_orthogonal_columns(vectors: Array) -> bool:
    """True of an LSI space until a filter, such as head or grep, takes rows out of it."""
    axes = unit_rows(vectors.T.astype(np.float64))
    return bool(np.abs(np.triu(axes @ axes.T, 1)).max() < 0.01)


def _foreign_roles(source: Source, layout: Layout) -> dict[str, int]:
    """Which columns hold names, labels and groups."""
    rows = [row.cells for row in layout.body]
    is_square = layout.has_header and [clean(row[0]) for row in rows[:3]] == [
        clean(cell) for cell in layout.sample[0].cells[1:4]
    ]
    if is_square:
        return {"name": 0}
    header, roles = layout.header, {}
    for role, names in (("name", (*WORD, *ID)), ("label", LABEL), ("group", GROUP)):
        places = (at for name in names for at, heading in enumerate(header) if heading == name)
        # In a table of word frequencies, `class` and `name` are words like any other.
        if len(header) >= _WIDE:
            places = (at for at in places if not _holds_frequencies(rows, at))
        if (place := next(places, None)) is not None:
            roles[role] = place
    if header[:1] == [""]:
        # Beside a column of names, R's and pandas' own row names say nothing more.
        is_index = "name" in roles and _is_index(rows, roles["name"])
        roles.setdefault("index" if is_index else "name", 0)
    columns = columns_of(rows, layout.width)
    texts = [
        place
        for place, column in enumerate(columns)
        if place not in roles.values() and column.cells and not holds_numbers(rows, place)
    ]
    for place in texts:
        role = _role_of_text(layout, roles, place, [columns[at] for at in texts], columns[place])
        if role in roles or _are_documents(rows, place):
            head = layout.sample[0].cells[place] if layout.has_header else place + 1
            raise source.error(
                f"column '{head}' holds text; for documents, start with sem-cooc, "
                "and in a table keep a name, a label and numbers"
            )
        roles[role] = place
    return roles


def _role_of_text(
    layout: Layout, roles: dict[str, int], place: int, texts: list[Column], own: Column
) -> str:
    """Labels repeat and names do not. Failing that, names come first and labels last."""
    if "name" in roles or "label" in roles:
        return "label" if "name" in roles else "name"
    if own.repeats and sum(column.repeats for column in texts) == 1:
        return "label"
    is_last = place == layout.width - 1 and layout.header[-1:] != [""]
    never_repeats = own.distinct == len(own.cells) >= _ENOUGH_NAMES
    return "label" if is_last and not never_repeats else "name"


def _is_index(rows: list[list[str]], names_at: int) -> bool:
    """Whether the first column holds only row numbers, or the names again."""
    return all(row[0].strip().isdecimal() or row[:1] == row[names_at:][:1] for row in rows)


def _holds_frequencies(rows: list[list[str]], place: int) -> bool:
    """Numbered names and classes are whole, and stand at one end of the row."""
    is_inside = _NAMING_COLUMNS <= place < len(rows[0]) - 1 if rows else False
    return holds_numbers(rows, place) and (
        is_inside or any(_FRACTION.search(row[place]) for row in rows if place < len(row))
    )


def _are_documents(rows: list[list[str]], place: int) -> bool:
    """Sentences beside a few whole numbers, such as ratings, are not the names of vectors."""
    lengths = [len(row[place].split()) for row in rows if place < len(row)]
    if sum(lengths) <= LONGEST_NAME * len(lengths) or len(rows[0]) > _WIDE:
        return False
    return not any(is_number(cell) and _FRACTION.search(cell) for row in rows for cell in row)


def _without_total(source: Source, table: Table) -> Table:
    values = table.dense()
    is_named_so = len(values) > 2 and column_name(table.rows[-1]) in TOTAL
    if not is_named_so or not np.allclose(values[-1], np.nansum(values[:-1], axis=0), rtol=1e-3):
        return table
    note(f"{source.name}: leaving out the last row, which is the sum of the others")
    return table.take(np.arange(len(values) - 1))


def _square_as_such(table: Table) -> Table:
    """A square table holds counts or scores. Its diagonal, or one triangle, may be left blank."""
    if sorted(table.rows) != sorted(table.columns):
        return table
    values = table.dense()[:, renumbered(table.rows, table.columns)]
    values = np.where(np.isnan(values), values.T, values)
    values = whole_if_possible(np.where(np.isnan(values), 0, values))
    if values.dtype.kind == "i" and values.min() >= 0:
        return Table("counts", Csr.of(values), table.rows, table.rows)
    return Table("similarities", values, table.rows, table.rows)
