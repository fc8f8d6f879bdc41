"""Documents in TSV, CSV, JSON Lines, fastText lines and CoNLL-U."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from semtools.formats.documents.plain import Document, Origin
from semtools.formats.lists import GROUP, LABEL
from semtools.formats.streams.records import Layout, clean, column_name, find_layout, read_rows
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import some

_USUAL_NAMES = {
    "id": ("id",),
    "label": tuple(name for name in LABEL if name != "cluster"),
    "group": GROUP,
    "text": ("text", "metin"),
}
_TABLE_SUFFIXES = (".csv", ".tsv")
_TEXT_COLUMN = re.compile(r'(?:text|meti\u0307?n)[ "]*[\t;,\n]')
_JSON_OBJECT = re.compile(r'\{\s*"[^"\n]*"\s*:')
_LABEL_MARK = "__label__"
_CONLLU_WORD = re.compile(r"(?m)\A(?:#.*\n|\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}$")


@dataclass(frozen=True)
class Fields:
    """The names that the user gave to the fields, if any."""

    id: str | None = None
    label: str | None = None
    group: str | None = None
    text: str | None = None

    def names(self, role: str) -> tuple[str, ...]:
        given = getattr(self, role)
        return (column_name(given),) if given else _USUAL_NAMES[role]

    def places(self, source: Source, header: list[str], line: int) -> list[int | None]:
        """Where the id, label, group and text are among these field names."""
        names, places = list(map(column_name, header)), []
        for role in _USUAL_NAMES:
            name = next((name for name in self.names(role) if name in names), None)
            if name is None and (role == "text" or getattr(self, role)):
                raise source.error(
                    f"no field is called '{getattr(self, role) or role}' among {some(header, 6)}; "
                    f"add a header or name one with --{role}-field",
                    line,
                )
            if name and names.count(name) > 1:
                raise source.error(f"two fields are called '{name}'; rename one", line)
            places.append(None if name is None else names.index(name))
        return places


def structured_documents(
    source: Source, origin: Origin, fields: Fields
) -> Iterator[Document] | None:
    """None if the file is plain text."""
    opening = source.opening.lstrip()
    if source.suffix in (".jsonl", ".ndjson") or _JSON_OBJECT.match(opening):
        return _json_lines(source, origin, fields)
    if source.suffix == ".json" and opening:
        raise source.error(
            "this is JSON, not JSON Lines; give one object a line, as jq -c '.[]' does"
        )
    if opening.startswith(_LABEL_MARK):
        return _labelled_lines(source, origin)
    if source.suffix == ".conllu" or _CONLLU_WORD.match(opening):
        return _conllu(source, origin, fields)
    layout = _table_layout(source, fields)
    return _table_rows(source, origin, fields, layout) if layout else None


def _table_layout(source: Source, fields: Fields) -> Layout | None:
    """A file not named as a table is one only if it has a text column and rows to match."""
    is_declared = source.suffix in _TABLE_SUFFIXES or any(vars(fields).values())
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
    is_named = any(layout.column(names) is not None for names in list(_USUAL_NAMES.values())[:3])
    is_terse = all(len(cell.split()) <= 3 for cell in header)
    is_table = layout.has_header and layout.width > 1 and is_terse and (is_even or is_named)
    return layout if is_table else None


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
