"""Documents that a Python program holds: strings, or records such as a data frame's rows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from semtools.errors import UsageError
from semtools.formats.documents.plain import Document
from semtools.formats.documents.structured import Fields
from semtools.formats.streams.records import clean, column_name
from semtools.runtime.progress import some


def documents_in(items: Iterable[object], fields: Fields) -> Iterator[Document]:
    """A document without an id is numbered from 1, as a line of a file is."""

    @cache
    def key_for(role: str, keys: tuple[Any, ...]) -> Any:
        by_name = {column_name(str(key)): key for key in keys}
        key = next((by_name[name] for name in fields.names(role) if name in by_name), None)
        if key is None and (role == "text" or getattr(fields, role)):
            raise UsageError(
                f"no field is called '{getattr(fields, role) or role}' among "
                f"{some(list(map(str, keys)), 6)}; name one with {role}_field"
            )
        return key

    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping):
            keys = tuple(item)
            name, label, group, text = (_cell(item.get(key_for(r, keys))) for r in Document._fields)
            yield Document(clean(name) or str(number), clean(label), clean(group), text)
        elif isinstance(item, str) or not _cell(item):
            yield Document(str(number), "", "", _cell(item))
        else:
            raise UsageError(
                f"document {number} is a {type(item).__name__}; give strings, or records with "
                "a text field, or else only Paths"
            )


def _cell(value: object) -> str:
    """None, NaN and pandas' NA are empty cells."""
    is_missing = not isinstance(value, str) and str(value) in ("None", "nan", "<NA>")
    return "" if is_missing else str(value)
