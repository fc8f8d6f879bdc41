"""Documents that a Python program holds: strings, or records such as a data frame's rows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from semtools.corpus import TextBatch
from semtools.errors import SemError, UsageError
from semtools.formats.documents.batches import record_batches
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.plain import Origin


class _Arguments:
    name, is_short = "the documents", False

    def error(self, problem: str, line: int | None = None) -> SemError:
        problem = re.sub(r"--(\w+)-field", r"\1_field", problem)
        return UsageError(f"document {line}: {problem}" if line else problem)


def batches_of(items: Iterable[object], reading: ReadOptions) -> Iterator[TextBatch]:
    """A document without an id is numbered from 1, as a line of a file is."""

    def record(number: int, item: object) -> tuple[int, dict[str, Any]]:
        if isinstance(item, Mapping):
            return number, {str(key): _cell(value) for key, value in item.items()}
        if isinstance(item, list) and all(isinstance(word, str) for word in item):
            # A list of words, as gensim has a document.
            item = " ".join(item)
        if isinstance(item, str) or not _cell(item):
            return number, {reading.fields.text or "text": _cell(item)}
        raise UsageError(
            f"document {number} is a {type(item).__name__}; give strings, or records with "
            "a text field, or else only Paths"
        )

    records = (record(number, item) for number, item in enumerate(items, 1))
    return record_batches(_Arguments(), Origin("", ""), reading, records)


def _cell(value: object) -> Any:
    """None, NaN and pandas' NA are empty cells."""
    if isinstance(value, str) or (isinstance(value, list | dict) and value):
        return value
    return "" if str(value) in ("None", "nan", "<NA>", "[]") else str(value)
