"""Reading back a report that one of our commands wrote, perhaps saved again by a spreadsheet."""

from collections.abc import Callable

from semtools.formats.streams.records import (
    Layout,
    clean,
    decimal_mark,
    find_layout,
    is_number,
    read_rows,
)
from semtools.formats.streams.sources import Source
from semtools.formats.tables.tsv_writer import unguarded
from semtools.report import Report, report_name
from semtools.runtime.progress import counted


def refuse_report(source: Source) -> None:
    """Its numbers would otherwise be taken for a table's, and give a meaningless result."""
    if layout := _layout(source):
        name = report_name(_names(layout.sample[0].cells))
        way_out = "give counts, a space or features, such as the table that it came from"
        raise source.error(f"this is a report ({name}), not a table; {way_out}")


def _layout(source: Source) -> Layout | None:
    """None unless the source holds a report. It stays unread."""

    def is_header(cells: list[str]) -> bool:
        return report_name(_names(cells)) is not None

    # The table's reader will say for itself what it makes of any other layout.
    layout = find_layout(source, is_header, quiet=True)
    return layout if layout and is_header(layout.sample[0].cells) else None


def read_report(source: Source, check: Callable[[list[str]], object]) -> Report | None:
    """Its cells as text; or None, with the source still unread, if it is no report.

    `check` may refuse the columns, before any row is read.
    """
    if (layout := _layout(source)) is None:
        return None
    header, rows = _names(layout.sample[0].cells), []
    check(header)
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
