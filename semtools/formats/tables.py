"""Reading any table, by its content."""

import re

from semtools.formats.archive import Archive, is_archive
from semtools.formats.header import declared_kind
from semtools.formats.npz import read_npz
from semtools.formats.sources import Source
from semtools.table import Table

_TRIPLE = r"[^\t\n]+\t[^\t\n]+\t\d[-+\d.,eE]*(\n+|\Z)"
# A header that names two words; rows of two words and a number; the corner of a square table.
_FOREIGN_COUNTS = re.compile(
    r'(?i)\A(.*\n){0,3}[ "]*(word|kelime) ?1[ "]*[\t;, ][ "]*(word|kelime) ?2'
    r"|\A%%MatrixMarket"
    rf"|\A(({_TRIPLE}){{20}}|({_TRIPLE}){{1,19}}\Z)"
    r'|\A"?(word)?"?(?P<mark>[\t;,])(?P<first>[^\t;,\n]+)(?P=mark).*\n(?P=first)(?P=mark)'
)


def read_table(source: Source, limit: int | None = None) -> Table:
    """A file of vectors is read only until it has given `limit` rows; it may give more."""
    if is_archive(source):
        return read_npz(Archive(source))
    from semtools.formats.tsv_reader import read_tsv

    return read_tsv(source, limit)


def is_table(source: Source) -> bool:
    """For sem-cooc, which takes both tables and documents."""
    opening = source.opening[:8192]
    return is_archive(source) or bool(declared_kind(opening) or _FOREIGN_COUNTS.match(opening))
