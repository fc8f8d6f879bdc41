"""Telling what a file is. Each format is one entry: its name, its test, its readers or way out."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from semtools.corpus import TextBatch
from semtools.formats.documents.options import Fields, ReadOptions
from semtools.formats.streams.header import declared_kind
from semtools.formats.streams.records import Layout, column_name, find_layout
from semtools.formats.streams.sources import Source

if TYPE_CHECKING:
    from semtools.formats.documents.plain import Origin
    from semtools.table import Table

Test = Callable[[Source], object]


class Format(NamedTuple):
    """Readers are named as `module:function`, so that only the one needed is imported."""

    name: str
    test: Test
    # In formats.documents: (source, origin, options) -> batches.
    documents: str = ""
    # In formats.tables: (source, most rows wanted) -> table.
    table: str = ""
    way_out: str = ""


def _starts(signature: bytes) -> Test:
    pattern = re.compile(signature, re.DOTALL)
    return lambda source: pattern.match(source.head)


def _opens(text: str, *suffixes: str) -> Test:
    pattern = re.compile(text)
    return lambda source: source.suffix in suffixes or pattern.match(source.opening)


VECTORS_HEADER = re.compile(r"(\d{1,18}) (\d{1,18}) *\n")
FLOAT = re.compile(r"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)")


def trailing_numbers(line: str) -> int:
    """How many numbers end the line, leaving one field for the key."""
    return len(list(takewhile(FLOAT.fullmatch, line.rstrip(" ").split(" ")[:0:-1])))


def opening_lines(source: Source) -> list[str]:
    lines = source.opening.split("\n", 20)
    return [
        line
        for line in lines[: None if source.is_short and len(lines) < 21 else -1]
        if line.strip()
    ]


def _may_be_vectors(source: Source) -> bool:
    if VECTORS_HEADER.match(source.opening):
        return True
    lines = opening_lines(source)
    widths = [trailing_numbers(line) for line in lines]
    # Two words and a number are a count, and a tab marks a table.
    is_counts = all(
        w == 1 and len(line.split()) == 3 for w, line in zip(widths, lines, strict=True)
    )
    return bool(widths) and widths[0] > 0 and not is_counts and "\t" not in lines[0]


_VECTOR_ROWS = r"(\d+ \d+ *\n)?(\S+( -?\d+\.\d+(e-?\d+)?){5,}+ ?\n){2}"
_TRIPLE = r"[^\t\n]+\t[^\t\n]+\t\d[-+\d.,eE]*(\n+|\Z)"
# A header that names two words; rows of two words and a number; the corner of a square table.
_FOREIGN_COUNTS = re.compile(
    r'(?i)\A(.*\n){0,3}[ "]*(word|kelime) ?1[ "]*[\t;, ][ "]*(word|kelime) ?2'
    rf"|\A(({_TRIPLE}){{20}}|({_TRIPLE}){{1,19}}\Z)"
    r'|\A"?(word)?"?(?P<mark>[\t;,])(?P<first>[^\t;,\n]+)(?P=mark).*\n(?P=first)(?P=mark)'
)
_TEXT_COLUMN = re.compile(r'(?:text|meti\u0307?n)[ "]*[\t;,\n]')

NPZ = Format("an NPZ table", _starts(rb"PK\x03\x04"), table="reader:read_archive")
MATRIX_MARKET = Format(
    "a MatrixMarket table", _opens("%%MatrixMarket"), table="matrix_market:read_matrix_market"
)
ARFF = Format("an ARFF table", _opens(r"(?i)(?:\s*%.*\n)*+\s*@relation\s"), table="arff:read_arff")
OUR_TABLE = Format(
    "a table", lambda source: declared_kind(source.opening), table="reader:read_delimited"
)
VECTORS = Format("a file of word vectors", _may_be_vectors, table="word2vec:read_word2vec")
DELIMITED = Format(
    "CSV or TSV",
    _opens("(?!)", ".csv", ".tsv"),
    "structured:read_delimited",
    "reader:read_delimited",
)
PLAIN = Format("plain text", bool, "reader:read_plain")

# Formats that a signature marks. The first whose test passes is the one.
MARKED = (
    NPZ,
    Format("a PDF", _starts(b"%PDF-"), way_out="convert it with pdftotext"),
    Format("RTF", _starts(rb"\{\\rtf"), way_out="convert it with pandoc -t plain"),
    Format("an Office file", _starts(rb"\xd0\xcf\x11\xe0"), way_out="save it as text"),
    Format("a picture", _starts(rb"\x89PNG|\xff\xd8\xff"), way_out="move it away"),
    Format(
        "a fastText model",
        _starts(rb"\xba\x16\x4f\x2f"),
        way_out="give the .vec file that was written with it",
    ),
    Format(
        "a pickle, which is never loaded",
        _starts(rb"\x80[\2-\5]"),
        way_out="save it in word2vec format",
    ),
    MATRIX_MARKET,
    ARFF,
)
# Signs that a list or a table may show by chance, and that count only where documents are wanted.
LIKELY = (
    OUR_TABLE,
    VECTORS._replace(test=_opens(_VECTOR_ROWS)),
    Format(
        "HTML",
        _opens(
            r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)\b",
            ".html",
            ".htm",
            ".xhtml",
        ),
        "html:read_html",
    ),
    Format(
        "JSON Lines",
        _opens(r'\s*\{\s*"[^"\n]*"\s*:', ".jsonl", ".ndjson"),
        "structured:read_json_lines",
    ),
    Format("JSON", _opens("(?!)", ".json"), way_out="give one object a line, as jq -c '.[]' does"),
    Format("fastText lines", _opens(r"\s*__label__"), "structured:read_fasttext"),
    Format(
        "CoNLL-U",
        _opens(r"(?m)\s*(?:#.*\n|\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}$", ".conllu"),
        "structured:read_conllu",
    ),
)


def _first(formats: tuple[Format, ...], source: Source) -> Format | None:
    return next((format for format in formats if format.test(source)), None)


def detect(source: Source, reading: ReadOptions) -> Format:
    """The format of a file that should hold documents."""
    found = _first(MARKED + LIKELY, source)
    return found or (DELIMITED if table_layout(source, reading.fields) else PLAIN)


def document_reader(
    source: Source, reading: ReadOptions
) -> Callable[[Source, "Origin", ReadOptions], Iterator[TextBatch]]:
    found = detect(source, reading)
    if not found.documents:
        raise source.error(f"this is {found.name}, not text; {found.way_out or 'give documents'}")
    return resolve_name(f"semtools.formats.documents.{found.documents}")


def table_reader(source: Source) -> Callable[[Source, int | None], "Table"]:
    # --encoding is for documents alone.
    source.forget_encoding()
    if not (found := _first(MARKED, source)):
        source.look_further()
        found = VECTORS if VECTORS.test(source) else DELIMITED
    if not found.table:
        raise source.error(f"this is {found.name}, not a table; {found.way_out}")
    return resolve_name(f"semtools.formats.tables.{found.table}")


def require_rows(source: Source, wanted: str, way_out: str = "give text, TSV or CSV") -> None:
    """Refuse a file that cannot hold the rows of a list."""
    if found := _first(MARKED, source):
        raise source.error(f"this is {found.name}, not {wanted}; {found.way_out or way_out}")


def holds_counts(source: Source) -> bool:
    """For sem-cooc, which takes both counts and documents."""
    found = _first((NPZ, MATRIX_MARKET, OUR_TABLE), source)
    return bool(found or _FOREIGN_COUNTS.match(source.opening[:8192]))


def table_layout(source: Source, fields: Fields) -> Layout | None:
    """A file not named as a table is one only if it has a text column and rows to match."""
    is_declared = DELIMITED.test(source) or any(vars(fields).values())
    if not is_declared and not _TEXT_COLUMN.search(source.opening[:1000].lower()):
        return None
    text_names = set(fields.names("text"))

    def is_header(cells: list[str]) -> bool:
        return not text_names.isdisjoint(map(column_name, cells[:200]))

    layout = find_layout(source, is_header)
    if is_declared or layout is None:
        return layout
    header = layout.sample[0].cells
    is_even = 2 * sum(len(row.cells) == layout.width for row in layout.body) >= len(layout.body)
    is_named = any(
        layout.column(fields.names(role)) is not None for role in ("id", "label", "group")
    )
    is_terse = all(len(cell.split()) <= 3 for cell in header)
    is_table = layout.has_header and layout.width > 1 and is_terse and (is_even or is_named)
    return layout if is_table else None
