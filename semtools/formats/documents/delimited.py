"""Documents in CSV and TSV, with or without a header. Sheets and Parquet come here as CSV."""

from collections.abc import Iterator
from dataclasses import replace

from semtools.corpus import TextBatch
from semtools.formats.column_names import TEXT
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.columns import (
    KNOWN_NAMES,
    Places,
    columns_of,
    find_places,
)
from semtools.formats.documents.options import Fields, ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import (
    Layout,
    column_name,
    find_layout,
    is_number,
    note_title,
    read_rows,
)
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import counted

_LONGEST_HEADING = 3


def document_layout(source: Source, fields: Fields) -> Layout | None:
    """How the file is set out if it is a table of documents; None if it is blank."""
    names = {column_name(fields.text)} if fields.text else set(TEXT)

    def is_header(cells: list[str]) -> bool:
        # A number names a column that has no header.
        return any(column_name(cell) in names and not is_number(cell) for cell in cells[:200])

    layout = find_layout(source, is_header, quiet=True)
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
    if not are_headings(first) or any(map(is_number, first)):
        return False
    columns = columns_of(rest, len(first))
    if any(cell.strip() in column.cells for cell, column in zip(first, columns, strict=True)):
        return False
    known = KNOWN_NAMES | {column_name(name) for name in vars(fields).values() if name}
    if not known.isdisjoint(map(column_name, first)):
        return True
    is_terse = all(len(cell.split()) <= 1 for cell in first)
    return any(
        (column.is_numeric and column.cells)
        or column.repeats
        or (is_terse and not column.is_terse and column.is_prose)
        for column in columns
    )


def read_delimited(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    source.look_further()
    layout = document_layout(source, reading.fields)
    if layout is None:
        return iter([])
    header = layout.sample[0].cells if layout.has_header else None
    sample = [row.cells for row in layout.body]
    places = find_places(source, reading, header, sample, bool(origin.label))
    if not header:
        note_title(source, layout)
    elif not (source.has_header or reading.fields.text or KNOWN_NAMES & set(layout.header)):
        reading.note(source, f"taking line {layout.sample[0].line} as a header")
    if not header and places.label is None and layout.width > 1:
        reading.note(source, f"taking column {places.text + 1} as the text")
    return row_batches(_checked_rows(source, layout, places), origin, places)


def _checked_rows(source: Source, layout: Layout, places: Places) -> Iterator[list[str]]:
    width, needed = layout.width, 1 + max(place or 0 for place in places)
    # With no header to say otherwise, a text that ends a line of TSV may hold tabs.
    may_run_on = not layout.has_header and layout.delimiter == "\t" and places.text == width - 1
    for line, cells in read_rows(source, layout, keep_empty=True):
        if len(cells) == width:
            yield cells
        elif not cells:
            yield [""] * width
        elif len(cells) >= needed and not "".join(cells[width:]).strip():
            yield cells
        elif len(cells) > width and may_run_on:
            yield [*cells[: width - 1], " ".join(cells[width - 1 :])]
        else:
            others = "the header has" if layout.has_header else "the first has"
            way_out = "put quotes around a text that holds the separator or a line break"
            if not layout.has_header and source.suffix not in (".csv", ".tsv"):
                way_out = "mend it, or read the file as plain text with --unit line"
            problem = f"this row has {counted(len(cells), 'cell')} and {others} {width}"
            raise source.error(f"{problem}; {way_out}", line)
