"""Writing any result, in the format that was asked for or that the file's name implies."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pkgutil import resolve_name
from typing import Any

from semtools.api.keywords import File, OneOf
from semtools.api.results import Picture, TableBlocks, Tokenized
from semtools.errors import SemError, UsageError
from semtools.formats.documents.tokenized import write_tokenized
from semtools.formats.streams.sinks import (
    STANDARD_OUTPUT,
    Sink,
    check_writable,
    claim_output,
    is_appended,
    open_sink,
    output_suffix,
)
from semtools.formats.tables.npz import write_npz
from semtools.formats.tables.projector import names_path, write_projector
from semtools.formats.tables.tsv_writer import write_columns, write_header, write_tsv
from semtools.report import Report
from semtools.runtime.progress import note
from semtools.table import Table


def _writer(name: str, **options: bool) -> Callable[[Sink, Table], None]:
    """`module:function` in formats.tables, imported only when it is called."""
    return lambda *args: resolve_name(f"semtools.formats.tables.{name}")(*args, **options)


WRITERS: dict[str, Callable[[Sink, Table], None]] = {
    "word2vec": _writer("word2vec:write_word2vec"),
    "word2vec-binary": _writer("word2vec:write_word2vec", binary=True),
    "glove": _writer("word2vec:write_word2vec", header=False),
    "mtx": _writer("matrix_market:write_matrix_market"),
    "arff": _writer("arff:write_arff"),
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
_OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".eps", ".ps", ".html")
# The formats that `to` may name, and the extensions that stand for one of them, by type of result.
# A model is any other type.
_FORMATS: dict[type, tuple[Collection[str], Collection[str]]] = {
    Table: (TABLE_FORMATS, _TABLE_SUFFIXES),
    TableBlocks: (TABLE_FORMATS, _TABLE_SUFFIXES),
    Report: (("tsv", "csv"), (".tsv", ".csv", ".txt")),
    Tokenized: (("tsv",), (".tsv", ".txt")),
    Picture: (PICTURE_FORMATS, PICTURE_SUFFIXES),
}
_MODEL_FORMATS = (("npz",), (".npz",))
# Extensions that promise a format. Any other, such as .out or .bin, may hold anything.
_TELLING_SUFFIXES = {
    *_TABLE_SUFFIXES,
    *PICTURE_SUFFIXES,
    *(".xlsx", ".xls", ".ods", ".docx", ".json", ".jsonl", ".xml", ".html", ".conllu", ".parquet"),
    *(".npy", ".pkl", ".pickle", ".h5", ".zip", ".tar", ".jpg", ".jpeg", ".gif", ".tiff", ".eps"),
} - {".bin"}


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
    # For other tools: even counts are text unless something says otherwise.
    is_converting: bool = False

    def __post_init__(self) -> None:
        check_writable(self.path)
        if self.to == "projector" and self.path in (None, STANDARD_OUTPUT):
            raise UsageError("the projector takes two files; name the first with -o NAME.tsv")

    @classmethod
    def of(cls, path: File, to: str | None = None, types: Sequence[type] = ()) -> "Destination":
        """A destination that has been reserved."""
        if to:
            OneOf((*TABLE_FORMATS, *PICTURE_FORMATS)).check("to", to)
        destination = cls(os.fspath(path), to)
        destination.reserve(types)
        return destination

    def reserve(self, types: Sequence[type]) -> None:
        """Before the work, refuse whatever would lose a file or misname a result of these types."""
        self._check_format(types or list(_FORMATS))
        claim_output(self.path, is_archive=self.table_format == "npz")
        if self.to == "projector":
            check_writable(self._names_path)
            claim_output(self._names_path)
            # With its vectors it is an earlier run's, and -o asks to replace the pair.
            if os.path.lexists(self._names_path) and not os.path.exists(str(self.path)):
                raise SemError(f"the names would replace {self._names_path}; move it, or change -o")

    def _check_format(self, types: Sequence[type]) -> None:
        formats, suffixes = (
            list(dict.fromkeys(chain(*each)))
            for each in zip(*(_FORMATS.get(kind, _MODEL_FORMATS) for kind in types), strict=True)
        )
        if self.to and self.to not in formats:
            raise UsageError(f"this result cannot be {self.to}; choose from {', '.join(formats)}")
        is_misnamed = self.suffix in _TELLING_SUFFIXES and self.suffix not in suffixes
        if not self.to and is_misnamed and not is_appended(self.path):
            raise UsageError(
                f"cannot write {self.suffix} files of this result; "
                f"end the name with one of {', '.join(suffixes)}"
            )

    @property
    def _names_path(self) -> str:
        return names_path(str(self.path))

    @property
    def suffix(self) -> str:
        return output_suffix(self.path)

    @property
    def table_format(self) -> str | None:
        """None if neither `to` nor the extension tells."""
        return self.to or _TABLE_SUFFIXES.get(self.suffix)

    def for_picture(self, asked: str | None) -> tuple[str, "Destination"]:
        """The format to draw in, or `tsv` for coordinates; and the destination that writes it."""
        form = asked or (PICTURE_SUFFIXES | {".tsv": "tsv", ".csv": "tsv"}).get(self.suffix)
        if not form and (self.suffix in _OTHER_PICTURES or (self.suffix and self.path)):
            raise UsageError(
                f"cannot write {self.suffix} files; name a .png, .svg, .pdf or .txt file"
            )
        return form or "text", self if form == "tsv" else replace(self, to=form or "text")

    @property
    def _delimiter(self) -> str:
        return "," if self.to == "csv" or (not self.to and self.suffix == ".csv") else "\t"

    def write(self, result: Any) -> None:
        if isinstance(result, tuple(_FORMATS)):
            self._check_format([next(kind for kind in type(result).mro() if kind in _FORMATS)])
        if isinstance(result, Table | TableBlocks):
            self._write_table(result)
        elif isinstance(result, Tokenized):
            self._write_documents(result)
        elif isinstance(result, Report):
            self._write_report(result)
        elif isinstance(result, Picture):
            content = result.render(self.to or PICTURE_SUFFIXES.get(self.suffix, result.format))
            with open_sink(self.path, has_colours=True) as sink:
                sink.write(content)
        else:
            self._write_model(result)

    def _write_report(self, report: Report) -> None:
        if not report.columns:
            return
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
        form = self.table_format
        if (
            not self.to
            and self.suffix == ".bin"
            and first.kind != "space"
            and not self.is_converting
        ):
            form = None
        # Tables of every pair are too large for people to read.
        is_large = first.kind in ("counts", "similarities") and not self.is_converting
        form = form or ("npz" if is_large else "tsv")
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
        with open_sink(self._names_path) as metadata, open_sink(self.path) as vectors:
            write_projector(vectors, metadata, table)
        note(f"the names are in {self._names_path}")

    def _write_model(self, model: object) -> None:
        from semtools.classification.model import Model
        from semtools.formats.models import write_model

        if not isinstance(model, Model):
            name = type(model).__name__
            raise TypeError(f"a {name} is not a result of semtools; for a table, use convert")
        self._check_format([Model])
        with open_sink(self.path) as sink:
            write_model(sink, model)


def _like(table: TableBlocks, block: Table) -> Table:
    """The block with the same columns as the first, whose header has gone out."""
    first, blanks = table.first, [""] * len(block.rows)
    for name in ("label", "group"):
        if getattr(block, f"{name}s") and not getattr(first, f"{name}s"):
            raise UsageError(f"only later documents have a {name}; put those first, or use --npz")
    return replace(
        block,
        labels=first.labels and (block.labels or blanks),
        groups=first.groups and (block.groups or blanks),
    )
