"""Reading back a report that one of our commands wrote, perhaps saved again by a spreadsheet."""

from collections.abc import Callable

from semtools.formats.streams.records import Layout, Row, clean, decimal_mark, is_number, read_rows
from semtools.formats.streams.sources import Source
from semtools.formats.tables.tsv_writer import unguarded
from semtools.report import Report


def read_report(source: Source, is_header: Callable[[list[str]], object]) -> Report | None:
    """Its cells as text; or None, with the source still unread, if it has no such header."""
    first_line = source.opening.partition("\n")[0]
    for delimiter in "\t;,":
        if is_header(header := [clean(cell).strip('"') for cell in first_line.split(delimiter)]):
            break
    else:
        return None
    rows = []
    for line, row in read_rows(source, Layout(delimiter, [Row(1, header)], has_header=True)):
        if len(row) != len(header):
            raise source.error(f"the row has not {len(header)} cells, so it seems cut off", line)
        rows.append(row if delimiter == "\t" else list(map(unguarded, row)))
    columns = [_with_decimal_points(source, column) for column in zip(*rows, strict=True)]
    return Report(header, [columns] if rows else [])


def _with_decimal_points(source: Source, cells: tuple[str, ...]) -> list[str]:
    if all(map(is_number, cells)) and decimal_mark(source, cells) == ",":
        return [cell.replace(",", ".") for cell in cells]
    return list(cells)
