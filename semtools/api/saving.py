"""Writing any result, in the format that was asked for or that the file's name implies."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from semtools.api.keywords import File, OneOf
from semtools.api.results import Picture, TableBlocks, Tokenized
from semtools.errors import UsageError
from semtools.formats.documents.tokenized import write_tokenized
from semtools.formats.streams.sinks import (
    STANDARD_OUTPUT,
    Sink,
    check_writable,
    open_sink,
    output_suffix,
)
from semtools.formats.tables.arff import write_arff
from semtools.formats.tables.matrix_market import write_matrix_market
from semtools.formats.tables.npz import write_npz
from semtools.formats.tables.projector import names_path, write_projector
from semtools.formats.tables.tsv_writer import write_columns, write_header, write_tsv
from semtools.formats.tables.word2vec import write_word2vec
from semtools.report import Report
from semtools.runtime.progress import note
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
TABLE_FORMATS = (*WRITERS, "projector", "npz", "tsv")
PICTURE_FORMATS = ("png", "svg", "pdf", "text")
_TABLE_SUFFIXES = {
    ".npz": "npz",
    ".tsv": "tsv",
    ".csv": "tsv",
    ".txt": "tsv",
    ".vec": "word2vec",
    ".bin": "word2vec-binary",
    ".mtx": "mtx",
    ".arff": "arff",
}
PICTURE_SUFFIXES = {".png": "png", ".svg": "svg", ".pdf": "pdf", ".txt": "text"}
_OTHER_SUFFIXES = (".xlsx", ".xls", ".ods", ".json", ".png", ".pdf")


def save(result: object, path: File, to: str | None = None) -> None:
    """Write a table, report, picture, model or tokenised documents, as the commands do.

    The format is the one that `to` names, such as `npz`, `tsv` or `word2vec`, or else the one
    that the extension implies. The file appears only when it is whole.
    """
    Destination.of(path, to).write(result)


@dataclass(frozen=True)
class Destination:
    """A file, or standard output for no path. It is checked before there is anything to write."""

    path: str | None = None
    to: str | None = None

    def __post_init__(self) -> None:
        check_writable(self.path)
        if self.to == "projector" and self.path in (None, STANDARD_OUTPUT):
            raise UsageError("the projector takes two files; name the first with -o NAME.tsv")

    @classmethod
    def of(cls, path: File, to: str | None = None) -> "Destination":
        if to:
            OneOf((*TABLE_FORMATS, *PICTURE_FORMATS)).check("to", to)
        return cls(os.fspath(path), to)

    @property
    def suffix(self) -> str:
        return output_suffix(self.path)

    @property
    def table_format(self) -> str | None:
        """None if neither `to` nor the extension tells."""
        return self.to or _TABLE_SUFFIXES.get(self.suffix)

    @property
    def _delimiter(self) -> str:
        return "," if self.to == "csv" or (not self.to and self.suffix == ".csv") else "\t"

    def write(self, result: Any) -> None:
        if isinstance(result, Table | TableBlocks):
            self._write_table(result)
        elif isinstance(result, Tokenized):
            self._write_documents(result)
        elif isinstance(result, Report):
            self._write_report(result)
        elif isinstance(result, Picture):
            content = result.render(self.to or PICTURE_SUFFIXES.get(self.suffix, result.format))
            with open_sink(self.path) as sink:
                sink.write(content)
        else:
            self._write_model(result)

    def _note_misleading_name(self, form: str) -> None:
        if not self.to and self.suffix in _OTHER_SUFFIXES:
            note(f"writing {form}, whatever the file's name; sem-convert writes other formats")

    def _write_report(self, report: Report) -> None:
        if not report.columns:
            return
        self._note_misleading_name("TSV")
        # A failure in the first block leaves no header behind.
        blocks = iter(report.blocks)
        first = next(blocks, None)
        with open_sink(self.path) as sink:
            write_header(sink, report.columns, self._delimiter)
            for columns in chain([first], blocks) if first else ():
                write_columns(sink, columns, self._delimiter)

    def _write_documents(self, documents: Tokenized) -> None:
        with open_sink(self.path) as sink:
            if documents.plain:
                for batch in documents.batches:
                    sink.write(batch.text)
            else:
                unit = {"unit": "file"} if documents.whole_files else {}
                write_tokenized(sink, documents.batches, {**documents.settings, **unit})

    def _write_table(self, result: Table | TableBlocks) -> None:
        first = result if isinstance(result, Table) else result.first
        # Tables of every pair are too large for people to read.
        form = self.table_format or ("npz" if first.kind in ("counts", "similarities") else "tsv")
        self._note_misleading_name(form.upper())
        if form == "tsv":
            blocks = [result] if isinstance(result, Table) else (_like(result, b) for b in result)
            with open_sink(self.path) as sink:
                write_tsv(sink, blocks, self._delimiter)
        elif form == "npz":
            table = result if isinstance(result, Table) else result.joined()
            with open_sink(self.path) as sink:
                write_npz(sink, table)
        elif form == "projector":
            self._write_projector(result.collected())
        else:
            table = result.collected()
            with open_sink(self.path) as sink:
                WRITERS[form](sink, table)

    def _write_projector(self, table: Table) -> None:
        check_writable(beside := names_path(str(self.path)))
        with open_sink(beside) as metadata, open_sink(self.path) as vectors:
            write_projector(vectors, metadata, table)
        note(f"the names are in {beside}")

    def _write_model(self, model: object) -> None:
        from semtools.classification.model import Model
        from semtools.formats.models import write_model

        if not isinstance(model, Model):
            raise TypeError(f"a {type(model).__name__} is not a result of semtools")
        with open_sink(self.path) as sink:
            write_model(sink, model)


def _like(table: TableBlocks, block: Table) -> Table:
    """The block with the same columns as the first, whose header has gone out."""
    first, blanks = table.first, [""] * len(block.rows)
    for name in ("label", "group"):
        if getattr(block, f"{name}s") and not getattr(first, f"{name}s"):
            raise UsageError(f"only later documents have a {name}; put those first, or use --npz")
    statistics = block.row_statistics.items()
    return replace(
        block,
        labels=first.labels and (block.labels or blanks),
        groups=first.groups and (block.groups or blanks),
        row_statistics={k: each for k, each in statistics if k not in table.left_out_of_tsv},
    )
