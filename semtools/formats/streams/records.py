"""Rows and cells, as people and spreadsheets save them. Every delimited file is read from here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice, repeat
from typing import NamedTuple

from semtools.formats.streams.header import split_settings
from semtools.formats.streams.sources import Source
from semtools.formats.streams.splitting import QuotingError, Split, split_lines
from semtools.runtime.progress import note

_SAMPLE_ROWS = 200
_SAMPLE_LINES = 10 * _SAMPLE_ROWS
_MOST_TITLE_ROWS = 8
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
# R's write.table quotes its headings and the row names, and puts no heading above those.
_R_TABLE = re.compile(r'(?:"[^"\n]*"[ \t])*"[^"\n]*" *\n"[^"\n]*"([ \t])\S')
# R's write.csv and pandas number the rows under an empty heading.
_NUMBERED_TABLE = re.compile(r'(?:"")?([,;\t])(?:[^,;\t\n]++\1)*[^,;\t\n]++\n"?\d+"?\1')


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
    # Whether the file has no heading above its row names, so that an empty one was supplied.
    is_from_r: bool = False

    def with_corner(self) -> "Layout":
        """With an empty first heading, if each row has one cell more than the header."""
        if not self.has_header or {len(row.cells) for row in self.body} != {self.width + 1}:
            return self
        line, headings = self.sample[0]
        return Layout(self.delimiter, [Row(line, ["", *headings]), *self.body], True, True)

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
    source: Source,
    is_header: Callable[[list[str]], bool],
    delimiters: str = "\t;,",
    quiet: bool = False,
) -> Layout | None:
    """None if the file is blank. A header is sought below any title; without one, rows decide."""
    lines = source.opening.split("\n", _SAMPLE_LINES)
    if len(lines) > _SAMPLE_LINES or (not source.is_short and len(lines) > 1):
        lines.pop()
    if source.has_header:
        return Layout(",", rows, has_header=True) if (rows := _sample(lines, ",")) else None
    if found := _R_TABLE.match(source.opening) or _NUMBERED_TABLE.match(source.opening):
        exported = Layout(found[1], _sample(lines, found[1]), has_header=True).with_corner()
        if exported.body and not exported.header[0]:
            return exported
    layout = _layout(lines, is_header, "," if source.is_sheet else delimiters)
    if layout and not (layout.has_header or quiet):
        note_title(source, layout)
    return layout


def note_title(source: Source, layout: Layout) -> None:
    first = layout.sample[0].line
    if "".join(source.opening.split("\n", first)[: first - 1]).strip(' \t;,"'):
        note(f"{source.name}: taking what stands above line {first} as a title")


def _layout(
    lines: list[str], is_header: Callable[[list[str]], bool], delimiters: str
) -> Layout | None:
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
        mark = delimiters[0]
        return Layout(mark, readings[mark], has_header=False) if readings[mark] else None
    rows = readings[ranked[0]]
    titles = 0
    if _usual([_filled(row) for row in rows]) > 1:
        while _filled(rows[titles]) == 1 or rows[titles].cells[0].startswith("# "):
            titles += 1
            if titles == len(rows):
                return Layout(ranked[0], rows, has_header=False)
    return Layout(ranked[0], rows[titles:], has_header=False)


def _sample(lines: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(QuotingError):
        split = (Row(number + 1, cells) for number, cells, _ in split_lines(lines, delimiter))
        rows.extend(islice((row for row in split if not _is_blank(row.cells)), _SAMPLE_ROWS))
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


def read_rows(source: Source, layout: Layout, keep_empty: bool = False) -> Iterator[Row]:
    """The rows below the header, without blank ones and without repeats of the header.

    With `keep_empty`, a row that is blank on purpose, as `""` is, comes with no cells.
    """
    first = layout.sample[0]
    line, last_name = first.line, first.cells[-1] if layout.has_header else None
    # Every line of a Parquet file, and of a sheet of one column, is a row.
    every_line = source.has_header or (source.is_sheet and layout.width == 1)
    # R puts every string in quotes, headings too, so a bare NA is a missing value.
    may_lack = layout.has_header and source.opening.startswith('"') and not source.is_sheet
    try:
        for number, cells, text in islice(_split_from(source, layout), layout.has_header, None):
            line = first.line + number
            if may_lack and "NA" in cells and '"NA"' not in text:
                cells = ["" if cell == "NA" else cell for cell in cells]
            # In one column, a cell that is like the header may well be data.
            is_like_header = len(cells) > 1 and cells[-1] == last_name
            if _is_blank(cells):
                if keep_empty and (every_line or '"' in text):
                    yield Row(line, [])
            elif not (is_like_header and list(map(clean, cells)) == list(map(clean, first.cells))):
                yield Row(line, cells)
    except QuotingError:
        raise source.error(
            "a quoted cell after this is not closed properly; mend it", line
        ) from None


def _split_from(source: Source, layout: Layout) -> Split:
    above = layout.sample[0].line - 1
    if not source.sheet_rows:
        return split_lines(islice(source.lines(), above, None), layout.delimiter)
    titles = sum(1 for _ in split_lines(source.opening.split("\n", above)[:above], ","))
    return zip(count(), islice(source.sheet_rows(), titles, None), repeat(""))


def _is_blank(cells: list[str]) -> bool:
    return not (cells and (cells[0].strip() or "".join(cells).strip()))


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
