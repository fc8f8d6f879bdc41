"""Reading any table, by its content."""

import numpy as np

from semtools.formats.detection import holds_counts, table_reader
from semtools.formats.streams.archive import Archive
from semtools.formats.streams.sources import Source
from semtools.formats.tables.npz import read_npz
from semtools.sparse.csr import Csr
from semtools.table import Table


def read_table(source: Source, limit: int | None = None) -> Table:
    """A file of vectors is read only until it has given `limit` rows; it may give more."""
    table = table_reader(source)(source, limit)
    if not table.rows or not table.columns:
        raise source.error("the table is empty; check the stage that wrote it")
    if table.is_foreign:
        numbers = table.values.data if isinstance(table.values, Csr) else table.values
        if not np.isfinite(numbers).all():
            raise source.error("it holds a value that is not a finite number; mend it")
        if table.kind == "counts" and numbers.min(initial=0) < 0:
            raise source.error("it holds a negative count; mend it, or head the column `score`")
    return table


def read_archive(source: Source, limit: int | None) -> Table:
    return read_npz(Archive(source))


def read_delimited(source: Source, limit: int | None) -> Table:
    from semtools.formats.tables import projector, tsv_reader

    return projector.with_names_beside(tsv_reader.read_tsv(source, limit), source.path)


is_table = holds_counts
