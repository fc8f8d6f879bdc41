"""Reading a table of features for sem-classify."""

from collections.abc import Callable
from dataclasses import replace

from semtools.api.table_input import Selection
from semtools.api.text_input import TextOptions
from semtools.errors import UsageError
from semtools.formats.column_names import LABEL
from semtools.formats.documents.columns import Column
from semtools.formats.documents.options import Fields
from semtools.formats.streams.records import Layout, clean, column_name, find_layout
from semtools.formats.streams.sources import Source
from semtools.formats.tables.checks import without_unmeasured
from semtools.formats.tables.reader import read_table
from semtools.runtime.progress import note, some
from semtools.table import Table

_ROWS_JUDGED = 20


def _layout(source: Source) -> Layout | None:
    return find_layout(source, lambda cells: False, "\t;, ", quiet=True)


def read_features(
    source: Source | Table,
    options: TextOptions,
    selection: Selection,
    prepare: Callable[[Table], Table],
) -> Table:
    fields = () if isinstance(source, Table) else ("id_field", "label_field", "group_field")
    if options.without(*fields).given:
        raise UsageError("the options for text apply only to documents, not to a table; drop them")
    if isinstance(source, Table):
        table = without_unmeasured(source)
    else:
        with source:
            table = read_table(source, selection.max_words)
        if options.given:
            table = _with_fields(source, table, options.fields)
        elif table.is_foreign and table.labels and Column(table.rows).repeats:
            _note_label(source)
    if table.is_square:
        # Its columns are the features, and must stay when rows are selected.
        table = replace(table, column_kind="other")
    return selection.select(prepare(table).top(selection.max_words))


def _note_label(source: Source) -> None:
    """The column that was taken for names could as well be the label."""
    header = layout.sample[0].cells if (layout := _layout(source)) else []
    if set(map(column_name, header)).isdisjoint(LABEL):
        note("taking the later of two columns of text as the label; --label-field names the other")


def _with_fields(source: Source, table: Table, fields: Fields) -> Table:
    """The table with its names, labels and groups from the columns that the user named."""
    given = {role: getattr(fields, role) for role in ("id", "label", "group")}
    taken = [column_name(name) for name in given.values() if name]
    cells = {role: _cells(source, table, name) for role, name in given.items() if name}
    kept = [at for at, name in enumerate(table.columns) if column_name(name) not in taken]
    if not kept:
        raise source.error("no column of numbers is left; give a table of features")
    return replace(
        table,
        values=table.dense()[:, kept],
        columns=[table.columns[at] for at in kept],
        rows=cells.get("id", table.rows),
        labels=cells.get("label", table.labels),
        groups=cells.get("group", table.groups),
    )


def _cells(source: Source, table: Table, name: str) -> list[str]:
    wanted, numeric = column_name(name), list(map(column_name, table.columns))
    if wanted in numeric:
        return [f"{value:.15g}" for value in table.dense()[:, numeric.index(wanted)].tolist()]
    layout = _layout(source)
    header, *rows = [row.cells for row in layout.sample[:_ROWS_JUDGED]] if layout else [[]]
    if wanted in (names := list(map(column_name, header))):
        # The reader has given each column of text a role by its place; find this one.
        place = names.index(wanted)
        first = [clean("".join(row[place : place + 1])) for row in rows]
        for column in (table.rows, table.labels, table.groups):
            if column and column[: len(first)] == first:
                return column
    raise source.error(f"no column is called '{name}' among {some(table.columns, 6)}; check it")
