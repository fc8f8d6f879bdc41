"""Splitting lines into cells, by the rules of quoting that go with each delimiter."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec, module_from_spec
from itertools import chain
from typing import Any

from semtools.formats.streams.header import declared_kind

_SPACED_CELL = re.compile(r'"((?:[^"\\\s]|\\.)(?:[^"\\]|\\.)*)"(?!\S)|(\S+)')


def _own_csv() -> Any:
    """A copy of the csv parser for long cells: its limit belongs to all who import the module."""
    spec: Any = find_spec("_csv")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_csv = _own_csv()
QuotingError = _csv.Error
# Each row's first line, counted from 0, its cells, and the text of one of its lines.
Split = Iterator[tuple[int, list[str], str]]


def split_lines(lines: Iterable[str], delimiter: str) -> Split:
    if delimiter == " ":
        return ((number, _split_spaces(line), line) for number, line in enumerate(lines))
    return _split_tabs(lines) if delimiter == "\t" else _split_quoted(lines, delimiter)


def _split_spaces(line: str) -> list[str]:
    """R and stylo put names in quotes."""
    if '"' not in line:
        return line.split()
    return [name.replace('\\"', '"') or bare for name, bare in _SPACED_CELL.findall(line)]


def _split_quoted(lines: Iterable[str], delimiter: str) -> Split:
    text = ""
    ended = ((text := line) + "\n" for line in lines)
    reader = _csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    for cells in reader:
        yield number, cells, text
        number = reader.line_num


def _split_tabs(lines: Iterable[str]) -> Split:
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
    # R writes a quote within a quoted cell as \".
    if '\\"' in line and all(map(_SPACED_CELL.fullmatch, cells)):
        return [_split_spaces(cell)[0] for cell in cells], 1
    return cells, 1
