"""Reading any table, by its content."""

import numpy as np

from semtools.arrays import Array
from semtools.formats.detection import table_reader
from semtools.formats.streams.archive import Archive, each_block
from semtools.formats.streams.sources import Source
from semtools.formats.tables.npz import read_npz
from semtools.runtime.progress import note
from semtools.sparse.csr import Csr
from semtools.table import Table


def read_table(source: Source, limit: int | None = None) -> Table:
    """A file of vectors is read only until it has given `limit` rows; it may give more."""
    return with_texts_down(source, read_as_saved(source, limit))


def with_texts_down(source: Source, table: Table) -> Table:
    """Frequencies with texts for their rows, whichever way the file has them."""
    if table.feature_kind != "frequencies" or table.column_kind != "documents":
        return table
    note(f"{source.name} is stylo's table of frequencies; taking its columns for the texts")
    return table.transposed()


def read_as_saved(source: Source, limit: int | None = None) -> Table:
    return checked_table(source, table_reader(source)(source, limit))


def checked_table(source: Source, table: Table) -> Table:
    """The table, unless it is empty or holds numbers that its kind cannot."""
    if not table.rows or not table.columns:
        raise source.error("the table is empty; check the stage that wrote it")
    values = table.values
    _check_numbers(source, table, values.data if isinstance(values, Csr) else values)
    for name, numbers in table.row_statistics.items():
        # A text's length may be left blank.
        _check_numbers(source, table, np.nan_to_num(numbers) if name == "length" else numbers)
    return table


def _check_numbers(source: Source, table: Table, numbers: Array) -> None:
    flat, is_float = numbers.reshape(-1), numbers.dtype.kind == "f"

    def check(start: int, stop: int) -> None:
        # NaN is the least and the greatest of any numbers that hold it.
        lowest = flat[start:stop].min()
        if is_float and not np.isfinite([lowest, flat[start:stop].max()]).all():
            raise source.error("it holds a value that is not a finite number; mend or remake it")
        if table.kind == "counts" and lowest < 0:
            raise source.error("it holds a negative count; mend it, or head the column `score`")

    each_block(source, flat, check)


def read_archive(source: Source, limit: int | None) -> Table:
    return read_npz(Archive(source), limit)


def read_delimited(source: Source, limit: int | None) -> Table:
    from semtools.formats.tables import projector, tsv_reader

    return projector.with_names_beside(tsv_reader.read_tsv(source, limit), source.path)
