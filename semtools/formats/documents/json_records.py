"""Documents in JSON Lines, and in a JSON array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from semtools.corpus import TextBatch
from semtools.errors import SemError
from semtools.formats.column_names import ID, LIKE_TEXT, TEXT
from semtools.formats.documents.batches import Record, record_batches
from semtools.formats.documents.columns import LONGEST_NAME
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import Source

_VALUE_START = re.compile(r"\S")
_RECORDS_JUDGED = 200
# Records only hold the documents if a list within them has this many times their own words.
_INNER_SHARE = 4
_DEEPEST = 20
_REPLIES = ("replies", "comments", "children")


def read_json_lines(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def records() -> Iterator[Record]:
        for line, text in enumerate(source.lines(), 1):
            if text and not text.isspace():
                try:
                    value = json.loads(text.lstrip("\ufeff"))
                except (ValueError, RecursionError) as failure:
                    raise _not_json(source, failure, line) from None
                yield line, _record(source, value, line)

    return record_batches(source, origin, reading, _with_replies(source, reading, records()))


def read_json(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """An array of objects or strings, perhaps inside an object; or objects, as jq prints."""

    def records() -> Iterator[Record]:
        text, end, items = b"".join(source.text()).decode(), 0, []
        while start := _VALUE_START.search(text, end):
            try:
                value, end = json.JSONDecoder().raw_decode(text, start.start())
            except (ValueError, RecursionError) as failure:
                raise _not_json(source, failure, getattr(failure, "lineno", 0)) from None
            items += _items(value)
        for _ in range(_DEEPEST):
            if not (key := _holder_of_text(items[:_RECORDS_JUDGED], reading.fields.text)):
                break
            reading.note(source, f"taking the documents from within '{key}'")
            items = [inner for item in items for inner in _within(item, key)]
        for item in items:
            yield 0, _record(source, item, 0)

    return record_batches(source, origin, reading, _with_replies(source, reading, records()))


def _items(value: Any) -> list[Any]:
    """The documents in a value. An object is one, unless it has no text of its own."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    members = list(value.values())
    if members and all(isinstance(member, dict) for member in members):
        if not any(column_name(key) in (*TEXT, *LIKE_TEXT) for key in value):
            return [{"id": key, **record} for key, record in value.items()]
        # pandas writes a data frame column by column.
        return [{name: value[name].get(row) for name in value} for row in members[0]]
    if len(members) > 1 and all(isinstance(member, list) for member in members):
        if any(column_name(key) in (*TEXT, *LIKE_TEXT) for key in value):
            return [dict(zip(value, row, strict=True)) for row in zip_longest(*members)]
        # Such as verses by chapter, or texts by class; but a chat's members are not its messages.
        shapes = {frozenset(items[0]) for items in members if items and isinstance(items[0], dict)}
        if len(shapes) < 2 or frozenset.intersection(*shapes):
            return [each for key in value for each in _within({"key": key, "_": value[key]}, "_")]
    has_text = any(
        isinstance(member, str) and (column_name(key) in TEXT or member.count(" ") > LONGEST_NAME)
        for key, member in value.items()
    )
    lists = [member for member in members if isinstance(member, list)]
    holds_records = len(lists) == 1 and (len(members) == 1 or dict in map(type, lists[0][:1]))
    return lists[0] if holds_records and not has_text else [value]


def _holder_of_text(items: list[Any], text_field: str | None) -> str | None:
    """The field whose lists hold nearly all the words, as a book's chapters do."""
    records = [item for item in items if isinstance(item, dict)]
    own, inner = 0, Counter[str]()
    for record in records:
        for key, value in record.items():
            if isinstance(value, list):
                inner[key] += _spaces(value)
            elif isinstance(value, str):
                own += value.strip().count(" ")
    if max(inner.values(), default=0) <= _INNER_SHARE * own:
        return None
    key, names = inner.most_common(1)[0][0], [column_name(text_field)] if text_field else TEXT

    def has_text(records: list[Any]) -> bool:
        return any(
            column_name(name) in names and isinstance(value, str)
            for record in records
            if isinstance(record, dict)
            for name, value in record.items()
        )

    lists = [record[key] for record in records if isinstance(record.get(key), list)]
    is_settled = has_text(records) and not (text_field and has_text(lists[0]))
    return None if is_settled or "." in (text_field or "") else key


def _spaces(value: Any) -> int:
    """How many the strings in it have, at any depth."""
    count, waiting = 0, [value]
    while waiting:
        if isinstance(value := waiting.pop(), str):
            count += value.strip().count(" ")
        elif isinstance(value, list | dict):
            waiting += value.values() if isinstance(value, dict) else value
    return count


def _within(record: Any, key: str) -> Iterator[Any]:
    """The items of its list, as records that also have its own single values."""
    if not isinstance(record, dict) or not isinstance(record.get(key), list):
        return
    outer = {name: value for name, value in record.items() if not isinstance(value, list | dict)}
    outer = {name: value for name, value in outer.items() if column_name(name) not in ID}
    for item in record[key]:
        if isinstance(item, list):
            item = {str(number): cell for number, cell in enumerate(item, 1)}
        yield outer | (item if isinstance(item, dict) else {"text": item})


def _not_json(source: Source, failure: Exception, line: int) -> SemError:
    cause = getattr(failure, "msg", "too long or too deep")
    return source.error(f"not whole JSON ({cause}); write one object a line, or one array", line)


def _with_replies(
    source: Source, reading: ReadOptions, records: Iterator[Record]
) -> Iterator[Record]:
    """Each record, then its replies at any depth, if they keep their text as it does."""
    for line, first in records:
        waiting = [first]
        while waiting:
            record = waiting.pop()
            yield line, record
            for key in _REPLIES:
                if key in record and (replies := _replies(record, record[key])):
                    reading.note(source, f"each record within '{key}' is a document too")
                    waiting += reversed(replies)


def _replies(record: dict[str, Any], inner: Any) -> list[dict[str, Any]]:
    if not isinstance(inner, list):
        return []
    keys = {key for key in record if column_name(key) in (*TEXT, *LIKE_TEXT)}
    return [each for each in inner if isinstance(each, dict) and not keys.isdisjoint(each)]


def _record(source: Source, value: Any, line: int) -> dict[str, Any]:
    if isinstance(value, dict):
        pieces = value.get("text")
        if isinstance(pieces, list) and any(isinstance(p, dict) and "type" in p for p in pieces):
            # Telegram cuts a message wherever its style changes.
            texts = (
                piece.get("text", "") if isinstance(piece, dict) else piece for piece in pieces
            )
            value["text"] = "".join(map(str, texts))
        return value
    if isinstance(value, str):
        return {"text": value}
    raise source.error("a document is not a JSON object; give each a field called 'text'", line)
