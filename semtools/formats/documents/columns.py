"""Which column or field holds a document's text, label, id and group."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from semtools.formats.column_names import CLASS, GROUP, ID, LIKE_CLASS, LIKE_TEXT, NO_CLASS, TEXT
from semtools.formats.documents.options import Fields, Input, ReadOptions
from semtools.formats.streams.records import Layout, column_name, find_layout, is_number
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import some

_SETTLING_NAMES = {"id": ID, "label": CLASS, "group": GROUP, "text": TEXT}
KNOWN_NAMES = {*ID, *CLASS, *GROUP, *TEXT, *LIKE_TEXT, *LIKE_CLASS}
# With these too, a first row is a header.
_HEADINGS = {*NO_CLASS, "authors", "year", "yil"} - {""}
_BARRED_HEADER = re.compile(r"(?i)(?=.*\|)(?:\w++\|)*(?:text|metin)(?:\|\w++)*\n")
_DATE = re.compile(r"\s*\d{1,4}[-./]\d\d?[-./]\d")
# In words. A longer cell is a text.
LONGEST_NAME = 4
_LONGEST_HEADING = 3
# With fewer rows than this, labels need not repeat.
_FEW_ROWS = 10
_HIGHEST_CLASS = 1000


class Places(NamedTuple):
    id: int | None
    label: int | None
    group: int | None
    text: int


class Column:
    """What a column's first cells say of it."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell for cell in map(str.strip, cells) if cell]
        self.distinct = len(set(self.cells))
        self._lengths = [len(cell.split(None, 1000)) for cell in self.cells]
        self.is_numeric = all(map(is_number, self.cells))
        self.mean_words = sum(self._lengths) / max(len(self.cells), 1)

    @property
    def is_prose(self) -> bool:
        return self.mean_words >= 1.5 and (self.mean_words > LONGEST_NAME or not self.repeats)

    @property
    def is_terse(self) -> bool:
        return 0 < max(self._lengths, default=0) <= LONGEST_NAME

    @property
    def repeats(self) -> bool:
        return len(self.cells) >= _FEW_ROWS and 4 * self.distinct <= len(self.cells)

    @property
    def may_be_ids(self) -> bool:
        are_numbered = all(any(map(str.isdigit, cell)) for cell in self.cells)
        is_enough = self.distinct >= (3 if are_numbered else _FEW_ROWS)
        return self.is_terse and self.distinct == len(self.cells) and is_enough

    @property
    def may_be_labels(self) -> bool:
        numbers = (float(cell.replace(",", ".")) for cell in self.cells)
        is_measure = self.is_numeric and any(abs(n) > _HIGHEST_CLASS or n % 0.5 for n in numbers)
        are_rare = len(self.cells) >= _FEW_ROWS and self.distinct > 0.9 * len(self.cells)
        return self.is_terse and not (self.may_be_ids or is_measure or are_rare)


def columns_of(rows: Sequence[Sequence[str]], width: int) -> list[Column]:
    return [Column([row[at] for row in rows if at < len(row)]) for at in range(width)]


def document_layout(source: Source, fields: Fields) -> Layout | None:
    """How the file is set out if it is a table of documents; None if it is blank."""
    names = {column_name(fields.text)} if fields.text else set(TEXT)

    def is_header(cells: list[str]) -> bool:
        # A number names a column that has no header.
        return any(column_name(cell) in names and not is_number(cell) for cell in cells[:200])

    has_bars = _BARRED_HEADER.match(source.opening)
    layout = find_layout(source, is_header, "|" if has_bars else "\t;,", quiet=True)
    if layout is None or layout.has_header:
        return layout
    if is_header([source.opening.lstrip().partition("\n")[0]]):
        # One column, whose texts happen to hold the same number of commas.
        return find_layout(source, is_header, "\t", quiet=True)
    return replace(layout, has_header=_starts_with_header(layout, fields))


def are_headings(cells: list[str]) -> bool:
    return all(len(cell.split()) <= _LONGEST_HEADING for cell in cells)


def _starts_with_header(layout: Layout, fields: Fields) -> bool:
    """Headings are short words that are known, or that do not come again in their columns."""
    first, *rest = (row.cells for row in layout.sample)
    columns = columns_of(rest, len(first))
    # A form's headings are whole questions, but they stand above a column of dates.
    has_times = any(
        len(column.cells) > 2 and all(map(_DATE.match, column.cells)) and not _DATE.match(cell)
        for cell, column in zip(first, columns, strict=True)
    )
    if has_times or not are_headings(first) or any(map(is_number, first)):
        return has_times
    if any(cell.strip() in column.cells for cell, column in zip(first, columns, strict=True)):
        return False
    known = KNOWN_NAMES | _HEADINGS | {column_name(name) for name in vars(fields).values() if name}
    if not known.isdisjoint(map(column_name, first)):
        return True
    is_terse = all(len(cell.split()) <= 1 for cell in first)
    return any(
        (column.is_numeric and column.cells)
        or column.repeats
        or (is_terse and not column.is_terse and column.is_prose)
        for column in columns
    )


