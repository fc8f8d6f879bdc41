"""`convert`"""

import os
from typing import Unpack

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Count, File, Labels, RunKeywords, Words, refuse_unless
from semtools.api.table_input import Selection, TableInput, read_input
from semtools.formats.detection import NPZ
from semtools.formats.documents.tokenized import tokenized_settings
from semtools.formats.streams.archive import Archive
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.formats.tables.checks import checked_table
from semtools.formats.tables.npz import read_npz
from semtools.formats.tables.projector import with_names
from semtools.formats.tables.reader import read_as_saved
from semtools.report import Report
from semtools.runtime.progress import note
from semtools.settings import Settings, abridged, is_digest
from semtools.sparse.csr import Csr
from semtools.table import Table


@public
def convert(
    table: TableInput,
    *,
    info: bool = False,
    transpose: bool = False,
    names: File | None = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    **_: Unpack[RunKeywords],
) -> Streamed[Table | Report]:
    """The chosen rows of a table, for `output` and `to` to write; with `info`, what it is."""
    selection = Selection(max_words, vocab, labels)
    refuse_unless(not info, "to converting", transpose=transpose, names=names, **vars(selection))
    if info:
        properties = (
            _table_properties(table)
            if isinstance(table, Table)
            else _describe(os.fspath(table or STANDARD_INPUT))
        )
        return Report.of([("property", list(properties)), ("value", list(properties.values()))])
    # The names and the rows' selection need all of a table that is first named or turned.
    limit = None if names or transpose else max_words
    found = table if isinstance(table, Table) else read_input(table, limit, read_as_saved)
    found = with_names(found, os.fspath(names)) if names else found
    if transpose and found.labels and not found.is_square:
        note("the labels are left out, since their rows become columns")
    return selection.select((found.transposed() if transpose else found).top(max_words))


def _describe(path: str) -> dict[str, str]:
    with Source(path) as source:
        if settings := tokenized_settings(source):
            return {"kind": "documents", **_readable(settings)}
        if not NPZ.test(source):
            return _table_properties(read_as_saved(source))
        archive = Archive(source)
        about = dict(archive.about)
        if about.get("kind") != "model":
            version = {"version": str(about["version"])} if "version" in about else {}
            return _table_properties(checked_table(source, read_npz(archive))) | version
        with archive.checked():
            settings = {key: str(value) for key, value in about.pop("settings").items()}
            simple = {k: str(v) for k, v in about.items() if not isinstance(v, dict | list)}
            return {"kind": "model", **simple, "bytes": str(archive.size), **_readable(settings)}


def _table_properties(table: Table) -> dict[str, str]:
    values = table.values
    return {
        "kind": table.kind,
        "rows": str(len(table.rows)),
        "columns": str(len(table.columns)),
        "cells": str(values.cells if isinstance(values, Csr) else values.size),
        "values": f"{'sparse' if isinstance(values, Csr) else 'dense'} {values.dtype}",
        **({"labels": str(len(set(table.labels)))} if table.labels else {}),
        **_readable(table.stored_settings),
    }


def _readable(settings: Settings) -> dict[str, str]:
    def shown(value: str) -> str:
        if is_digest(digest := abridged(value)) and digest != value:
            return f"{digest} ({len(value.splitlines()):,} entries)"
        return value.replace("\n", "|")

    return {key.replace("columns", "by"): shown(settings[key]) for key in sorted(settings)}
