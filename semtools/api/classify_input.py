"""sem-classify's input, which may be documents or a table."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from semtools.api.feature_tables import read_features
from semtools.api.keywords import refuse_unless
from semtools.api.lists import labels_in, words_in
from semtools.api.table_input import Selection, TableInput, find_space, open_space
from semtools.api.text_input import TextOptions, file_names
from semtools.classification.classifiers import CLASSIFIERS
from semtools.classification.dataset import (
    Dataset,
    Schema,
    joined,
    table_dataset,
    table_schema,
    with_duplicate_rows,
)
from semtools.classification.features import (
    FEATURE_SETS,
    FOR_RAW_TEXT,
    FOR_TOKENS,
    TABLE_BLOCKS,
    Block,
)
from semtools.classification.reading import SPACE_SOURCES, read_dataset
from semtools.classification.terms import FAMILIES
from semtools.errors import UsageError
from semtools.formats.detection import holds_features
from semtools.formats.streams.sources import Source
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.text.lexicon import Lexicon
from semtools.text.lookup import NOT_FOUND, RowFinder, report_missing
from semtools.text.rules import WordRules
from semtools.text.tokenizer import Text


@dataclass(frozen=True)
class Examples:
    schema: Schema
    dataset: Dataset
    # The features for each classifier.
    blocks: dict[str, Sequence[Block]]


@dataclass(frozen=True)
class Opener:
    text_options: TextOptions
    selection: Selection

    def examples(
        self, inputs: list[Any], classifiers: list[str], sets: list[str], space_option: TableInput
    ) -> Examples:
        """The training input. `sets` are the feature sets that were asked for, if any."""
        first = self._source(inputs[0] if inputs else None)
        if isinstance(first, Table) or (
            first and holds_features(first, self.text_options.reading())
        ):
            refuse_unless(False, "to documents", features=sets or None, space=space_option)
            table = self._table(inputs, first, self.selection)
            schema = table_schema(table)
            dataset = with_duplicate_rows(table_dataset(table, schema))
            blocks = [TABLE_BLOCKS[source] for source in schema.columns]
            return Examples(schema, dataset, dict.fromkeys(classifiers, blocks))
        sets = sets or ["space"] * bool(space_option)
        uses_space = any(block.source in SPACE_SOURCES for block in _blocks(sets))
        refuse_unless(uses_space, "with --features space or traj", space=space_option)
        space = None
        if uses_space:
            space = open_space(find_space(space_option, False), self.selection.max_words)
        like = space.settings if space and not space.is_foreign else None
        opened = {first.path: first} if first else {}
        text = self.text_options.open(
            inputs, like, opened=opened, labels="ignored" if self._labels else "needed"
        )
        usual = FOR_TOKENS if text.corpus.tokenized else FOR_RAW_TEXT
        fallback = ["tfidf"] if self.selection.vocab is not None else usual
        chosen = {n: _blocks(sets or CLASSIFIERS[n].features or fallback) for n in classifiers}
        schema = self._schema(text, [b.source for each in chosen.values() for b in each], space)
        dataset = joined(read_dataset(text, schema, MemoryBudget(0, SpillFile()), learns=True))
        if self._labels:
            ids = set(dataset.documents.ids)
            rows = np.array([0 if name in ids else NOT_FOUND for name in self._labels])
            report_missing(list(self._labels), rows, "--labels")
        return Examples(schema, self._relabelled(dataset), chosen)

    def matching(self, inputs: list[Any], schema: Schema, owner: str) -> Iterator[Dataset]:
        """More input, read as the training input was."""
        if not schema.is_for_tables:
            unit = "file" if schema.whole_files else None
            text = self.text_options.open(inputs, schema.settings, owner, unit)
            return map(self._relabelled, read_dataset(text, schema, MemoryBudget(0, SpillFile())))
        first = self._source(inputs[0] if inputs else None)
        is_text = isinstance(first, Source) and not holds_features(
            first, self.text_options.reading()
        )
        if not first or (is_text and isinstance(first, Source) and first.head):
            raise UsageError(f"{owner} is for tables, and this is not one; make both alike")
        table = self._table(inputs, first, replace(self.selection, max_words=None, vocab=None))
        return iter([table_dataset(table, schema)])

    def _source(self, item: object) -> Source | Table | None:
        """None for what can only be documents."""
        if isinstance(item, Table):
            return item
        is_file = isinstance(item, os.PathLike) and not os.path.isdir(item)
        return Source(file_names([item])[0], self.text_options.encoding) if is_file else None

    def _table(self, inputs: list[Any], source: Source | Table, selection: Selection) -> Table:
        if len(inputs) > 1:
            raise UsageError("only one table can be read; join them, or give the other to --test")
        return read_features(source, self.text_options, selection)

    def _schema(self, text: Text, sources: list[str], space: Table | None) -> Schema:
        columns: dict[str, Lexicon | list[str]] = {
            source: Lexicon() if source in FAMILIES else [] for source in sources
        }
        vocab = self.selection.vocab
        refuse_unless("words" in columns, "to features of whole words, such as tfidf", vocab=vocab)
        if vocab is not None:
            rules, listed = WordRules(text.settings), words_in(vocab, unique=True)
            columns["words"] = Lexicon([s for word in listed for s in rules.spellings(word)])
        if space:
            space = replace(space, rows=RowFinder(space, text.settings).keys)
        return Schema(text.settings, columns, text.corpus.whole_files, space)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {} if self.selection.labels is None else labels_in(self.selection.labels)

    def _relabelled(self, dataset: Dataset) -> Dataset:
        """With --labels, a document's label is the one listed for its id."""
        if not self._labels:
            return dataset
        labels = [self._labels.get(name, "") for name in dataset.documents.ids]
        return replace(dataset, documents=replace(dataset.documents, labels=labels))


def _blocks(sets: Sequence[str]) -> Sequence[Block]:
    return [block for name in sets for block in FEATURE_SETS[name]]
