"""What a person at a terminal sees: notes, progress bars and previews."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from semtools.errors import escaped
from semtools.formats.tables.tsv_writer import Column
from semtools.runtime.progress import Advance, Listener, counted
from semtools.settings import describe
from semtools.sparse.csr import Csr
from semtools.table import Table

_PREVIEW_ROWS = 12
_SECONDS_BEFORE_BARS = 0.7


@dataclass
class _Task:
    label: str
    total: float | None
    done: float = 0

    def advance(self, amount: float) -> None:
        self.done += amount


class StandardError(Listener):
    """Notes always; bars only on a terminal, and only once the work has proved long."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._tasks: list[_Task] = []
        self._said: set[str] = set()
        self._closed = threading.Event()
        self._drawing = threading.RLock()
        self._is_drawn = False
        if os.isatty(2):
            threading.Thread(target=self._draw_until_closed, daemon=True).start()

    def note(self, message: str) -> None:
        with self._drawing:
            if message in self._said:
                return
            self._said.add(message)
            self._erase()
            _to_standard_error(f"{self._program}: {escaped(message)}\n")

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        task = _Task(label, total)
        self._tasks.append(task)
        try:
            yield task.advance
        finally:
            with self._drawing:
                self._tasks = [other for other in self._tasks if other is not task]
                self._erase()

    def close(self) -> None:
        with self._drawing:
            self._closed.set()
            self._erase()

    def _erase(self) -> None:
        if self._is_drawn:
            _to_standard_error("\r\x1b[K")
        self._is_drawn = False

    def _draw_until_closed(self) -> None:
        # One line, redrawn in place: the stages of a pipe share the terminal, so none may own it.
        pause = _SECONDS_BEFORE_BARS
        while not self._closed.wait(pause):
            pause = 0.1
            with self._drawing:
                started = [task for task in self._tasks if task.done]
                if started and not self._closed.is_set():
                    _to_standard_error(f"\r{self._bar(started[-1])}\x1b[K")
                    self._is_drawn = True

    def _bar(self, task: _Task) -> str:
        from rich.console import Console
        from rich.progress_bar import ProgressBar

        console = Console(stderr=True)
        share = f" {min(task.done / task.total, 1):.0%}" if task.total else ""
        with console.capture() as line:
            console.print(f"{self._program}: {task.label} ", end="", highlight=False)
            console.print(ProgressBar(task.total, task.done, width=30), end="")
        return line.get() + share


def _to_standard_error(text: str) -> None:
    with suppress(OSError):
        os.write(2, text.encode(errors="backslashreplace"))


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show_rows(header: Sequence[str], columns: Sequence[Column], caption: str = "") -> None:
    """Aligned columns on standard output. Users' words are never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, column in zip(header, columns, strict=True):
        is_numeric = isinstance(column, np.ndarray) and column.dtype.kind in "iuf"
        title = Text(escaped(name))
        grid.add_column(title, justify="right" if is_numeric else "left", overflow="fold")
    for row in zip(*map(_cells, columns), strict=True):
        grid.add_row(*map(Text, row))
    console = Console()
    console.print(grid)
    if caption:
        console.print(Text(escaped(caption), "dim"))


def _cells(column: Any) -> list[str]:
    if not isinstance(column, np.ndarray) or column.dtype.kind not in "iuf":
        return [escaped(str(cell)) for cell in column]
    if column.dtype.kind != "f":
        return [f"{number:,}" for number in column.tolist()]
    largest = np.abs(np.nan_to_num(column)).max(initial=0)
    form = ".3g" if largest > 1e9 or 0 < largest < 1e-3 else ",.2f" if largest >= 10 else ".3f"
    return ["" if number != number else format(number, form) for number in column.tolist()]


def preview(table: Table, height: int | None = None) -> None:
    """The top left corner. `height` is the full number of rows, if the table is only the top."""
    shown = min(len(table.rows), _PREVIEW_ROWS)
    width = min(len(table.columns), max(1, (os.get_terminal_size(1).columns or 80) // 11 - 3))
    if isinstance(table.values, Csr):
        corner = table.values.between(0, shown).dense()[:, :width]
    else:
        corner = table.values[:shown, :width]
    labels = [table.labels[:shown]] if table.labels else []
    rows = counted(height or len(table.rows), "row")
    show_rows(
        ["", *["label"] * len(labels), *table.columns[:width]],
        [table.rows[:shown], *labels, *corner.T],
        f"{table.kind}: {rows}, {counted(len(table.columns), 'column')}; "
        f"{describe(table.stored_settings, sorted(table.stored_settings)) or 'no settings'}. "
        "Pipe it on, or save it with -o FILE.",
    )
