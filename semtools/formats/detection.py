"""Telling what a file is. Each format is one entry: its name, its test, its readers or way out."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from semtools.corpus import TextBatch
from semtools.formats import shapes
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.header import declared_kind
from semtools.formats.streams.sources import Source

if TYPE_CHECKING:
    from semtools.formats.documents.plain import Origin
    from semtools.table import Table

Test = Callable[[Source], object]
# Compiled when first needed, and found sooner than in `re`'s own cache: a folder has many files.
_compiled = cache(re.compile)
_DOT_ALL = int(re.DOTALL)

_FIRST_BYTES, _FEWEST_SPACES_IN_PROSE = 4096, 40


class Format(NamedTuple):
    """Readers are named as `module:function`, so that only the one needed is imported."""

    name: str
    test: Test
    way_out: str = ""
    # In formats.documents: (source, origin, options) -> batches.
    documents: str = ""
    # In formats.tables: (source, most rows wanted) -> table.
    table: str = ""
    # In formats.streams: makes the source give CSV, which is then read like any other.
    as_csv: str = ""


def _starts(signature: bytes) -> Test:
    """The file's first bytes."""
    return lambda source: _compiled(signature, _DOT_ALL).match(source.head)


def _opens(text: str, *suffixes: str) -> Test:
    """Its first characters, or its extension."""
    return lambda source: source.suffix in suffixes or _compiled(text).match(source.opening)


def _zipped(member: bytes, *suffixes: str) -> Test:
    """A zip with a member whose name starts so, among the first, or with this extension."""
    return lambda source: (
        source.head.startswith(b"PK\3\4")
        and (source.suffix in suffixes or re.search(rb"(?s)PK\x03\x04.{26}" + member, source.head))
    )


def _is_workbook(source: Source) -> object:
    is_old = source.head.startswith(_OLE) and (
        source.suffix == ".xls" or "Workbook".encode("utf-16-le") in source.head
    )
    return (is_old and source.suffix not in (".doc", ".ppt")) or _ZIPPED_WORKBOOK(source)


_OLE = b"\xd0\xcf\x11\xe0"
_ZIPPED_WORKBOOK = _zipped(
    rb"(xl/|mimetype.{0,60}opendocument\.spreadsheet)", ".xlsx", ".xlsm", ".ods"
)
_XML_START = r"(?s)\s*+(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_ARFF_START = r"(?i)(?:\s*%.*\n)*+\s*@relation\s"
_TIME = r"\d+:\d\d:\d\d[,.]\d+"
_MAIL_START = (
    rf"(?i)(?-i:{shapes.MBOX_LINE})[\w-]+:"
    r"|(?=[\w-]+: )(?=(?:.+\n){0,500}?From: )(?:[\w-]+:.*\n|[ \t].*\n){0,500}?MIME-Version: "
)
_PANDOC = "convert it with pandoc -t plain"
_NO_TEXT = "move it away"
_TO_CSV = "save it as CSV or Parquet"

NPZ = Format(
    "an NPZ table", _starts(rb"PK\x03\x04.{26}[\w.-]{1,100}\.npy"), table="reader:read_archive"
)
MATRIX_MARKET = Format(
    "a MatrixMarket table",
    _opens(r"(?i)\s*%%?MatrixMarket"),
    table="matrix_market:read_matrix_market",
)
ARFF = Format("an ARFF table", _opens(_ARFF_START), table="arff:read_arff")
OUR_TABLE = Format("a table", lambda s: declared_kind(s.opening), table="reader:read_delimited")
VECTORS = Format("a file of word vectors", shapes.may_be_vectors, table="word2vec:read_word2vec")
NUMBERS = Format("a table of numbers", shapes.is_numbers, table="reader:read_delimited")
DELIMITED = Format(
    "CSV or TSV",
    lambda source: source.is_sheet or source.suffix in (".csv", ".tsv"),
    documents="delimited:read_delimited",
    table="reader:read_delimited",
)
VERTICAL = Format("a vertical file", shapes.is_vertical, documents="vertical:read_vertical")
PLAIN = Format("plain text", bool, documents="plain:read_plain")

