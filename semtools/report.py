"""A report: rows of names and numbers under a header, such as neighbours or scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.notebook import cell_text, html_table, import_pandas
from semtools.runtime.progress import counted, note

Column: TypeAlias = Sequence[str] | Array
# The columns of some rows. A matrix stands for as many columns as it has.
Block: TypeAlias = Sequence[Column]

_ROWS_SHOWN = 10


class Report:
    """`columns` are the names, `rows` the tuples, and `report[name]` is one column."""

    def __init__(
        self,
        columns: Sequence[str],
        blocks: Iterable[Block],
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """`check` is called after the last row, and raises if some question went unanswered."""
        self.columns, self.blocks, self.check = list(columns), blocks, check

    @classmethod
    def of(cls, named: Iterable[tuple[str, Column]]) -> "Report":
        named = list(named)
        return cls([name for name, _ in named], [[column for _, column in named]])

    def collected(self) -> "Report":
        """All the rows in one block. With some answers in hand, a missing one is only a note."""
        whole = Report(self.columns, [self.arrays()])
        try:
            self.check()
        except SemError as failure:
            if not len(whole):
                raise
            note(str(failure))
        return whole

    def arrays(self, most_rows: float = np.inf) -> list[Array]:
        """An array for each column. Reading stops at the block that passes `most_rows`."""
        parts: list[list[Array]] = [[] for _ in self.columns]
        size = 0
        for block in self.blocks:
            for part, column in zip(parts, _flat_columns(block), strict=True):
                part.append(column)
            if (size := size + len(block[0])) > most_rows:
                break
        return [np.concatenate(part or [np.empty(0, object)]) for part in parts]

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(self)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self.arrays()), strict=True)

    def __len__(self) -> int:
        return sum(len(block[0]) for block in self.blocks)

    def __getitem__(self, name: str) -> Array:
        return dict(zip(self.columns, self.arrays(), strict=True))[name]

    def to_numpy(self) -> Array:
        """A matrix of objects, since names and numbers share its rows."""
        return np.column_stack([column.astype(object) for column in self.arrays()])

    def to_pandas(self) -> Any:
        frame = import_pandas().DataFrame(dict(enumerate(self.arrays())))
        return frame.set_axis(self.columns, axis=1)

    def __repr__(self) -> str:
        rows = self._top()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, f"({counted(len(self), 'row')})"])

    def _repr_html_(self) -> str:
        return html_table(counted(len(self), "row"), self._top())

    def _top(self) -> list[list[str]]:
        """The header and the first rows, as text."""
        rows = zip(*(column[:_ROWS_SHOWN].tolist() for column in self.arrays()), strict=True)
        return [self.columns, *(list(map(cell_text, row)) for row in rows)]


def _flat_columns(block: Block) -> Iterator[Array]:
    for column in block:
        array = column if isinstance(column, np.ndarray) else np.array(list(column), object)
        yield from array.T if array.ndim == 2 else [array]


# The names of the reports, by some of their first columns, in any order.
_REPORTS = {
    "label word count other_count score": "keywords",
    "label feature weight": "a classifier's weights",
    "word count per_million": "a frequency list",
    "word form count": "forms",
    "phrase count score": "phrases",
    "query word score": "neighbours",
    "query id score": "search results",
    "word score neighbours": "changed words",
    "word1 word2 context": "shared contexts",
    "id predicted score": "predictions",
    "id cluster": "clusters",
    "cluster size members": "sets",
    "id label left match right": "a concordance",
    "id step word": "a path's steps",
    "label precision recall": "a classifier's scores",
    "classifier accuracy": "a classifier's scores",
    "set task score": "scores",
    "accuracy rows clusters": "scores",
    "property value": "a table's properties",
}
# Further on, these names may be words that a table counts.
_COLUMNS_EXAMINED = 7


def report_name(columns: list[str]) -> str | None:
    """What the report with these columns holds, or None if they head no report of ours."""
    first = set(columns[:_COLUMNS_EXAMINED])
    name = next((name for key, name in _REPORTS.items() if first.issuperset(key.split())), None)
    # With further columns it is a table of the user's own. Our tables have settings in brackets.
    is_table = (name == "clusters" and len(columns) > 2) or "[kind=" in "".join(first)
    return None if is_table else name
