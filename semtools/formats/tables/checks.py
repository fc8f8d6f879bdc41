"""What every table that is read must satisfy, whatever its format."""

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.formats.streams.archive import each_block
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import counted, note, some
from semtools.sparse.csr import Csr
from semtools.table import Table


def checked_table(source: Source, table: Table) -> Table:
    """The table, unless it is empty or holds numbers that its kind cannot."""
    if not table.rows or not table.columns:
        raise source.error("the table is empty; check the stage that wrote it")
    values = table.values.data if isinstance(table.values, Csr) else table.values
    _check_numbers(source, table, values[~np.isnan(values)] if _may_have_gaps(table) else values)
    for name, numbers in table.row_statistics.items():
        # A text's length may be left blank.
        _check_numbers(source, table, np.nan_to_num(numbers) if name == "length" else numbers)
    return table


def _may_have_gaps(table: Table) -> bool:
    """sem-traj --flow leaves empty what a text is too short for."""
    return table.feature_kind == "trajectory" and "points" in table.settings


def without_unmeasured(table: Table) -> Table:
    """Rows with gaps cannot be compared."""
    if not _may_have_gaps(table):
        return table
    has_gaps = np.isnan(table.dense()).any(axis=1)
    if has_gaps.all():
        raise SemError("every text is too short to measure; run sem-traj with smaller --points")
    if short := [table.rows[row] for row in np.flatnonzero(has_gaps)]:
        note(f"leaving out {counted(len(short), 'text')} too short to measure: {some(short)}")
    return table.take(np.flatnonzero(~has_gaps))


def _check_numbers(source: Source, table: Table, numbers: Array) -> None:
    flat, is_float = numbers.reshape(-1), numbers.dtype.kind == "f"

    def check(start: int, stop: int) -> None:
        # NaN is the least and the greatest of any numbers that hold it.
        lowest = flat[start:stop].min()
        if is_float and not np.isfinite([lowest, flat[start:stop].max()]).all():
            where = "a value"
            if numbers.ndim == 2:
                row, column = divmod(start + np.isfinite(flat[start:stop]).argmin(), len(numbers.T))
                where = f"row '{table.rows[row]}', column '{table.columns[column]}'"
            raise source.error(f"{where} is empty or not a finite number; mend or remake it")
        if table.kind == "counts" and lowest < 0:
            raise source.error("it holds a negative count; mend it, or head the column `score`")

    each_block(source, flat, check)
