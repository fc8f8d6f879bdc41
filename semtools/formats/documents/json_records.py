"""Documents in JSON Lines, and in a JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from semtools.corpus import TextBatch
from semtools.errors import SemError
from semtools.formats.documents.batches import Record, record_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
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
    """An array of objects or strings, perhaps as in {"data": [...]}; or objects, as jq prints."""

    def records() -> Iterator[Record]:
        text, end = b"".join(source.text()).decode(), 0
        while start := _VALUE_START.search(text, end):
            try:
                value, end = json.JSONDecoder().raw_decode(text, start.start())
            except (ValueError, RecursionError) as failure:
                raise _not_json(source, failure, getattr(failure, "lineno", 0)) from None
            if isinstance(value, dict) and len(value) == 1:
                [inner] = value.values()
                value = inner if isinstance(inner, list) else value
            for item in value if isinstance(value, list) else [value]:
                yield 0, _record(source, item, 0)

    return record_batches(source, origin, reading, records())


def _not_json(source: Source, failure: Exception, line: int) -> SemError:
    cause = getattr(failure, "msg", "too long or too deep")
    return source.error(f"not whole JSON ({cause}); write one object a line, or one array", line)


def _record(source: Source, value: Any, line: int) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    raise source.error("a document is not a JSON object; give each a field called 'text'", line)
