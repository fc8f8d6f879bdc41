"""Reading any table, by its content."""

from semtools.formats.detection import table_reader
from semtools.formats.streams.archive import Archive
from semtools.formats.streams.sources import Source
from semtools.formats.tables.checks import checked_table, without_unmeasured
from semtools.formats.tables.npz import read_npz
from semtools.runtime.progress import note
from semtools.table import Table


def read_table(source: Source, limit: int | None = None, keeps_gaps: bool = False) -> Table:
    """A file of vectors is read only until it has given `limit` rows; it may give more."""
    read = table_reader(source)
    if read is read_delimited:
        from semtools.formats.reports import refuse_report

        refuse_report(source)
    table = with_texts_down(source, checked_table(source, read(source, limit)))
    return table if keeps_gaps else without_unmeasured(table)


def with_texts_down(source: Source, table: Table) -> Table:
    """Relative frequencies with texts for their rows. Counts of words by documents stay so."""
    if table.feature_kind != "frequencies" or table.column_kind != "documents" or table.is_whole:
        return table
    note(f"{source.name} has word frequencies as stylo sets them out; its columns are the texts")
    return table.transposed()


def read_as_saved(source: Source, limit: int | None = None) -> Table:
    return checked_table(source, table_reader(source)(source, limit))


def read_archive(source: Source, limit: int | None) -> Table:
    return read_npz(Archive(source), limit)


def read_delimited(source: Source, limit: int | None) -> Table:
    from semtools.formats.tables import projector, tsv_reader

    return projector.with_names_beside(tsv_reader.read_tsv(source, limit), source.path)
