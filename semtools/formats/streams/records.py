"""Rows and cells, as people and spreadsheets save them. Every delimited file is read from here."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, NamedTuple

from semtools.formats.streams.header import declared_kind, split_settings
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note

_SAMPLE_ROWS = 200
_SAMPLE_LINES = 10 * _SAMPLE_ROWS
_MOST_TITLE_ROWS = 8
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")

_SPACED_CELL = re.compile(r'"((?:[^"\\\s]|\\.)(?:[^"\\]|\\.)*)"(?!\S)|(\S+)')


def _own_csv() -> Any:
    """A copy of the csv parser for long cells: its limit belongs to all who import the module."""
    spec: Any = find_spec("_csv")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_csv = _own_csv()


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
    with suppress(_csv.Error):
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


def read_rows(source: Source, layout: Layout, keep_empty: bool = False) -> Iterator[Row]:
    """The rows below the header, without blank ones and without repeats of the header.

    With `keep_empty`, a row that is blank on purpose, as `""` is, comes with no cells.
    """
    first = layout.sample[0]
    line, last_name = first.line, first.cells[-1] if layout.has_header else None
    # Every line of a Parquet file, and of a sheet of one column, is a row.
    every_line = source.has_header or (source.is_sheet and layout.width == 1)
    empty_mark = ("" if every_line else '"') if keep_empty else None
    rows = _rows(source.lines(), layout.delimiter, first.line, empty_mark)
    try:
        for row in islice(rows, layout.has_header, None):
            line, cells = row
            # In one column, a cell that is like the header may well be data.
            is_like_header = len(cells) > 1 and cells[-1] == last_name
            if not (is_like_header and list(map(clean, cells)) == list(map(clean, first.cells))):
                yield row
    except _csv.Error:
        raise source.error(
            "a quoted cell after this is not closed properly; mend it", line
        ) from None


def _rows(
    lines: Iterable[str],
    delimiter: str,
    start: int = 1,
    empty_mark: str | None = None,
) -> Iterator[Row]:
    """A blank row is left out unless its line holds `empty_mark`."""
    lines = islice(lines, start - 1, None)
    if delimiter == " ":
        split = ((number, _split_spaces(line), line) for number, line in enumerate(lines))
    elif delimiter != "\t":
        split = _split_quoted(lines, delimiter)
    else:
        split = _split_tabs(lines)
    for number, cells, text in split:
        if cells and (cells[0].strip() or "".join(cells).strip()):
            yield Row(number + start, cells)
        elif empty_mark is not None and empty_mark in text:
            yield Row(number + start, [])


# Each row's first line, counted from 0, its cells, and the text of one of its lines.
_Split = Generator[tuple[int, list[str], str], None, None]


def _split_spaces(line: str) -> list[str]:
    """R and stylo put names in quotes."""
    if '"' not in line:
        return line.split()
    return [name.replace('\\"', '"') or bare for name, bare in _SPACED_CELL.findall(line)]


def _split_quoted(lines: Iterable[str], delimiter: str) -> _Split:
    text = ""
    ended = ((text := line) + "\n" for line in lines)
    reader = _csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    for cells in reader:
        yield number, cells, text
        number = reader.line_num


def _split_tabs(lines: Iterable[str]) -> _Split:
    """Spreadsheets quote cells, and most programs do not: a quote counts only if well formed."""
    source = iter(lines)
    ahead: deque[str] = deque()
    number = width = 0
    while (line := ahead.popleft() if ahead else next(source, None)) is not None:
        cells, length = line.split("\t"), 1
        if line.startswith('"') or '\t"' in line:
            cells, length = _unquoted(line, cells, width, ahead, source)
        yield number, cells, line
        number += length
        width = len(cells) if line else width


def _unquoted(
    line: str, cells: list[str], width: int, ahead: deque[str], source: Iterator[str]
) -> tuple[list[str], int]:
    """A row's cells and number of lines. Tabs alone give `cells`; `width` is the last row's."""
    # A line is a whole row if it is as wide as the last, or holds a quote as a word by itself.
    has_lone_quote = not width and '"' in cells[:-1] and not declared_kind(line)
    is_whole = len(cells) == width > 1 or has_lone_quote or line == '"'
    taken: list[str] = []

    def continuation() -> Iterator[str]:
        while (more := ahead.popleft() if ahead else next(source, None)) is not None:
            taken.append(more)
            is_alike = more.count("\t") == len(cells) - 1
            if is_alike and (is_whole or (len(cells) > 1 and '"\t' not in more)):
                return
            yield more + "\n"

    with suppress(_csv.Error):
        parsed = next(
            _csv.reader(chain([line + "\n"], continuation()), delimiter="\t", strict=True)
        )
        if not is_whole or len(parsed) == len(cells):
            return parsed, 1 + len(taken)
    ahead.extendleft(reversed(taken))
    return cells, 1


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
