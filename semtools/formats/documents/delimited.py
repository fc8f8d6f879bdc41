"""Documents in CSV and TSV, with or without a header. Sheets and Parquet come here as CSV."""

from collections.abc import Iterator

from semtools.corpus import TextBatch
from semtools.formats.column_names import TOTAL
from semtools.formats.documents.batches import row_batches
from semtools.formats.documents.columns import KNOWN_NAMES, Places, document_layout, find_places
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import Layout, column_name, note_title, read_rows
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import counted, note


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
            # A row of totals has no text, and its sum would be a class.
            if cells[places.text] or set(map(column_name, cells)).isdisjoint(TOTAL):
                yield cells
            else:
                note(f"{source.name}: leaving out the totals on line {line}")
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
