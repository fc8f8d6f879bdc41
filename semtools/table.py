"""The table: a matrix with named rows and columns, and the settings that made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.notebook import cell_text, html_table, import_pandas
from semtools.runtime.memory import require_memory
from semtools.runtime.spilling import SpillArray
from semtools.settings import Settings, text_settings
from semtools.sparse.csr import Csr

Kind: TypeAlias = Literal["counts", "similarities", "space", "features"]
ColumnKind: TypeAlias = Literal["documents", "classes", "other"]
FeatureKind: TypeAlias = Literal["trajectory", "order", "pooled", "frequencies"]

# The names under which files keep a table's typed fields among its settings.
_STORED_FIELDS = ("columns", "pruned", "filtered", "partial", "features", "space")

# Rows and columns that a notebook shows.
_SHOWN = 6
_ROWS_DIGESTED = 1000
# A setting that describes rows by their rank, and so holds only for the top of its table.
ROW_SUMS = "row-sums"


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
    # What the columns of counts or frequencies are, unless they are words.
    column_kind: ColumnKind | None = None
    # Words of the text were left out of the counts, so a word with no row may have occurred.
    is_pruned: bool = False
    # Pairs were taken out of the counts as text, so a pair with no count may have occurred.
    is_filtered: bool = False
    # Rows were taken out of an LSI space, so documents can no longer fold into it.
    is_partial: bool = False
    # What features measure, if that is known, and the `digest` of the space they were measured in.
    feature_kind: FeatureKind | None = None
    space_digest: str | None = None
    # Row statistics that only NPZ keeps, as they were not asked for.
    left_out_of_tsv: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if misplaced := self.settings.keys() & _STORED_FIELDS:
            raise ValueError(f"{misplaced} must be given as fields of the table, not as settings")

    @property
    def is_square(self) -> bool:
        """Whether rows and columns are the same words."""
        return self.column_kind is None and self.rows == self.columns

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether it is square and equals its transpose. Measured, since users filter tables."""
        from semtools.sparse.symmetry import is_symmetric

        if not self.is_square:
            return False
        values = self.values
        return is_symmetric(values) if isinstance(values, Csr) else np.array_equal(values, values.T)

    @property
    def is_foreign(self) -> bool:
        """Whether another tool made it, so that nothing says how its words were normalised."""
        return "lang" not in self.settings

    @property
    def is_whole(self) -> bool:
        """Whether all the values are whole numbers."""
        values = self.values.data if isinstance(self.values, Csr) else self.values
        return bool((values == np.rint(values)).all())

    @property
    def has_commonest_first(self) -> bool:
        """For texts' frequencies: whether the columns are in our order and stylo's."""
        return not self.is_foreign or falling(self.dense().mean(axis=0)) > 0.9

    @property
    def stored_settings(self) -> dict[str, str]:
        """The settings and the typed fields together, as files and --info give them."""
        fields = {
            "columns": self.column_kind,
            "pruned": "yes" if self.is_pruned else None,
            "filtered": "yes" if self.is_filtered else None,
            "partial": "yes" if self.is_partial else None,
            "features": self.feature_kind,
            "space": self.space_digest,
        }
        return {**self.settings, **{key: value for key, value in fields.items() if value}}

    def with_stored_settings(self, stored: Settings) -> "Table":
        """The table with these `stored_settings`, sorted into its settings and its typed fields."""
        column_kind: Any = stored.get("columns")
        feature_kind: Any = stored.get("features")
        if column_kind not in (None, *get_args(ColumnKind)):
            column_kind = "other"
        # Format 1 did not name its features.
        if feature_kind is None and "pool" in stored:
            feature_kind = "pooled"
        elif feature_kind is None and self.columns[:1] == ["d1_value1"]:
            feature_kind = "trajectory"
        is_known = self.kind == "features" and feature_kind in get_args(FeatureKind)
        return replace(
            self,
            settings={key: value for key, value in stored.items() if key not in _STORED_FIELDS},
            column_kind=column_kind,
            is_pruned="pruned" in stored,
            is_filtered="filtered" in stored,
            is_partial="partial" in stored,
            feature_kind=feature_kind if is_known else None,
            space_digest=stored.get("space"),
        )

    def digest(self) -> str:
        """A short name for these vectors, the same from every file format that holds them."""
        from hashlib import sha256

        # Evenly spaced rows tell two spaces apart, and spare reading all of a large one.
        vectors = self.dense()[:: len(self.rows) // _ROWS_DIGESTED + 1].astype("<f4")
        return sha256(vectors.tobytes() + b"%d %d" % self.values.shape).hexdigest()[:16]

    def sparse(self) -> Csr:
        return Csr.of(self.values)

    def dense(self, dtype: Any = None) -> Array:
        dtype = np.dtype(dtype or self.values.dtype)
        numbers = self.values.data if isinstance(self.values, Csr) else self.values
        is_narrowed = (numbers.dtype, dtype) == (np.float64, np.float32)
        if is_narrowed and np.abs(numbers).max(initial=0) > np.finfo(dtype).max:
            raise SemError("the table holds numbers beyond 3e38, too large for vectors; scale it")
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

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """So that numpy and scikit-learn take a table as it is."""
        return self.to_numpy().astype(dtype or self.values.dtype, copy=False)

    def to_scipy(self) -> Any:
        """The values as a new `scipy.sparse.csr_array`."""
        return self.sparse().scipy().copy()

    def to_pandas(self) -> Any:
        """The values as a new DataFrame indexed by the row names; sparse if the table is."""
        pd = import_pandas()
        if not isinstance(self.values, Csr):
            return pd.DataFrame(self.to_numpy(), self.rows, self.columns, copy=False)
        frame = pd.DataFrame.sparse.from_spmatrix(self.values.scipy(), self.rows, self.columns)
        # Some versions of pandas take the empty cells of a float matrix for missing values.
        return frame if frame.dtypes.iloc[0].fill_value == 0 else frame.fillna(0)

    def __repr__(self) -> str:
        names = ", ".join(map(repr, self.rows[:_SHOWN])) + ", ..." * (len(self.rows) > _SHOWN)
        return f"<Table of {self._summary()}: {names}>"

    def _repr_html_(self) -> str:
        corner = self.take(np.arange(min(len(self.rows), _SHOWN))).values
        if isinstance(corner, Csr):
            corner = corner.dense()[:, :_SHOWN]
        rows = zip(self.rows, corner[:, :_SHOWN].tolist(), strict=False)
        body = [[name, *map(cell_text, values)] for name, values in rows]
        return html_table(self._summary(), [["", *self.columns[:_SHOWN]], *body])

    def _summary(self) -> str:
        return f"{self.kind}, {len(self.rows):,} rows by {len(self.columns):,} columns"

    def take(self, rows: Array) -> "Table":
        """These rows, with all their columns."""
        values, chosen = self.values, rows.tolist()
        is_cut, is_top = len(rows) < len(self.rows), np.array_equal(rows, np.arange(len(rows)))
        return replace(
            self,
            values=values.take_rows(rows) if isinstance(values, Csr) else values[rows],
            rows=[self.rows[row] for row in chosen],
            labels=self.labels and [self.labels[row] for row in chosen],
            groups=self.groups and [self.groups[row] for row in chosen],
            row_statistics={name: numbers[rows] for name, numbers in self.row_statistics.items()},
            settings={k: v for k, v in self.settings.items() if is_top or k != ROW_SUMS},
            is_pruned=self.is_pruned or (is_cut and self.kind == "counts"),
            is_partial=self.is_partial or (is_cut and "idf" in self.row_statistics),
        )

    def top(self, count: int | None) -> "Table":
        """The first words; in a table of texts' frequencies, the columns of the commonest."""
        if not count:
            return self
        if self.feature_kind == "frequencies" and self.column_kind is None:
            values = self.dense()
            order = np.arange(len(self.columns))
            if not self.has_commonest_first:
                order = np.argsort(-values.mean(axis=0), kind="stable")
            columns = [self.columns[column] for column in order[:count]]
            return replace(self, values=values.take(order[:count], axis=1), columns=columns)
        return self.restrict(np.arange(min(count, len(self.rows))))

    def transposed(self) -> "Table":
        """Rows for columns. What was known of the rows is kept only if they stay the rows."""
        from semtools.sparse.algebra import transposed

        values = self.values
        values = transposed(values) if isinstance(values, Csr) else np.ascontiguousarray(values.T)
        if self.is_square:
            sides = {"left": "right", "right": "left"}
            settings = {k: sides.get(v, v) if k == "side" else v for k, v in self.settings.items()}
            return replace(self, values=values, settings=settings)
        has_text_columns = self.feature_kind == "frequencies" and self.column_kind == "documents"
        return Table(
            "features" if self.kind == "space" else self.kind,
            values,
            self.columns,
            self.rows,
            text_settings(self.settings),
            column_kind="other" if self.rows == self.columns else None,
            is_pruned=self.is_pruned,
            is_filtered=self.is_filtered,
            feature_kind="frequencies" if has_text_columns else None,
        )

    def restrict(self, rows: Array) -> "Table":
        """These rows, which must ascend; a word by word table loses the other columns too."""
        if len(rows) == len(self.rows):
            return self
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


def falling(numbers: Array) -> float:
    """The rank correlation with falling order: 1 for numbers in that order."""
    ranks = np.argsort(np.argsort(-numbers, kind="stable"))
    return float(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) if len(ranks) > 2 else 0


def dimension_names(count: int) -> list[str]:
    return [f"dim{number}" for number in range(1, count + 1)]
