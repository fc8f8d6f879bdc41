"""Tables that list their cells: `word1 word2 count`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import numpy as np

from semtools.arrays import Array
from semtools.formats.column_names import DOCUMENT, FIRST, LABEL, SECOND, TOTAL, WORD
from semtools.formats.streams.header import split_settings
from semtools.formats.streams.records import Layout, clean, column_name
from semtools.formats.streams.sources import Source
from semtools.formats.tables.bulk import numbers
from semtools.formats.tables.cells import repeated_cell
from semtools.formats.tables.listed_cells import ListedCells, mirrored
from semtools.formats.tables.tsv_columns import (
    holds_numbers,
    parsed_columns,
    renumbered,
    whole_if_possible,
)
from semtools.runtime.progress import note
from semtools.sparse.csr import Csr
from semtools.sparse.symmetry import is_symmetric
from semtools.table import Kind, Table
from semtools.text.lexicon import Lexicon, Spans, padded

_TERMS = ("word", "term", "terms", "feature")
_DISTANCES = ("distance", "uzaklik")
_SCORES = ("score", "similarity", "sim", "benzerlik", *_DISTANCES)
_COUNTS = ("count", "counts", "frequency", "freq", "n", "sayi", "frekans")


def sparse_places(layout: Layout, settings: dict[str, str]) -> list[int] | None:
    """Where word1, word2 and the value are, if the table lists cells."""
    first, second = layout.column(FIRST), layout.column(SECOND)
    rows = [row.cells for row in layout.body]
    if settings and split_settings(layout.sample[0].cells[0])[1] and layout.header[0] in WORD:
        return None
    if layout.header[:3] == ["query", "word", "score"]:
        return [0, 1, 2]
    if not settings and (tidy := _tidy_places(layout)):
        return tidy
    if first is not None and second is not None:
        # Named rows of numbers are a dense table, even if two of its columns are called w1 and w2.
        if (
            holds_numbers(rows, max(first, second))
            and 0 not in (first, second)
            and not holds_numbers(rows, 0)
        ):
            return None
        others = (at for at in range(layout.width) if at not in (first, second))
        value = layout.column(_SCORES + _COUNTS)
        value = (
            next((at for at in others if holds_numbers(rows, at)), None) if value is None else value
        )
        return None if value is None else [first, second, value]
    is_triple = [holds_numbers(rows, at) for at in range(layout.width)] == [False, False, True]
    has_row_names = layout.header[:1] == [""]
    return [0, 1, 2] if is_triple and not has_row_names and layout.column(LABEL) is None else None


def _tidy_places(layout: Layout) -> list[int] | None:
    """Where the word, the document and the count are, in a table that has nothing else."""
    places = [layout.column(names) for names in (_TERMS, DOCUMENT, _COUNTS)]
    found = [place for place in places if place is not None]
    return found if len(found) == 3 == sum(map(bool, layout.header)) else None


def read_sparse(
    source: Source, layout: Layout, settings: dict[str, str], places: list[int]
) -> Table:
    is_ours = bool(settings)
    value_name = layout.header[places[2]] if layout.has_header else ""
    is_scores = value_name in _SCORES
    kind = cast(Kind, settings.pop("kind", "similarities" if is_scores else "counts"))
    types: list[Any] = [None] * layout.width
    types[places[0]], types[places[1]], types[places[2]] = str, str, np.float64
    are_whole = kind == "counts" and settings.get("weight", "flat") == "flat"
    lexicons, cells = (Lexicon(), Lexicon()), ListedCells(source.budget)
    listed, total = 0, 0.0
    spelled: Callable[[str], str] = str if is_ours else clean
    for columns in parsed_columns(source, layout, types, is_ours, are_counts=kind == "counts"):
        first, second, value = (columns[sorted(places).index(place)] for place in places)
        pairs, data = [_spans(first), _spans(second)], numbers(value)
        if idle := _idle_rows(source, pairs, data, total if is_ours else None):
            pairs = [Spans(each.text, *np.delete(each[1:], idle, axis=1).copy()) for each in pairs]
            data = np.delete(data, idle)
        ids = [lexicon.intern(words) for lexicon, words in zip(lexicons, pairs, strict=True)]
        cells.append(ids[0], ids[1], whole_if_possible(data) if are_whole else data)
        listed, total = listed + int(np.count_nonzero(data)), total + data.sum()
    if not len(cells.data):
        raise source.error("it has a header and no rows; check the stage that wrote it")
    names, heads = (list(map(spelled, lexicon.words())) for lexicon in lexicons)
    is_square = "columns" not in settings and (is_ours or not _tidy_places(layout))
    rows = [
        name for name in dict.fromkeys(names + heads if is_square else names) if name or is_ours
    ]
    heading = rows if is_square else _in_order(list(dict.fromkeys(heads)))
    row_of, column_of = renumbered(names, rows), renumbered(heads, heading)
    has_blank = min(row_of.min(), column_of.min()) < 0 and any(
        min(row_of[firsts].min(), column_of[seconds].min()) < 0 for firsts, seconds, _ in cells
    )
    if has_blank:
        raise source.error("a row lacks a word; write each as word1, word2, number")
    is_whole = cells.data.dtype.kind == "i"
    are_counts = kind == "counts" and (is_ours or value_name in _COUNTS or is_whole)

    def refuse_repeats(firsts: Array, seconds: Array) -> None:
        if not are_counts and (twice := repeated_cell(firsts, seconds)) is not None:
            pair = f"{rows[firsts[twice]]}, {heading[seconds[twice]]}"
            raise source.error(f"the pair {pair} has two scores, which cannot be added; keep one")

    values = cells.matrix((len(rows), len(heading)), (row_of, column_of), refuse_repeats)
    del cells
    if settings.get("columns") == "other" and rows != heading:
        del settings["columns"]
    if not is_ours and not is_square:
        return Table(kind, values, rows, heading, column_kind="documents")
    if not is_ours:
        values = _both_ways(source, values)
        return Table(kind, values, rows, heading, _named_measure(value_name, values))
    return _as_written(Table(kind, values, rows, heading), settings, listed)


def _in_order(columns: list[str]) -> list[str]:
    """Documents that were numbered go by their numbers; other columns stay as they were met."""
    numbers = list(map(str, range(1, len(columns) + 1)))
    return numbers if set(numbers) == set(columns) else columns


def _as_written(table: Table, settings: dict[str, str], listed: int) -> Table:
    """Our table with its settings, marked if a filter such as head or grep has taken pairs out."""
    pairs = settings.pop("pairs", "")
    table = table.with_stored_settings(settings)
    if pairs.isdecimal():
        is_filtered = listed < float(pairs)
    else:
        # Where the header gives no number, a cut shows only if it broke the symmetry.
        were_symmetric = table.kind == "counts" and "context" in settings and "side" not in settings
        is_filtered = were_symmetric and not table.is_symmetric
    return replace(table, is_pruned=True, is_filtered=True) if is_filtered else table


def _idle_rows(source: Source, pairs: list[Spans], data: Array, above: float | None) -> list[int]:
    """The rows that a spreadsheet adds: empty ones, and one with the total.

    In our tables a word may be empty, so there a total must add up, with the sum `above` these.
    """
    idle, is_gap = [], ~np.isfinite(data)
    lacks_word = (pairs[0].starts == pairs[0].stops) | (pairs[1].starts == pairs[1].stops)
    for row in np.flatnonzero(is_gap | lacks_word).tolist():
        first, second = (
            clean(each.text[each.starts[row] : each.stops[row]].tobytes().decode())
            for each in pairs
        )
        if is_gap[row] and (first or second):
            raise source.error(f"the pair {first}, {second} has no finite number; give it one")
        is_total = column_name(first or second) in TOTAL and (
            above is None or 0 < np.round(data[row]) == np.round(above + np.nansum(data[:row]))
        )
        if is_total:
            note(f"{source.name}: leaving out the row of the total")
        if is_total or is_gap[row]:
            idle.append(row)
    return idle


def _named_measure(value_name: str, values: Csr) -> dict[str, str]:
    """What another tool's header says of its numbers, where they alone could mislead."""
    if value_name in _SCORES:
        return {"measure": "distance" if value_name in _DISTANCES else "similarity"}
    size = values.shape[0]
    look_like_distances = values.cells == size * (size - 1)
    return {"measure": "count"} if value_name in _COUNTS and look_like_distances else {}


def _spans(column: Any) -> Spans:
    _, offsets, text = column.buffers()
    edges = np.frombuffer(offsets, np.int32, len(column) + 1).astype(np.int64)
    return Spans(padded(text.to_pybytes()), edges[:-1], edges[1:])


def _both_ways(source: Source, values: Csr) -> Csr:
    """A table that gives no pair in both orders means each for both."""
    both = None if is_symmetric(values) else mirrored(values, source.budget)
    if both:
        note(f"{source.name} gives each pair in one order only; taking it for both")
    return both or values
