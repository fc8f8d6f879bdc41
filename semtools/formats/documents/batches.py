"""Batches of documents from rows of cells, from records, and from marked-up running text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from semtools.corpus import Documents, TextBatch
from semtools.formats.documents.columns import Places, find_places
from semtools.formats.documents.options import Input, ReadOptions
from semtools.formats.documents.plain import Origin, cut_after_words, plain_batches
from semtools.formats.streams.records import clean, column_name

LABEL_MARK = "__label__"
_BATCH_CHARACTERS = 1 << 19
_SAMPLE_RECORDS = 200
_SAMPLE_CHARACTERS = 1 << 21

# A record's line in its file, and its fields.
Record = tuple[int, dict[str, Any]]
IN_ORDER = Places(id=0, label=1, group=2, text=3)


def row_batches(
    rows: Iterable[Sequence[str]], origin: Origin, places: Places = IN_ORDER
) -> Iterator[TextBatch]:
    """A document for each row. One without an id gets its number, without a label the file's."""
    held: list[Sequence[str]] = []
    size, number, text_at = 0, 1, places.text
    for row in rows:
        held.append(row)
        size += len(row[text_at]) + 20
        if size >= _BATCH_CHARACTERS:
            yield _batch(held, origin, places, number)
            held, size, number = [], 0, number + len(held)
    if held:
        yield _batch(held, origin, places, number)


def _batch(rows: list[Sequence[str]], origin: Origin, places: Places, first: int) -> TextBatch:
    def cleaned(place: int | None, otherwise: str = "") -> list[str]:
        if place is None:
            return [otherwise] * len(rows)
        cells = [row[place] for row in rows]
        spellings = {cell: clean(cell) or otherwise for cell in set(cells)}
        return list(map(spellings.__getitem__, cells))

    ids = [name or f"{origin.prefix}{at}" for at, name in enumerate(cleaned(places.id), first)]
    at = places.text
    texts = [row[at].strip().replace("\r\n", "\n").replace("\n", "\r") for row in rows]
    documents = Documents(ids, cleaned(places.label, origin.label), cleaned(places.group))
    return TextBatch("\n".join([*texts, ""]).encode(errors="replace"), documents)


def several_labels(labels: Sequence[str]) -> str:
    """One label as it is; more as fastText writes them, by which sem-classify knows them."""
    distinct = list(dict.fromkeys(labels))
    return " ".join(LABEL_MARK + label for label in distinct) if distinct[1:] else "".join(distinct)


def record_batches(
    source: Input, origin: Origin, reading: ReadOptions, records: Iterator[Record]
) -> Iterator[TextBatch]:
    """A document for each record, of which only the fields in use need be single values."""
    return row_batches(_record_rows(source, origin, reading, records), origin)


def _record_rows(
    source: Input, origin: Origin, reading: ReadOptions, records: Iterator[Record]
) -> Iterator[tuple[str, str, str, str]]:
    if any("." in name for name in vars(reading.fields).values() if name):
        records = ((line, _flattened(record)) for line, record in records)
    sample, size = [], 0
    for line, record in islice(records, _SAMPLE_RECORDS):
        sample.append((line, record))
        size += sum(len(value) for value in record.values() if isinstance(value, str))
        if size > _SAMPLE_CHARACTERS:
            break
    if not sample:
        return
    first = [record for _, record in sample]
    keys, seen = record_keys(source, origin, reading, first), set().union(*first)
    for line, record in chain(sample, records):
        if not seen.issuperset(record):
            seen.update(record)
            # A field that the first records lack takes a role only by its name.
            late = {column_name(key): key for key in record}
            keys[:3] = [
                key or late.get(role)
                for key, role in zip(keys[:3], Places._fields[:3], strict=True)
            ]
        text = record.get(keys[3], record)
        if not isinstance(text, str):
            # A chat's photograph has no text at all. Sentences under another name would be lost.
            if isinstance(text, dict | list) and (text is not record or _holds_a_sentence(record)):
                problem = f"the record {json.dumps(record, ensure_ascii=False)[:60]} has no text"
                raise source.error(f"{problem} in '{keys[3]}'; mend or remove it", line)
            if text is record:
                reading.note(source, f"a record without '{keys[3]}' is an empty document")
            text = _cell(text)
        name, label, group = record.get(keys[0]), record.get(keys[1]), record.get(keys[2])
        yield (
            "" if name is None else _cell(name),
            "" if label is None else _cell(label),
            "" if group is None else _cell(group),
            text,
        )


def _holds_a_sentence(record: dict[str, Any]) -> bool:
    return any(isinstance(value, str) and value.count(" ") > 3 for value in record.values())


def record_keys(
    source: Input, origin: Origin, reading: ReadOptions, records: list[dict[str, Any]]
) -> list[Any]:
    """The keys of the id, label, group and text, or None for a role that no field has."""
    named = {column_name(name) for name in vars(reading.fields).values() if name}
    named |= {"label", "labels", "text"}
    keys = list(
        dict.fromkeys(
            key
            for record in records
            for key, value in record.items()
            if not isinstance(value, dict | list) or column_name(key) in named
        )
    )
    if not keys:
        raise source.error("its records have no field of text; give each one called 'text'")
    rows = [[_cell(record.get(key)) for key in keys] for record in records]
    places = find_places(source, reading, keys, rows, bool(origin.label))
    return [None if place is None else keys[place] for place in places]


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of inner objects too, as `meta.source`."""
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": cell for inner, cell in _flattened(value).items()}
    return flat


def _cell(value: Any) -> str:
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which UTF-8 cannot.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list):
        return several_labels([_cell(item) for item in value if not isinstance(item, dict | list)])
    return "" if value is None or isinstance(value, dict) else json.dumps(value)


class Head(NamedTuple):
    """The start of a document in running text."""

    id: str
    label: str = ""
    group: str = ""


def running_batches(
    parts: Iterable[Head | bytes], origin: Origin, unit: str | None
) -> Iterator[TextBatch]:
    """Documents of any length, each a head and then text in which a line is a paragraph.

    With the unit `line` or `paragraph` each paragraph is a document, in its document's group.
    """
    stream = iter(parts)
    head = next(stream, None)

    def text() -> Iterator[bytes]:
        nonlocal head
        for part in stream:
            if isinstance(part, Head):
                head = part
                return
            yield part
        head = None

    while isinstance(head, Head):
        name, label, group = head.id, head.label or origin.label, head.group
        paragraphs = _without_blank_lines(text())
        if unit in ("line", "paragraph"):
            is_file = name == origin.name and not group
            inner = Origin(name, f"{name}:", label, group or name)
            yield from plain_batches(
                paragraphs, origin._replace(label=label) if is_file else inner, "line"
            )
            continue
        spaced = (chunk.replace(b"\n", b"\r\r") for chunk in paragraphs)
        for piece in cut_after_words(chain(spaced, [b"\n"])):
            yield TextBatch(piece, Documents([name], [label], [group]))


def _without_blank_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Nor does a line end start or finish the text. A chunk may stop within a line."""
    has_text = is_due = False
    for chunk in chunks:
        lines = [line for line in chunk.split(b"\n") if line.strip()]
        if not lines:
            is_due = is_due or b"\n" in chunk
            if has_text and not is_due and chunk:
                yield b" "
            continue
        is_due = is_due or b"\n" in chunk[: len(chunk) - len(chunk.lstrip())]
        text = b"\n".join(lines)
        yield (b"\n" * is_due + text) if has_text else text.lstrip()
        has_text, is_due = True, b"\n" in chunk[len(chunk.rstrip()) :]
