"""Where a command's result goes, and in which form."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any, cast

import numpy as np
import typer

from semtools.cli.terminal import preview, show_rows
from semtools.errors import UsageError
from semtools.formats.streams.sinks import (
    Sink,
    check_writable,
    is_terminal,
    open_sink,
    output_suffix,
)
from semtools.formats.tables.npz import write_npz
from semtools.formats.tables.tsv_writer import Column, write_columns, write_header, write_tsv
from semtools.runtime.progress import note
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table

# A longer report scrolls by unread, and aligning it is slow.
_MOST_ROWS_SHOWN = 300
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".png", ".pdf", ".vec", ".bin", ".arff", ".mtx")
_STREAMING_MEMORY = 1 << 28


@dataclass(frozen=True)
class Output:
    path: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Write here; it appears only when whole."
        ),
    ] = None
    tsv: Annotated[bool, typer.Option("--tsv", help="Write TSV, even to a terminal.")] = False

    def __post_init__(self) -> None:
        check_writable(self.path)

    @property
    def is_for_reading(self) -> bool:
        return is_terminal(self.path) and not self.tsv

    def sink(self) -> AbstractContextManager[Sink]:
        return open_sink(self.path)

    def _note_misleading_name(self, form: str) -> None:
        if output_suffix(self.path) in _OTHER_FORMATS:
            note(f"writing {form}, whatever the file's name; sem-convert writes other formats")

    def report(self, header: Sequence[str], blocks: Iterable[Sequence[Column]]) -> None:
        """Rows under a header. Each block holds the columns of some rows."""
        if self.is_for_reading:
            _show_report(header, blocks)
            return
        self._note_misleading_name("TSV")
        blocks = iter(blocks)
        first = next(blocks, None)
        with self.sink() as sink:
            write_header(sink, header, self._delimiter)
            for columns in chain([first], blocks) if first else ():
                write_columns(sink, columns, self._delimiter)

    @property
    def _delimiter(self) -> str:
        return "," if not self.tsv and output_suffix(self.path) == ".csv" else "\t"


@dataclass(frozen=True)
class TableOutput(Output):
    npz: Annotated[bool, typer.Option("--npz", help="Write NPZ, whatever the file is called.")] = (
        False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tsv and self.npz:
            raise UsageError("--tsv and --npz exclude each other; give one")

    def is_npz(self, by_default: bool = False) -> bool:
        if self.tsv or self.npz:
            return self.npz
        by_suffix = {".npz": True, ".tsv": False, ".csv": False, ".txt": False}
        return by_suffix.get(output_suffix(self.path), by_default)

    def table(self, table: Table, npz_by_default: bool = False) -> None:
        if self.is_for_reading:
            preview(table)
            return
        self._note_misleading_name("NPZ" if self.is_npz(npz_by_default) else "TSV")
        with self.sink() as sink:
            if self.is_npz(npz_by_default):
                write_npz(sink, table)
            else:
                write_tsv(sink, [table], self._delimiter)

    def stream(self, blocks: Iterable[Table], npz_by_default: bool = False) -> None:
        """A dense table, given as blocks of its rows, without holding its values in memory."""
        blocks = (block for block in blocks if block.rows)
        first = next(blocks)
        if self.is_for_reading:
            preview(first, len(first.rows) + sum(len(block.rows) for block in blocks))
        elif self.is_npz(npz_by_default):
            self.table(_taped(first, chain([first], blocks)), npz_by_default)
        else:
            with self.sink() as sink:
                write_tsv(sink, (_like(first, b) for b in chain([first], blocks)), self._delimiter)


def _like(first: Table, block: Table) -> Table:
    """The block with the same columns as the first, whose header has gone out."""
    for name, mine, header in (
        ("label", block.labels, first.labels),
        ("group", block.groups, first.groups),
    ):
        if mine and not header:
            raise UsageError(f"only later documents have a {name}; put those first, or use --npz")
    blanks = [""] * len(block.rows)
    labels, groups = (
        first.labels and (block.labels or blanks),
        first.groups and (block.groups or blanks),
    )
    return replace(block, labels=labels, groups=groups)


def _taped(first: Table, blocks: Iterable[Table]) -> Table:
    values = MemoryBudget(_STREAMING_MEMORY, SpillFile()).spill_array(
        first.values.dtype, len(first.columns)
    )
    rows: list[str] = []
    labels: list[str] = []
    groups: list[str] = []
    row_statistics = []
    for block in blocks:
        values.append(block.dense())
        rows += block.rows
        labels += block.labels or [""] * len(block.rows)
        groups += block.groups or [""] * len(block.rows)
        row_statistics.append(block.row_statistics)
    return replace(
        first,
        values=cast(Any, values),
        rows=rows,
        labels=labels if any(labels) else None,
        groups=groups if any(groups) else None,
        row_statistics={
            name: np.concatenate([fact[name] for fact in row_statistics])
            for name in first.row_statistics
        },
    )


def _show_report(header: Sequence[str], blocks: Iterable[Sequence[Column]]) -> None:
    parts: list[list[Any]] = [[] for _ in header]
    for columns in blocks:
        for part, column in zip(parts, columns, strict=True):
            part.append(column if isinstance(column, np.ndarray) else np.array(column, object))
        if sum(map(len, parts[0])) > _MOST_ROWS_SHOWN:
            break
    columns = [np.concatenate(part or [[]]) for part in parts]
    is_cut = len(columns[0]) > _MOST_ROWS_SHOWN
    caption = "These are the first rows. For all, pipe it on, or use -o FILE or --tsv." * is_cut
    show_rows(header, [column[: 40 if is_cut else None] for column in columns], caption)
