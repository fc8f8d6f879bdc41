"""Reading back a report that one of our commands wrote, perhaps saved again by a spreadsheet."""

from collections.abc import Callable

from semtools.formats.streams.records import clean, decimal_mark, find_layout, is_number, read_rows
from semtools.formats.streams.sources import Source
from semtools.formats.tables.tsv_writer import unguarded
from semtools.report import Report
from semtools.runtime.progress import counted


def read_report(source: Source, is_header: Callable[[list[str]], object]) -> Report | None:
    """Its cells as text; or None, with the source still unread, if it has no such header."""
    # The table's reader will say for itself what it makes of any other layout.
    layout = find_layout(source, lambda cells: bool(is_header(_names(cells))), quiet=True)
    if layout is None or not is_header(_names(layout.sample[0].cells)):
        return None
    header, rows = _names(layout.sample[0].cells), []
    for line, row in read_rows(source, layout):
        if len(row) != len(header):
            problem = f"this row has {counted(len(row), 'cell')}, not {len(header)}"
            raise source.error(f"{problem}, so it may be cut off; mend it", line)
        rows.append([clean(cell if layout.delimiter == "\t" else unguarded(cell)) for cell in row])
    columns = [_with_decimal_points(source, column) for column in zip(*rows, strict=True)]
    return Report(header, [columns] if rows else [])


def _names(cells: list[str]) -> list[str]:
    """`Other count` is `other_count`. A name such as `p:Doyle` holds a class, and stays."""
    return [name if ":" in name else name.lower().replace(" ", "_") for name in map(clean, cells)]


def _with_decimal_points(source: Source, cells: tuple[str, ...]) -> list[str]:
    if all(map(is_number, cells)) and decimal_mark(source, cells) == ",":
        return [cell.replace(",", ".") for cell in cells]
    return list(cells)
