"""Reading a table from TSV or CSV: ours, or one that a person or another program made."""

from dataclasses import replace
from typing import Any, get_args

from semtools.formats.column_names import FIRST, SECOND
from semtools.formats.streams.header import split_settings
from semtools.formats.streams.records import Layout, column_name, find_layout, is_number
from semtools.formats.streams.sources import Source
from semtools.formats.tables.tsv_columns import holds_numbers
from semtools.formats.tables.tsv_dense import read_dense
from semtools.formats.tables.tsv_sparse import read_sparse, sparse_places
from semtools.formats.tables.tsv_writer import unguarded
from semtools.table import Kind, Table


def read_tsv(source: Source, limit: int | None = None) -> Table:
    """With a limit, stops early in a long dense table."""
    layout = _layout(source)
    settings: dict[str, str] = {}
    for cell in layout.sample[0].cells[:3] if layout.has_header else []:
        settings = settings or split_settings(cell)[1]
    if "tokens" in layout.header and settings and "kind" not in settings:
        raise source.error("these are documents, not a table; count them first with sem-cooc")
    if settings and settings.get("kind") not in get_args(Kind):
        raise source.error("its header names no known kind of table; upgrade semtools")
    places = sparse_places(layout, settings)
    if places:
        table = read_sparse(source, layout, settings, places)
    else:
        table = read_dense(source, layout, settings, limit)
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
    while (
        len(layout.sample) > 2
        and layout.width < len(layout.sample[1].cells)
        and not any(is_number(cell) for row in layout.sample[:2] for cell in row.cells)
    ):
        # Of two rows of words above the numbers, the narrower is a title.
        layout = replace(layout, sample=layout.sample[1:])
    first, *rest = (row.cells for row in layout.sample)
    numeric = [at for at in range(len(first)) if holds_numbers(rest or [first], at)]
    if not numeric or layout.width < 2:
        raise source.error("this is not a table of numbers; for text, start with sem-cooc")
    is_counting = len(numeric) > 1 and [first[at] for at in numeric] in (
        [str(number + start) for number in range(len(numeric))] for start in (0, 1)
    )
    is_named = column_name(first[0]) in ("", "word", "id") and (is_counting or not first[0])
    has_words = any(first[at].strip() and not is_number(first[at]) for at in numeric)
    # pandas numbers the columns of an array.
    is_over_fractions = is_counting and any("." in row[-1] for row in rest)
    return replace(layout, has_header=has_words or is_named or is_over_fractions)
