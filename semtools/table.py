"""The table: a matrix with named rows and columns, and the settings that made it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.runtime.memory import require_memory
from semtools.runtime.spilling import SpillArray
from semtools.settings import Settings
from semtools.sparse.csr import Csr

Kind: TypeAlias = Literal["counts", "similarities", "space", "features"]

# Rows and columns that a notebook shows.
_SHOWN = 6


@dataclass(frozen=True, repr=False)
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

    def collected(self) -> "Table":
        """The same table in memory of its own, with no mapped file or spill array behind it."""
        values = self.values
        if isinstance(values, Csr):
            indptr, indices, data = map(_owned, (values.indptr, values.indices, values.data))
            values = Csr(indptr, indices, data, values.shape)
        else:
            values = _owned(values)
        statistics = {name: _owned(numbers) for name, numbers in self.row_statistics.items()}
        return replace(self, values=values, row_statistics=statistics)

    def to_numpy(self) -> Array:
        """The values as a new dense array."""
        dense = self.dense()
        return dense if isinstance(self.values, Csr) else dense.copy()

    def to_scipy(self) -> Any:
        """The values as a new `scipy.sparse.csr_array`."""
        return self.sparse().scipy().copy()

    def to_pandas(self) -> Any:
        """The values as a new DataFrame indexed by the row names; sparse if the table is."""
        try:
            import pandas as pd
        except ImportError:
            raise SemError("pandas is not installed; run: pip install pandas") from None
        if not isinstance(self.values, Csr):
            return pd.DataFrame(self.to_numpy(), self.rows, self.columns, copy=False)
        frame = pd.DataFrame.sparse.from_spmatrix(self.values.scipy(), self.rows, self.columns)
        # Some versions of pandas take the empty cells of a float matrix for missing values.
        return frame if frame.dtypes.iloc[0].fill_value == 0 else frame.fillna(0)

    def __repr__(self) -> str:
        names = ", ".join(map(repr, self.rows[:_SHOWN])) + ", ..." * (len(self.rows) > _SHOWN)
        return f"<Table of {self._summary()}: {names}>"

    def _repr_html_(self) -> str:
        from html import escape

        corner = self.take(np.arange(min(len(self.rows), _SHOWN))).values
        if isinstance(corner, Csr):
            corner = corner.take_columns(np.arange(min(len(self.columns), _SHOWN))).dense()
        number = "{:.4g}" if corner.dtype.kind == "f" else "{}"
        lines = ["".join(f"<th>{escape(name)}</th>" for name in ["", *self.columns[:_SHOWN]])]
        for name, values in zip(self.rows, corner[:, :_SHOWN].tolist(), strict=False):
            cells = "".join(f"<td>{number.format(value)}</td>" for value in values)
            lines.append(f"<th>{escape(name)}</th>{cells}")
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return f"<table><caption>{self._summary()}</caption>{body}</table>"

    def _summary(self) -> str:
        return f"{self.kind}, {len(self.rows):,} rows by {len(self.columns):,} columns"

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


def _owned(array: Array | SpillArray) -> Array:
    """The array itself if numpy allocated its memory, and otherwise a copy."""
    if isinstance(array, SpillArray):
        return np.concatenate([np.empty(0, array.dtype), *array.pieces()]).reshape(array.shape)
    owner = array if array.base is None else array.base
    return array if isinstance(owner, np.ndarray) and owner.flags.owndata else array.copy()


def dimension_names(count: int) -> list[str]:
    return [f"dim{number}" for number in range(1, count + 1)]
