"""What is known of documents or a table's rows before anything is fitted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from semtools.arrays import Array
from semtools.corpus import Documents
from semtools.errors import SemError
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import counted, note, some
from semtools.settings import Settings, differences
from semtools.sparse.csr import Csr, stack_rows
from semtools.table import Table
from semtools.text.lexicon import Lexicon

# The sources of a table's rows: its numbers as they are, or its counts, to be weighed like words.
TABLE, COUNTS = "table", "counts"
WORDS = "words"


@dataclass(frozen=True)
class Schema:
    """How input becomes a dataset. A source is a family of terms, a use of a space, or a table."""

    settings: Settings
    # The names of each source's columns.
    columns: dict[str, Lexicon | list[str]]
    whole_files: bool = False
    # Its rows are named as the tokenizer spells them.
    space: Table | None = None
    # Whether terms are counted after `layout.with_plain_layout`.
    plain_layout: bool = True

    @property
    def lang(self) -> str:
        return self.settings.get("lang", "")

    @property
    def is_for_tables(self) -> bool:
        return TABLE in self.columns or COUNTS in self.columns

    def names(self, source: str, columns: Array) -> list[str]:
        names = self.columns[source]
        return names.words(columns) if isinstance(names, Lexicon) else [names[c] for c in columns]


@dataclass(frozen=True)
class Dataset:
    documents: Documents
    # By source: sparse counts or dense numbers, a row a document.
    values: dict[str, Csr | Array]
    # In words.
    lengths: Array | None
    # Equal for duplicates, and alike for near ones; see `duplicates`.
    digests: Array | None = None
    signatures: Array | None = None
    # The documents cut into samples, if they are too long to learn from whole.
    samples: "Dataset | None" = None

    def __len__(self) -> int:
        return len(self.documents)

    def examples(self, rows: Array, classes: Array) -> tuple["Dataset", Array, Array]:
        """The dataset, rows and classes to learn from: these, or their samples."""
        if not self.samples:
            return self, rows, classes
        # Every document has a first sample.
        sources = np.cumsum([name.endswith("#1") for name in self.samples.documents.ids]) - 1
        class_of = np.full(len(self), -1)
        class_of[rows] = classes
        samples = np.flatnonzero(class_of[sources] >= 0)
        return self.samples, samples, class_of[sources[samples]]


def joined(parts: Iterable[Dataset]) -> Dataset:
    documents, cells = Documents([], [], []), 0
    blocks: dict[str, list[Csr | Array]] = {}
    by_row = []
    for part in parts:
        documents.extend(part.documents)
        by_row.append((part.lengths, part.digests, part.signatures))
        for source, values in part.values.items():
            blocks.setdefault(source, []).append(values)
            cells += values.cells if isinstance(values, Csr) else values.size
        # Eight bytes a cell as counted, and eight as weighed.
        require_memory(
            16 * cells,
            f"training on {counted(len(documents), 'document')} or more",
            "use fewer documents, or --features tfidf",
        )
    lengths, digests, signatures = (
        None if any(array is None for array in arrays) else np.concatenate(arrays)
        for arrays in zip(*by_row, strict=True)
    )
    stacked = {source: _stacked(blocks.pop(source)) for source in list(blocks)}
    return Dataset(documents, stacked, lengths, digests, signatures)


def _stacked(blocks: list[Csr | Array]) -> Csr | Array:
    sparse = [block for block in blocks if isinstance(block, Csr)]
    if sparse:
        return stack_rows(sparse, sparse[-1].shape[1])
    return np.concatenate([block for block in blocks if not isinstance(block, Csr)])


def table_schema(table: Table) -> Schema:
    is_counts = table.kind == "counts" and table.sparse().data.min(initial=0) >= 0
    return Schema(table.stored_settings, {COUNTS if is_counts else TABLE: table.columns})


def table_dataset(table: Table, schema: Schema) -> Dataset:
    """The table's columns are matched to the schema's by name."""
    [(source, columns)] = schema.columns.items()
    wanted = schema.names(source, np.arange(len(columns)))
    if table.space_digest not in (None, schema.settings.get("space", table.space_digest)):
        raise SemError(
            "these features were measured in another space than the training table's; "
            "make both with the same --space and --max-words"
        )
    settings = table.stored_settings
    shared = sorted(settings.keys() & schema.settings.keys())
    if difference := differences(settings, schema.settings, shared):
        note("this table was made with {} and the training table with {}".format(*difference))
    values = _counts(table, wanted) if source == COUNTS else _numbers(table, wanted)
    blanks = [""] * len(table.rows)
    documents = Documents(table.rows, list(table.labels or blanks), table.groups or blanks)
    return Dataset(
        documents, {source: values}, table.row_statistics.get("length"), _row_digests(values)
    )


def _places(names: list[str], among: list[str]) -> Array:
    if names == among:
        return np.arange(len(names), dtype=np.int32)
    place = {name: number for number, name in enumerate(among)}
    return np.array([place.get(name, -1) for name in names], np.int32)


def _counts(table: Table, wanted: list[str]) -> Csr:
    counts, places = table.sparse(), _places(table.columns, wanted)
    if places.max() < 0 or counts.data.min(initial=0) < 0:
        raise SemError("the table does not count what the training table did; make both alike")
    indices, shape = places[counts.indices], (len(table.rows), len(wanted))
    matched = Csr(counts.indptr, indices, counts.data.astype(np.float32), shape)
    return matched.keep((indices >= 0) & (counts.data > 0))


def _numbers(table: Table, wanted: list[str]) -> Array:
    places = _places(wanted, table.columns)
    if missing := [name for name, place in zip(wanted, places, strict=True) if place < 0]:
        raise SemError(f"the table lacks the training columns {some(missing)}; make both alike")
    values = table.dense(np.float64)[:, places]
    if not (is_usable := (np.abs(values) < 1e150).all(axis=1)).all():
        name = table.rows[int(is_usable.argmin())]
        raise SemError(f"row '{name}' holds a number that is not finite or is too large; mend it")
    return values


def _row_digests(values: Csr | Array) -> Array:
    if isinstance(values, Csr):
        rows = (values.between(row, row + 1) for row in range(values.shape[0]))
        contents = (row.indices.tobytes() + row.data.tobytes() for row in rows)
    else:
        # Text and NPZ hold the same table to different precisions.
        contents = (row.tobytes() for row in values.clip(-1e38, 1e38).astype(np.float32))
    digests = b"".join(blake2b(content, digest_size=8).digest() for content in contents)
    return np.frombuffer(digests, np.uint64)


def without_chance_duplicates(dataset: Dataset) -> Dataset:
    """A table's rows without their digests, if its columns are so coarse that rows coincide."""
    [values] = dataset.values.values()
    if isinstance(values, Csr):
        return dataset
    possible = 1
    for column in values.T:
        possible *= len(np.unique(column))
        if possible > len(values) ** 2:
            return dataset
    return replace(dataset, digests=None)
