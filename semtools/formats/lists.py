"""Small files of words: lists, labels, pairs, lemmas and concept trees."""

from dataclasses import replace

from semtools.formats.column_names import CHILD, FIRST, FORM, LABEL, LEMMA, PARENT, SECOND, WORD
from semtools.formats.detection import require_rows
from semtools.formats.streams.records import (
    Layout,
    Row,
    clean,
    column_name,
    find_layout,
    is_number,
    read_rows,
)
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note


def list_layout(source: Source, *fields: tuple[str, ...]) -> Layout:
    """A header is a row that names each of the fields."""

    def is_header(cells: list[str]) -> bool:
        names = set(map(column_name, cells))
        return all(names.intersection(field) for field in fields)

    require_rows(source, "a list")
    layout = find_layout(source, is_header, "\t;, " if len(fields) > 1 else "\t;,")
    if layout and len(fields) == 1:
        layout = _word_list_layout(source, layout)
    if layout is None or not layout.body:
        raise source.error("it lists nothing; give one entry a line")
    return layout


def read_fields(path: str, shape: str, *fields: tuple[str, ...]) -> tuple[Source, list[Row]]:
    """The cells of these fields: by name under a header, and otherwise the first columns."""
    with Source(path) as source:
        layout = list_layout(source, *fields)
        places = [place for field in fields if (place := layout.column(field)) is not None]
        # The first column of a data frame may only number its rows.
        first = int(layout.header[:1] == [""] and layout.width > len(fields))
        first = first if all(row.cells[0].isdecimal() for row in layout.body) else 0
        wanted = places if len(places) == len(fields) else range(first, first + len(fields))
        rows = []
        for line, cells in read_rows(source, layout):
            if max(wanted) >= len(cells):
                raise source.error(f"a cell is missing; write each row as {shape}", line)
            rows.append(Row(line, [clean(cells[place]) for place in wanted]))
        return source, rows


def _word_list_layout(source: Source, layout: Layout) -> Layout:
    """`word` and `name` are words too, so they head a list only at its very top."""
    if not layout.has_header or source.has_header:
        return layout
    header = layout.sample[0]
    above = [line.strip(' \t;,"') for line in source.opening.split("\n")[: header.line - 1]]
    is_alone = layout.width == 1
    # Above one column, a title has several words and a blank line below; above more, either.
    signs = [all(" " in line for line in above if line), not above or not above[-1]]
    is_below_entries = not (all(signs) if is_alone else any(signs))
    if is_below_entries or any(map(is_number, header.cells)):
        return find_layout(source, lambda cells: False) or layout
    if is_alone and layout.header[0] in ("name", "id") and not above:
        return replace(layout, has_header=False)
    if is_alone:
        note(f"{source.name}: taking '{header.cells[0]}' on line {header.line} as a header")
    return layout


def read_words(path: str, unique: bool = False) -> list[str]:
    source, rows = read_fields(path, "one word", WORD)
    rows = [row for row in rows if row.cells[0]]
    first_lines: dict[str, int] = {}
    for line, (word,) in rows:
        if first_lines.setdefault(word, line) != line and unique:
            raise source.error(f"'{word}' is on line {first_lines[word]} too; list it once", line)
    return [row.cells[0] for row in rows]


def read_labels(path: str) -> dict[str, str]:
    """The label of each name, in the file's order. Rows without a name are left out."""
    source, rows = read_fields(path, "name, tab, label", WORD, LABEL)
    return _mapping(source, [row for row in rows if row.cells[0]], "label")


def read_lemmas(path: str) -> dict[str, str]:
    source, rows = read_fields(path, "form, tab, lemma", FORM, LEMMA)
    # A form may have several lemmas. Without context, the first must do.
    return _mapping(source, list({row.cells[0]: row for row in rows[::-1]}.values())[::-1], "lemma")


def read_pairs(path: str) -> list[tuple[str, str]]:
    # `query` and `word` head a list of neighbours.
    fields = (*FIRST, "query"), (*SECOND, "word")
    return _pairs(*read_fields(path, "word1, tab, word2", *fields))


def read_tree(path: str) -> list[tuple[str, str]]:
    """(child, parent) edges. A root may have a row with no parent."""
    source, rows = read_fields(path, "child, tab, parent", CHILD, PARENT)
    return _pairs(source, [row for row in rows if row.cells[1]])


def _pairs(source: Source, rows: list[Row]) -> list[tuple[str, str]]:
    for line, cells in rows:
        if not all(cells):
            raise source.error("a cell is empty; fill it or remove the row", line)
    return [(first, second) for _, (first, second) in rows]


def _mapping(source: Source, rows: list[Row], what: str) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for row, (name, value) in zip(rows, _pairs(source, rows), strict=True):
        if mapping.setdefault(name, value) != value:
            raise source.error(
                f"'{name}' already has the {what} {mapping[name]}; keep one", row.line
            )
    return mapping