# Formats that a signature marks, whatever the command wants. The first that fits is the one.
MARKED = (
    NPZ,
    Format("a Word document", _zipped(b"word/", ".docx"), documents="word:read_word"),
    Format("a slide show", _zipped(b"ppt/", ".pptx"), "save its outline as text"),
    Format("a workbook", _is_workbook, as_csv="sheets:open_workbook"),
    Format("Parquet", _starts(rb"PAR1[\x00-\x1f]"), as_csv="sheets:open_parquet"),
    Format("an EPUB book", _zipped(b"mimetype.{0,60}epub", ".epub"), _PANDOC),
    Format("an OpenDocument file", _zipped(b"mimetype.{0,60}opendocument", ".odt"), _PANDOC),
    Format("a zip archive", _starts(rb"PK(\x03\x04|\x05\x06)"), "unpack it with unzip"),
    Format("a tar archive", _starts(rb".{257}ustar(\x00|  \x00)"), "unpack it with tar -xf"),
    Format("a 7z or RAR archive", _starts(rb"7z\xbc\xaf|Rar!\x1a"), "unpack it with 7z x"),
    Format("LZ4 data", _starts(rb"\x04\x22\x4d\x18"), "pipe it through lz4 -dc"),
    Format("compressed data", _starts(rb"\x1f[\x8b\x9d]"), "pipe it through gzip -dc"),
    Format("a PDF", _starts(rb"\s*%PDF-"), "convert it with pdftotext"),
    Format("PostScript", _starts(b"%!PS"), "convert it with ps2ascii"),
    Format("RTF", _starts(rb"\{\\rtf"), _PANDOC),
    Format("an old or locked Office file", _starts(_OLE), "save it as .docx or .xlsx, unlocked"),
    Format("a picture", _starts(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*"), _NO_TEXT),
    Format(
        "a picture, sound or film",
        _starts(rb"RIFF.{4}(WAVE|AVI |WEBP)|ID3[\2-\4]|OggS\x00|fLaC[\x00\x80]|\x00...ftyp"),
        _NO_TEXT,
    ),
    Format(
        "an SQLite database", _starts(b"SQLite format 3\0"), "query it with sqlite3 -csv -header"
    ),
    Format("an Arrow or Feather file", _starts(rb"ARROW1\x00|FEA1|\xff{4}...\x00"), _TO_CSV),
    Format("an HDF5 file", _starts(rb"\x89HDF"), _TO_CSV),
    Format("data of R or SPSS", _starts(rb"RD[XA][23]\n|X\n\x00{3}|\$FL[23]@"), _TO_CSV),
    Format("a numpy array", _starts(rb"\x93NUMPY"), "save it with numpy.savetxt"),
    Format(
        "a fastText model",
        # Old models have no signature, and start with their options as small integers.
        _starts(rb"\xba\x16\x4f\x2f|[^\x00].\x00\x00([\x01-\x7f]\x00{3}){7}"),
        "give the .vec file that was written with it",
    ),
    Format(
        "a pickle, which is never loaded", _starts(rb"\x80[\2-\5]"), "save it in word2vec format"
    ),
    Format("a Git LFS pointer", _starts(b"version https://git-lfs"), "fetch it with git lfs pull"),
    MATRIX_MARKET,
    ARFF,
)
# Signs that a list or a table may show by chance, and that count only where documents may come.
LIKELY = (
    Format(
        "tokenised text",
        _opens(r"\ufeff?id\tlabel\t(group\t)?tokens\[.*lang="),
        documents="reader:read_tokens",
    ),
    OUR_TABLE,
    VECTORS._replace(test=shapes.is_vectors),
    Format(
        "Markdown",
        lambda source: source.suffix in (".md", ".markdown", ".rmd", ".qmd"),
        documents="markdown:read_markdown",
    ),
    Format(
        "HTML",
        _opens(
            f"(?i){_XML_START}<(!doctype\\s+html|html|head|body)[\\s>]", ".html", ".htm", ".xhtml"
        ),
        documents="html:read_html",
    ),
    Format("a MediaWiki dump", _opens(_XML_START + "<mediawiki"), "run wikiextractor on it"),
    Format("Office's XML", _opens(r"<\?xml.*\s*<\?mso-application"), "save it as .docx or .xlsx"),
    Format("a picture", _opens(_XML_START + r"<(!DOCTYPE )?svg\b"), _NO_TEXT),
    Format(
        "CoNLL-U",
        _opens(r"(?m)\s*+(?:#.*\n|\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}$", ".conllu"),
        documents="conllu:read_conllu",
    ),
    VERTICAL,
    Format(
        "WikiExtractor's output",
        _opens(r"\s*<doc id=.*\b(url|title)=.*>[ \t]*\n(?!\s*<(?!/doc>))"),
        documents="tagged:read_wikiextractor",
    ),
    Format("XML", shapes.is_xml, documents="xml_documents:read_xml"),
    Format(
        "subtitles",
        _opens(rf"\s*+(WEBVTT\b|(\d+ *\n)?{_TIME}( *--> *\d|,{_TIME}\n))", ".srt", ".vtt"),
        documents="subtitles:read_cues",
    ),
    Format("subtitles", _opens(r"\s*(\[Script Info|({\d+}){2})"), documents="subtitles:read_lines"),
    Format("a chat", shapes.is_chat, documents="chats:read_chat"),
    Format("a notebook", _opens(r'\{\s*"cells": *\[', ".ipynb"), _PANDOC),
    Format("JSON", shapes.is_json, documents="json_records:read_json"),
    Format(
        "JSON Lines",
        _opens(r'\s*+\{\s*"[^"\n]*"\s*:', ".jsonl", ".ndjson"),
        documents="json_records:read_json_lines",
    ),
    Format("LaTeX", _opens(r"(?:\s*%.*\n)*+\s*\\document(class|style)\b"), _PANDOC),
    Format("a web archive", _opens(r"WARC/\d\.\d+\n"), "extract its pages with warcio"),
    Format("a web archive", _opens("From: <Saved by", ".mht", ".mhtml"), "save the page as HTML"),
    Format("e-mail", _opens(_MAIL_START, ".eml", ".mbox"), documents="mail:read_mail"),
    Format("a Praat file", _opens('File type = "ooTextFile'), "save a tier as a table in Praat"),
    Format("a CHAT transcript", _opens(r"@(UTF8|Begin)\n"), "convert it with CLAN's flo"),
    Format(
        "a treebank in brackets",
        _opens(r"\s*+\( ?(ROOT|TOP|S|\d)?\s*\([A-Z\d][\w=-]*\s+\([A-Z\d][\w$=-]*\s"),
        "write its leaves as lines of text",
    ),
)
_TAGGED = Format("tagged words", shapes.is_tagged_words, documents="tagged:read_tagged_words")
_FASTTEXT = Format("fastText lines", shapes.is_fasttext, documents="fasttext:read_fasttext")


@cache
def _reader(package: str, name: str) -> Any:
    return resolve_name(f"semtools.formats.{package}.{name}")


def _first(formats: tuple[Format, ...], source: Source) -> Format | None:
    return next((format for format in formats if format.test(source)), None)


def _marked(source: Source) -> Format | None:
    """The format whose signature the file has. A sheet is turned into CSV, and has none."""
    found = None if source.is_sheet else _first(MARKED, source)
    if found and found.as_csv:
        _reader("streams", found.as_csv)(source)
        return None
    return found


def detect(source: Source, reading: ReadOptions) -> Format:
    """The format of a file that may hold documents."""
    found = None
    if not shapes.begins_as_prose(source):
        found = _marked(source) or _first((OUR_TABLE,) if source.is_sheet else LIKELY, source)
    if found is ARFF and shapes.has_arff_text(source, reading.fields):
        return ARFF._replace(documents="arff:read_arff")
    if found:
        return found
    is_declared = DELIMITED.test(source) or any(vars(reading.fields).values())
    if _FASTTEXT.test(source) and not (is_declared and shapes.names_text(source, reading.fields)):
        return _FASTTEXT
    if shapes.names_text(source, reading.fields):
        return DELIMITED
    if not (is_declared or reading.pretokenized) and _TAGGED.test(source):
        return _TAGGED
    # What follows is judged by shape alone, which --unit line overrides.
    if reading.unit != "line" or is_declared:
        if not reading.fields.text and NUMBERS.test(source):
            return NUMBERS
        if not DELIMITED.test(source) and shapes.is_tagged_tokens(source):
            return VERTICAL
    may_be_rows = (reading.unit is None or reading.is_unit_implied) and not reading.in_folder
    if is_declared or (may_be_rows and shapes.is_rows(source)):
        return DELIMITED
    return PLAIN


def is_plain(source: Source, reading: ReadOptions) -> bool:
    """As `detect` would say, without the cost of converting a sheet."""
    return not _first(MARKED, source) and detect(source, reading) is PLAIN


def document_reader(
    source: Source, reading: ReadOptions
) -> Callable[[Source, "Origin", ReadOptions], Iterator[TextBatch]]:
    found = detect(source, reading)
    if not found.documents:
        way_out = found.way_out or "give documents"
        if found is NUMBERS and not DELIMITED.test(source):
            way_out += ", or read it as text with --unit line"
        raise source.error(f"this is {found.name}, not text; {way_out}")
    return _reader("documents", found.documents)


def table_reader(source: Source) -> Callable[[Source, int | None], "Table"]:
    # --encoding is for documents alone.
    source.use_encoding(None)
    found = _marked(source)
    if not found:
        source.look_further()
        found = VECTORS if not source.is_sheet and VECTORS.test(source) else DELIMITED
    if not found.table:
        way_out = found.way_out or "for text, start with sem-cooc"
        raise source.error(f"this is {found.name}, not a table; {way_out}")
    return _reader("tables", found.table)


def require_rows(source: Source, wanted: str, way_out: str = "give text, TSV or CSV") -> None:
    """Make a sheet readable as rows, and refuse a file that cannot hold those of a list."""
    found = _marked(source)
    if not found and (likely := _first(LIKELY, source)):
        # A list may begin with <s> or {, but not with a whole page or record.
        is_xml = source.suffix == ".xml" or source.opening.startswith("<?xml")
        is_markup = is_xml or likely.name in ("HTML", "JSON", "JSON Lines")
        found = likely if is_markup else None
    if found:
        raise source.error(f"this is {found.name}, not {wanted}; {found.way_out or way_out}")


def holds_counts(source: Source) -> bool:
    """For sem-cooc, which takes both counts and documents."""
    if found := _marked(source):
        return found in (NPZ, MATRIX_MARKET)
    return bool(OUR_TABLE.test(source)) or shapes.is_counts(source)


def holds_features(source: Source, reading: ReadOptions) -> bool:
    """For sem-classify, which takes both tables and documents."""
    if source.head.count(b" ", 0, _FIRST_BYTES) < _FEWEST_SPACES_IN_PROSE:
        # The header of a document-term table may be longer than the head.
        source.look_further()
    found = detect(source, reading)
    if found in (PLAIN, DELIMITED):
        return not reading.fields.text and shapes.is_features(source, reading.fields)
    return bool(found.table) and not found.documents
