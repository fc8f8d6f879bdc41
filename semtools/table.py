"""The table: a matrix with named rows and columns, and the settings that made it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.runtime.memory import require_memory
from semtools.settings import Settings
from semtools.sparse.csr import Csr

Kind: TypeAlias = Literal["counts", "similarities", "space", "features"]


@dataclass(frozen=True)
class Table:
    """Counts are always sparse; spaces and features are dense; similarities may be either."""

    kind: Kind
    values: Array | Csr
    rows: list[str]
    columns: list[str]
    settings: Settings = field(default_factory=dict)
    labels: list[str] | None = None
    groups: list[str] | None = None
    # Numbers about each row that are not among its values: `frequency`, `length`, `idf`.
    row_statistics: dict[str, Array] = field(default_factory=dict)

    @property
    def is_square(self) -> bool:
        """Whether rows and columns are the same words."""
        return self.rows == self.columns and "columns" not in self.settings

    @property
    def is_symmetric(self) -> bool:
        """Whether it is known to be, as sem-cooc's word by word counts are."""
        return self.kind == "counts" and "context" in self.settings and self.is_square

    @property
    def is_foreign(self) -> bool:
        """Whether another tool made it, so that nothing says how its words were normalised."""
        return "lang" not in self.settings

    def sparse(self) -> Csr:
        return Csr.of(self.values)

    def dense(self, dtype: Any = None) -> Array:
        dtype = np.dtype(dtype or self.values.dtype)
        if not isinstance(self.values, Csr):
            return self.values.astype(dtype, copy=False)
        height, width = self.values.shape
        require_memory(
            height * width * dtype.itemsize,
            f"a dense table of {height:,} by {width:,}",
            "keep fewer rows with --max-words or --vocab, or reduce it with sem-embed",
        )
        return self.values.dense(dtype)

    def take(self, rows: Array) -> "Table":
        """These rows, with all their columns."""
        values = self.values
        chosen = rows.tolist()
        return replace(
            self,
            values=values.take_rows(rows) if isinstance(values, Csr) else values[rows],
            rows=[self.rows[row] for row in chosen],
            labels=self.labels and [self.labels[row] for row in chosen],
            groups=self.groups and [self.groups[row] for row in chosen],
            row_statistics={name: fact[rows] for name, fact in self.row_statistics.items()},
        )

    def top(self, count: int | None) -> "Table":
        return self.restrict(np.arange(min(count, len(self.rows)))) if count else self

    def restrict(self, rows: Array) -> "Table":
        """These rows, which must ascend; a word by word table loses the other columns too."""
        if len(rows) == len(self.rows):
            return self
        if "idf" in self.row_statistics:
            # Folding documents into an LSI space needs all of its rows.
            return replace(self.take(rows), settings={**self.settings, "partial": "yes"})
        if not self.is_square:
            return self.take(rows)
        values = self.values
        part = replace(self, values=np.empty((len(self.rows), 0))).take(rows)
        square = values.square(rows) if isinstance(values, Csr) else values[np.ix_(rows, rows)]
        return replace(part, values=square, columns=part.rows)


def dimension_names(count: int) -> list[str]:
    return [f"dim{number}" for number in range(1, count + 1)]
