"""Documents in JSON Lines, and in a JSON array."""

import json
from collections.abc import Iterator
from typing import Any

from semtools.corpus import TextBatch
from semtools.formats.documents.batches import Record, record_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.sources import Source


def read_json_lines(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    def records() -> Iterator[Record]:
        for line, text in enumerate(source.lines(), 1):
            if text and not text.isspace():
                yield line, _record(source, _parsed(source, text.lstrip("\ufeff"), line), line)

    return record_batches(source, origin, reading, records())


def read_json(source: Source, origin: Origin, reading: ReadOptions) -> Iterator[TextBatch]:
    """An array of objects or strings; or one object, as a folder may hold for each document."""
    content = _parsed(source, b"".join(source.text()).decode().strip() or "[]", 1)
    if isinstance(content, dict) and len(content) == 1:
        # Such as {"data": [...]}.
        [inner] = content.values()
        content = inner if isinstance(inner, list) else content
    items = content if isinstance(content, list) else [content]
    return record_batches(source, origin, reading, ((0, _record(source, i, 0)) for i in items))


def _parsed(source: Source, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as failure:
        raise source.error(
            f"not whole JSON ({getattr(failure, 'msg', 'too long or too deep')}); "
            "write one object a line, as jq -c does, or one array of objects",
            first_line + getattr(failure, "lineno", 1) - 1,
        ) from None


def _record(source: Source, value: Any, line: int) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    raise source.error("a document is not a JSON object; give each a field called 'text'", line)
