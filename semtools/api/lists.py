"""Lists of words, labels and pairs: from a file, from Python, or from another function's result."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from semtools.api.keywords import Labels, Pairs, Words
from semtools.errors import UsageError
from semtools.formats.lists import read_labels, read_pairs, read_words
from semtools.report import Report


def words_in(words: Words, unique: bool = False) -> list[str]:
    """With `unique`, a file that lists a word twice is refused."""
    if isinstance(words, str | os.PathLike):
        return read_words(os.fspath(words), unique)
    if isinstance(words, Report):
        return words["word" if "word" in words.columns else words.columns[0]].tolist()
    return list(map(str, words))


def labels_in(labels: Labels, rows: list[str] | None = None) -> dict[str, str]:
    """Each name's label. A plain sequence labels a table's `rows` in order, or else documents."""
    if isinstance(labels, str | os.PathLike):
        return read_labels(os.fspath(labels))
    values: Any = labels
    if isinstance(labels, Mapping | Report):
        pairs: Iterable[tuple[object, object]] = pairs_in(values)
    elif rows is None:
        pairs = enumerate(values, 1)
    elif hasattr(labels, "items") and values.index.dtype.kind != "i":
        # A series of pandas, whose index has the names.
        pairs = values.items()
    elif len(values := list(values)) < len(rows):
        raise UsageError(f"{len(values):,} labels for {len(rows):,} rows; give one each, or a dict")
    else:
        pairs = zip(rows, values, strict=False)
    return {str(name): "" if label is None else str(label) for name, label in pairs}


def pairs_in(pairs: Pairs, read: Callable[[str], Any] = read_pairs) -> list[tuple[str, str]]:
    rows = read(os.fspath(pairs)) if isinstance(pairs, str | os.PathLike) else pairs
    return [(str(a), str(b)) for a, b, *_ in (rows.items() if isinstance(rows, Mapping) else rows)]