def text_candidates(names: Sequence[str], columns: Mapping[int, Column]) -> list[int]:
    """The columns of prose that are not far shorter than the longest; a usual name decides."""
    longest = max((column.mean_words for column in columns.values()), default=0)
    long = [at for at, column in columns.items() if 3 * column.mean_words > longest]
    if not longest:
        # The first text is longer than the opening, or there is none.
        return [at for at in columns if names[at] in LIKE_TEXT]
    named = [at for at in long if names[at] in LIKE_TEXT and not columns[at].is_numeric]
    prose = [at for at in long if columns[at].is_prose and names[at] not in LIKE_CLASS]
    if len(prose) > 1 and (wordy := [at for at in prose if not columns[at].is_terse]):
        prose = wordy
    return named or prose or (long if len(names) == 1 and names[0] not in LIKE_CLASS else [])


def find_places(
    source: Input,
    reading: ReadOptions,
    header: Sequence[str] | None,
    rows: Sequence[Sequence[str]],
    has_label: bool = False,
) -> Places:
    """The roles of the columns, by the user's word, the header, or else the first rows.

    Columns without a header go by their numbers. With `has_label`, as in a class's folder,
    no column is taken for the label by its content alone.
    """
    shown = [cell.strip() for cell in header or map(str, range(1, len(rows[0]) + 1))]
    names = list(map(column_name, shown))
    places = {role: _named(source, reading, role, shown, names) for role in _SETTLING_NAMES}
    text, label = places["text"], places["label"]
    if text is not None and (label is not None or len(names) == 1) and header:
        return Places(places["id"], label, places["group"], text)
    columns = enumerate(columns_of(rows, len(names)))
    free = {at: column for at, column in columns if at not in places.values()}
    if text is None:
        text = _only_text(source, shown, text_candidates(names, free))
        del free[text]
        if header and any(column.is_prose for column in free.values()):
            reading.note(source, f"taking '{shown[text]}' as the text; --text-field names another")
    if not header and places["id"] is None and label != 0 and 0 in free and free[0].may_be_ids:
        places["id"] = 0
    if label is None:
        label = _only_label(source, reading, shown, free, has_label)
    return Places(places["id"], label, places["group"], text)


def _named(
    source: Input, reading: ReadOptions, role: str, shown: list[str], names: list[str]
) -> int | None:
    given = getattr(reading.fields, role)
    if shown.count(given) == 1:
        return shown.index(given)
    others = {column_name(name) for name in vars(reading.fields).values() if name}
    wanted = (
        [column_name(given)] if given else [n for n in _SETTLING_NAMES[role] if n not in others]
    )
    name = next((name for name in wanted if name in names), None)
    if name is None and given:
        raise source.error(
            f"no field is called '{given}' among {some(shown)}; name one with --{role}-field"
        )
    if name is not None and names.count(name) > 1:
        raise source.error(f"two fields are called '{name}'; rename one")
    return None if name is None else names.index(name)


def _only_text(source: Input, shown: list[str], candidates: list[int]) -> int:
    if len(candidates) == 1:
        return candidates[0]
    problem = f"none of its fields ({some(shown)}) is called 'text' or holds sentences"
    if candidates:
        problem = f"the text may be in any of the fields {some([shown[at] for at in candidates])}"
    raise source.error(f"{problem}; name one with --text-field")


def _only_label(
    source: Input, reading: ReadOptions, shown: list[str], free: dict[int, Column], has_label: bool
) -> int | None:
    names = list(map(column_name, shown))
    named = [
        at
        for at, column in free.items()
        if names[at] in LIKE_CLASS and (column.cells or not source.is_short)
    ]
    others = [
        at
        for at, column in free.items()
        if column.may_be_labels
        and not (has_label or at in named or names[at] in NO_CLASS or shown[at][0] == "_")
        # One value throughout says nothing, unless the file goes on and is sorted by class.
        and (column.distinct > 1 or not source.is_short or len(free) == 1)
    ]
    # Where the columns have no names, it is the custom to put the label first.
    candidates = named or ([0] if names[0] == "1" and 0 in others else others)
    if len(candidates) > 1:
        listed = some([shown[at] for at in candidates])
        problem = f"the label may be in any of the fields {listed}; name one with --label-field"
        if reading.labels == "needed":
            raise source.error(problem)
        if reading.labels == "shown":
            reading.note(source, problem)
        return None
    if candidates and others and reading.labels != "ignored":
        name = shown[candidates[0]]
        field = f"column {name}" if name.isdecimal() else f"'{name}'"
        reading.note(source, f"taking {field} as the label; --label-field names another")
    return candidates[0] if candidates else None
