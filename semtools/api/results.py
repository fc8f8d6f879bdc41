"""What a function can give besides a Table or a Report."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, cast

import numpy as np

from semtools.corpus import Corpus, Documents, TextBatch
from semtools.report import Block, Report
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.settings import Settings
from semtools.table import Table

_STREAMING_MEMORY = 1 << 28


class TableBlocks:
    """A dense table that comes a block of rows at a time."""

    def __init__(self, blocks: Iterable[Table]) -> None:
        self._blocks = (block for block in blocks if block.rows)
        self.first = next(self._blocks)

    def __iter__(self) -> Iterator[Table]:
        return chain([self.first], self._blocks)

    def joined(self) -> Table:
        """One table, whose values spill to disk if they are many."""
        first, budget = self.first, MemoryBudget(_STREAMING_MEMORY, SpillFile())
        values = budget.spill_array(first.values.dtype, len(first.columns))
        documents, statistics = Documents([], [], []), []
        for block in self:
            values.append(block.dense())
            blanks = [""] * len(block.rows)
            documents.extend(Documents(block.rows, block.labels or blanks, block.groups or blanks))
            statistics.append(block.row_statistics)
        return replace(
            first,
            values=cast(Any, values),
            rows=documents.ids,
            labels=documents.labels if any(documents.labels) else None,
            groups=documents.groups if any(documents.groups) else None,
            row_statistics={
                name: np.concatenate([each[name] for each in statistics])
                for name in first.row_statistics
            },
        )

    def collected(self) -> Table:
        return self.joined().collected()


class Tokenized(Report):
    """Documents as tokens between spaces. Any function takes them in place of raw text."""

    def __init__(
        self, batches: Iterable[TextBatch], settings: Settings, whole_files: bool, plain: bool
    ) -> None:
        """`plain` documents are bare words, for other tools."""
        super().__init__(["id", "label", "group", "tokens"], [])
        self.batches, self.settings = batches, settings
        self.whole_files, self.plain = whole_files, plain

    def collected(self) -> "Tokenized":
        whole = Tokenized(list(self.batches), self.settings, self.whole_files, self.plain)
        whole.blocks = [whole._block()]
        return whole

    def corpus(self) -> Corpus:
        settings = None if self.plain else dict(self.settings)
        return Corpus(iter(self.batches), settings, self.whole_files)

    def _block(self) -> Block:
        documents = Documents([], [], [])
        for batch in self.batches:
            documents.extend(batch.documents[: -1 if batch.is_cut else None])
        texts = b"".join(batch.text for batch in self.batches).decode().split("\n")[:-1]
        return [documents.ids, documents.labels, documents.groups, texts]


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. `save` writes it in the format of the file's extension; a notebook shows it."""

    # Gives the file's bytes for png, svg, pdf or text.
    render: Callable[[str], bytes]
    format: str

    def collected(self) -> "Picture":
        return self

    def __repr__(self) -> str:
        return self.render("text").decode() if self.format == "text" else f"Picture({self.format})"

    def _repr_png_(self) -> bytes | None:
        return None if self.format == "text" else self.render("png")
