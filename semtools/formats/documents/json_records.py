"""Documents in JSON Lines, and in a JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from semtools.corpus import TextBatch
from semtools.errors import SemError
from semtools.formats.column_names import LIKE_TEXT, TEXT
from semtools.formats.documents.batches import Record, record_batches
from semtools.formats.documents.columns import LONGEST_NAME
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.records import column_name
from semtools.formats.streams.sources import Source

_VALUE_START = re.compile(r"\S")


def read_json_lines(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def records() -> Iterator[Record]:
        for line, text in enumerate(source.lines(), 1):
            if text and not text.isspace():
                try:
                    value = json.loads(text.lstrip("\ufeff"))
                except (ValueError, RecursionError) as failure:
                    raise _not_json(source, failure, line) from None
                yield line, _record(source, value, line)

    return record_batches(source, origin, reading, records())


def read_json(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """An array of objects or strings, perhaps inside an object; or objects, as jq prints."""

    def records() -> Iterator[Record]:
        text, end = b"".join(source.text()).decode(), 0
        while start := _VALUE_START.search(text, end):
            try:
                value, end = json.JSONDecoder().raw_decode(text, start.start())
            except (ValueError, RecursionError) as failure:
                raise _not_json(source, failure, getattr(failure, "lineno", 0)) from None
            for item in _items(value):
                yield 0, _record(source, item, 0)

    return record_batches(source, origin, reading, records())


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
    has_text = any(
        isinstance(member, str) and (column_name(key) in TEXT or member.count(" ") > LONGEST_NAME)
        for key, member in value.items()
    )
    lists = [member for member in members if isinstance(member, list)]
    holds_records = len(lists) == 1 and (len(members) == 1 or dict in map(type, lists[0][:1]))
    return lists[0] if holds_records and not has_text else [value]


def _not_json(source: Source, failure: Exception, line: int) -> SemError:
    cause = getattr(failure, "msg", "too long or too deep")
    return source.error(f"not whole JSON ({cause}); write one object a line, or one array", line)


def _record(source: Source, value: Any, line: int) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    raise source.error("a document is not a JSON object; give each a field called 'text'", line)
