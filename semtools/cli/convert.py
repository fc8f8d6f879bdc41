"""sem-convert"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from semtools.cli import options
from semtools.cli.output import TableOutput
from semtools.cli.table_input import LabelledSelection, open_table
from semtools.errors import UsageError
from semtools.formats.documents.tokenized import tokenized_settings
from semtools.formats.streams.archive import Archive, is_archive
from semtools.formats.streams.sinks import (
    Sink,
    check_writable,
    is_terminal,
    open_sink,
    output_suffix,
)
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.formats.tables.arff import write_arff
from semtools.formats.tables.matrix_market import write_matrix_market
from semtools.formats.tables.npz import read_npz
from semtools.formats.tables.projector import names_path, with_names, write_projector
from semtools.formats.tables.reader import read_table
from semtools.formats.tables.tsv_writer import write_columns, write_tsv
from semtools.formats.tables.word2vec import write_word2vec
from semtools.runtime.progress import note
from semtools.settings import Settings, abridged, is_digest
from semtools.sparse.csr import Csr
from semtools.table import Table

WRITERS: dict[str, Callable[[Sink, Table], None]] = {
    "word2vec": write_word2vec,
    "word2vec-binary": partial(write_word2vec, binary=True),
    "glove": partial(write_word2vec, header=False),
    "mtx": write_matrix_market,
    "arff": write_arff,
    "csv": lambda sink, table: write_tsv(sink, [table], ",", bare=True),
    "vocab": lambda sink, table: write_columns(sink, [table.rows]),
}
_BY_SUFFIX = {".vec": "word2vec", ".bin": "word2vec-binary", ".mtx": "mtx", ".arff": "arff"}


def main(
    *,
    table_path: options.TableInput = STANDARD_INPUT,
    to: Annotated[
        str | None,
        options.choice(
            "--to", (*WRITERS, "projector", "npz", "tsv"), "Else by the output's extension."
        ),
    ] = None,
    info: Annotated[
        bool, typer.Option("--info", help="Say what the file is and which settings made it.")
    ] = False,
    names: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Row names, one a line, for a matrix that has none."),
    ] = None,
    selection: LabelledSelection,
    output: TableOutput,
) -> None:
    """Convert a table to or from another tool's format.

    The input is told by its content, and may be compressed: our NPZ and TSV, word2vec text or
    binary, GloVe, fastText .vec, MatrixMarket, scipy's NPZ, ARFF, CSV, or the projector's vectors.
    Our NPZ counts open in scipy as they are. With -o NAME.tsv, --to projector also writes
    NAME_metadata.tsv.

    Columns, with --info:
      property  kind, rows, columns, cells, and then each setting
      value     its value

    Examples:
      sem-convert space.npz --to word2vec > space.vec
      sem-convert space.vec --max-words 100 -o top.npz
      sem-convert space.npz --labels words.tsv --to arff -o words.arff
      sem-convert space.npz --to projector -o vectors.tsv
      sem-convert --info counts.npz
    """
    options.refuse_unless(
        not info, "to converting", to=to, names=names, npz=output.npz, **vars(selection)
    )
    options.refuse_unless(not to, "without --to", tsv=output.tsv, npz=output.npz)
    if info:
        row_statistics = _describe(table_path)
        output.report(
            ["property", "value"], [[list(row_statistics), list(row_statistics.values())]]
        )
        return
    to = to or (None if output.tsv or output.npz else _BY_SUFFIX.get(output_suffix(output.path)))
    if to == "projector" and output.path in (None, "-"):
        raise UsageError("the projector takes two files; name the first with -o NAME.tsv")
    if to == "word2vec-binary" and is_terminal(output.path):
        raise UsageError("a terminal cannot show binary vectors; name a file with -o")
    if names:
        table = selection.select(with_names(open_table(table_path), names).top(selection.max_words))
    else:
        table = selection.open(table_path)
    if to == "projector":
        check_writable(beside := names_path(str(output.path)))
        with open_sink(beside) as metadata, output.sink() as vectors:
            write_projector(vectors, metadata, table)
        note(f"the names are in {beside}")
    elif to in WRITERS:
        with output.sink() as sink:
            WRITERS[to](sink, table)
    else:
        chosen = TableOutput(output.path, to == "tsv", to == "npz") if to else output
        chosen.table(table)


def _describe(path: str) -> dict[str, str]:
    with Source(path) as source:
        if settings := tokenized_settings(source.opening.partition("\n")[0]):
            return {"kind": "documents", **_readable(settings)}
        if not is_archive(source):
            return _table_facts(read_table(source))
        archive = Archive(source)
        about = dict(archive.about)
        if about.get("kind") != "model":
            version = {"version": str(about["version"])} if "version" in about else {}
            return _table_facts(read_npz(archive)) | version
        with archive.checked():
            settings = {key: str(value) for key, value in about.pop("settings").items()}
            simple = {k: str(v) for k, v in about.items() if not isinstance(v, dict | list)}
            return {"kind": "model", **simple, "bytes": str(archive.size), **_readable(settings)}


def _table_facts(table: Table) -> dict[str, str]:
    values = table.values
    return {
        "kind": table.kind,
        "rows": str(len(table.rows)),
        "columns": str(len(table.columns)),
        "cells": str(values.cells if isinstance(values, Csr) else values.size),
        "values": f"{'sparse' if isinstance(values, Csr) else 'dense'} {values.dtype}",
        **({"labels": str(len(set(table.labels)))} if table.labels else {}),
        **_readable(table.settings),
    }


def _readable(settings: Settings) -> dict[str, str]:
    def shown(value: str) -> str:
        if is_digest(digest := abridged(value)) and digest != value:
            return f"{digest} ({len(value.splitlines()):,} entries)"
        return value.replace("\n", "|")

    return {key.replace("columns", "by"): shown(settings[key]) for key in sorted(settings)}
