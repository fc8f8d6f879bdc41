"""Rows and cells, as people and spreadsheets save them. Every delimited file is read from here."""

import csv
import re
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from semtools.formats.streams.header import split_settings
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note

_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 8
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")

csv.field_size_limit(2**31 - 1)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """How a file's table is set out, judged from its opening."""

    delimiter: str
    # The header, or the first row of a table that has none, then some more rows.
    sample: list[Row]
    has_header: bool

    @property
    def header(self) -> list[str]:
        return [column_name(cell) for cell in self.sample[0].cells] if self.has_header else []

    @property
    def body(self) -> list[Row]:
        return self.sample[self.has_header :]

    @property
    def width(self) -> int:
        return len(self.sample[0].cells)

    def column(self, names: Iterable[str]) -> int | None:
        """The place of the first of these names that the header has."""
        header = self.header
        return next((header.index(name) for name in names if name in header), None)


def column_name(cell: str) -> str:
    """A header cell without its case, accents, spaces and settings: ` Word 1` gives `word1`."""
    name = unicodedata.normalize("NFKD", split_settings(cell)[0]).lower().replace("ı", "i")
    return "".join(character for character in name if character.isalnum())


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().lstrip("\ufeff"))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def find_layout(
    source: Source, is_header: Callable[[list[str]], bool], delimiters: str = "\t;,"
) -> Layout | None:
    """None if the file is blank. A header is sought below any title; without one, rows decide."""
    lines = source.opening.split("\n")
    lines = lines[: _SAMPLE_ROWS * 10] if source.is_short or len(lines) == 1 else lines[:-1]
    readings = {mark: _sample(lines, mark) for mark in delimiters}
    if not any(readings.values()):
        return None
    # Of delimiters that split about as many rows alike, the earlier is the less likely in a cell.
    ranked = sorted(delimiters, key=lambda mark: -round(_evenness(readings[mark]), 1))
    for mark in ranked:
        rows = readings[mark]
        for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            if (len(row.cells) > 1 or not _evenness(readings[ranked[0]])) and is_header(row.cells):
                return Layout(mark, rows[place:], has_header=True)
            if row.cells[1:] and _filled(row) == len(row.cells) and " " not in "".join(row.cells):
                # A full row of single words is no title, so what follows is no header.
                break
    if _evenness(readings[ranked[0]]) < 0.7:
        return Layout("\t", _sample(lines, "\t"), has_header=False)
    rows = readings[ranked[0]]
    titles = 0
    if _usual([_filled(row) for row in rows]) > 1:
        while _filled(rows[titles]) == 1 or rows[titles].cells[0].startswith("# "):
            titles += 1
            if titles == len(rows):
                return Layout(ranked[0], rows, has_header=False)
    if titles:
        note(f"{source.name}: taking what stands above line {rows[titles].line} as a title")
    return Layout(ranked[0], rows[titles:], has_header=False)


def _sample(lines: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(islice(_rows(lines, delimiter), _SAMPLE_ROWS))
    return rows


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _usual(widths: list[int]) -> int:
    return max(Counter(widths).items(), key=lambda item: item[::-1])[0]


def _evenness(rows: list[Row]) -> float:
    """The share of rows, from the first with several cells on, that have the usual number."""
    widths = [len(row.cells) for row in rows]
    start = next((at for at, width in enumerate(widths[:_MOST_TITLE_ROWS]) if width > 1), None)
    if start is None or 2 * start > len(widths) or _usual(widths[start:]) == 1:
        return 0
    # A title or a header may differ from the rows, if there are enough of them to tell.
    widths = widths[start + (len(widths) - start > 2) :]
    return widths.count(_usual(widths)) / len(widths) if _usual(widths) > 1 else 0


def read_rows(source: Source, layout: Layout) -> Iterator[Row]:
    """The rows below the header, without blank ones and without repeats of the header."""
    first = layout.sample[0]
    line = first.line
    try:
        for line, cells in _rows(source.lines(), layout.delimiter, first.line):
            is_header = layout.has_header and cells[1:] == first.cells[1:]
            if not (is_header and clean(cells[0]) == clean(first.cells[0])):
                yield Row(line, cells)
    except csv.Error:
        raise source.error(
            "a quoted cell after this is not closed properly; mend it", line
        ) from None


def _rows(lines: Iterable[str], delimiter: str, start: int = 1) -> Iterator[Row]:
    lines = islice(lines, start - 1, None)
    split = _split_tabs(lines) if delimiter == "\t" else _split_quoted(lines, delimiter)
    for line, cells in split:
        if any(cell and not cell.isspace() for cell in cells):
            yield Row(line + start, cells)


def _split_quoted(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    ended = (line + "\n" for line in lines)
    if delimiter == " ":
        yield from enumerate(line.split() for line in ended)
        return
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 0
    for cells in reader:
        yield line, cells
        line = reader.line_num


def _split_tabs(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote cells, and most programs do not: a quote counts only if well formed."""
    source = iter(lines)
    ahead: deque[str] = deque()
    number = 0
    while (line := ahead.popleft() if ahead else next(source, None)) is not None:
        cells, taken = line.split("\t"), list[str]()
        if line.startswith('"') or '\t"' in line:
            following = _continuation(ahead, source, taken, line.count("\t"))
            try:
                cells = next(csv.reader(chain([line + "\n"], following), "excel-tab", strict=True))
            except csv.Error:
                ahead.extendleft(reversed(taken))
                taken = []
        yield number, cells
        number += 1 + len(taken)


def _continuation(
    ahead: deque[str], source: Iterator[str], taken: list[str], tabs: int
) -> Iterator[str]:
    """The lines that an open quote may run on to: any but a row like the one it began in."""
    while (line := ahead.popleft() if ahead else next(source, None)) is not None:
        taken.append(line)
        if tabs and line.count("\t") == tabs and '"\t' not in line:
            return
        yield line + "\n"


def decimal_mark(source: Source, cells: Iterable[str], are_counts: bool = False) -> str:
    """`.` or `,`, refusing numbers whose mark may as well separate thousands."""
    marked = [cell.strip() for cell in cells if is_number(cell) and not {".", ","}.isdisjoint(cell)]
    mark = "," if any("," in cell for cell in marked) else "."
    if marked and (mark == "," or are_counts) and all(map(_GROUPED.fullmatch, marked)):
        raise source.error(
            f"in {marked[0]} the mark may be a decimal point or separate thousands; "
            "save the numbers without grouping, or with another number of decimals"
        )
    return mark
