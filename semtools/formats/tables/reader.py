"""Reading any table, by its content."""

import re

import numpy as np

from semtools.formats.streams.archive import Archive, is_archive
from semtools.formats.streams.header import declared_kind
from semtools.formats.streams.sources import Source
from semtools.formats.tables.npz import read_npz
from semtools.sparse.csr import Csr
from semtools.table import Table

_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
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
    table = read_npz(Archive(source)) if is_archive(source) else _read_other(source, limit)
    if not table.rows or not table.columns:
        raise source.error("the table is empty; check the stage that wrote it")
    if table.is_foreign:
        numbers = table.values.data if isinstance(table.values, Csr) else table.values
        if not np.isfinite(numbers).all():
            raise source.error("it holds a value that is not a finite number; mend it")
        if table.kind == "counts" and numbers.min(initial=0) < 0:
            raise source.error("it holds a negative count; mend it, or head the column `score`")
    return table


def _read_other(source: Source, limit: int | None) -> Table:
    from semtools.formats.tables import arff, matrix_market, projector, tsv_reader, word2vec

    # --encoding is for documents alone.
    source.forget_encoding()
    source.look_further()
    if matrix_market.is_matrix_market(source):
        return matrix_market.read_matrix_market(source)
    if arff.is_arff(source):
        return arff.read_arff(source)
    if word2vec.is_word2vec(source):
        return word2vec.read_word2vec(source, limit)
    if source.head.startswith(_FASTTEXT_MODEL):
        raise source.error("this is a fastText model; give the .vec file that was written with it")
    if source.head.startswith(b"\x80") and source.head[1:2] in b"\2\3\4\5":
        raise source.error("this is a pickle, which is never loaded; save it in word2vec format")
    return projector.with_names_beside(tsv_reader.read_tsv(source, limit), source.path)


def is_table(source: Source) -> bool:
    """For sem-cooc, which takes both tables and documents."""
    opening = source.opening[:8192]
    return is_archive(source) or bool(declared_kind(opening) or _FOREIGN_COUNTS.match(opening))
