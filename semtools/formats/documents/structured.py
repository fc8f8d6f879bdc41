"""Documents in TSV, CSV, JSON Lines, fastText lines and CoNLL-U."""

import json
import re
from collections.abc import Iterator
from typing import Any

from semtools.corpus import TextBatch
from semtools.formats.detection import table_layout
from semtools.formats.documents.options import Fields as Fields
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Document, Origin, document_batches
from semtools.formats.streams.records import Layout, clean, column_name, read_rows
from semtools.formats.streams.sources import Source

_LABEL_MARK = "__label__"


def read_delimited(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    layout = table_layout(source, reading.fields)
    return document_batches(_table_rows(source, origin, reading.fields, layout) if layout else [])


def read_json_lines(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    return document_batches(_json_lines(source, origin, reading.fields))


def read_fasttext(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    return document_batches(_labelled_lines(source, origin))


def read_conllu(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    return document_batches(_conllu(source, origin, reading.fields))


def _document(origin: Origin, number: int, cells: list[str | None]) -> Document:
    name, label, group, text = cells
    return Document(
        clean(name or "") or f"{origin.prefix}{number}",
        clean(label or "") or origin.label,
        clean(group or ""),
        text or "",
    )


def _table_rows(
    source: Source, origin: Origin, fields: Fields, layout: Layout
) -> Iterator[Document]:
    places = fields.places(source, layout.sample[0].cells, layout.sample[0].line)
    needed = 1 + max(place or 0 for place in places)
    for number, (line, cells) in enumerate(read_rows(source, layout), 1):
        if len(cells) < needed or "".join(cells[layout.width :]).strip():
            raise source.error(
                f"this row has {len(cells)} cells and the header has {layout.width}; "
                "put quotes around a text that holds the separator or a line break",
                line,
            )
        yield _document(origin, number, [None if at is None else cells[at] for at in places])


def _json_lines(source: Source, origin: Origin, fields: Fields) -> Iterator[Document]:
    keys: list[str] = []
    places: list[int | None] = []
    filled = ((line, text) for line, text in enumerate(source.lines(), 1) if text.strip())
    for number, (line, text) in enumerate(filled, 1):
        try:
            record = json.loads(text.lstrip("\ufeff"))
            if list(record.keys()) != keys or not places:
                keys = list(record)
                places = fields.places(source, keys, line)
            cells = [None if at is None else _json_text(record[keys[at]]) for at in places]
        except (ValueError, AttributeError, RecursionError):
            problem = "not a JSON object whose text, id, label and group are single values"
            raise source.error(f"{problem}; write one whole object a line", line) from None
        yield _document(origin, number, cells)


def _json_text(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return None if value is None else json.dumps(value)


def _labelled_lines(source: Source, origin: Origin) -> Iterator[Document]:
    filled = ((line, text) for line, text in enumerate(source.lines(), 1) if text.strip())
    for number, (line, text) in enumerate(filled, 1):
        label = ""
        if text.lstrip().startswith(_LABEL_MARK):
            label, text = [*text.split(None, 1), ""][:2]
        if text.startswith(_LABEL_MARK):
            raise source.error("a document can have only one label; keep one __label__", line)
        yield _document(origin, number, [None, label.removeprefix(_LABEL_MARK), None, text])


def _conllu(source: Source, origin: Origin, fields: Fields) -> Iterator[Document]:
    """A sentence is a document, and `# newdoc` names its group."""
    field = column_name(fields.text or "form")
    if field not in ("form", "lemma"):
        raise source.error("CoNLL-U has no such text; use --text-field form or lemma")
    words: list[str] = []
    name, group, number, covered = "", "", 1, 0
    for line, text in enumerate(_then_blank(source.lines()), 1):
        cells = text.split("\t")
        if text.startswith("#"):
            key, _, value = (part.strip() for part in text[1:].partition("="))
            name = value if key == "sent_id" else name
            group = (value or f"{origin.prefix}{number}") if key.startswith("newdoc") else group
        elif not text.strip():
            if words:
                yield _document(origin, number, [name, None, group, "".join(words)])
                words, name, number, covered = [], "", number + 1, 0
        elif len(cells) < 10 or not (
            place := re.fullmatch(r"(\d{1,9})(?:([-.])(\d{1,9}))?", cells[0])
        ):
            raise source.error("not a CoNLL-U row of ten cells; mend it", line)
        elif field == "lemma":
            if not place[2]:
                words.append((cells[1] if cells[2] == "_" else cells[2]) + " ")
        elif place[2] != "." and int(place[1]) > covered:
            # A range such as 3-4 holds the word as written, and hides its parts.
            covered = int(place[3] or 0)
            words.append(cells[1] + ("" if "SpaceAfter=No" in cells[9] else " "))


def _then_blank(lines: Iterator[str]) -> Iterator[str]:
    yield from lines
    yield ""
