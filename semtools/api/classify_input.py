"""sem-classify's input, which may be documents or a table."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from semtools.api.feature_tables import read_features
from semtools.api.keywords import refuse_unless
from semtools.api.lists import labels_in, words_in
from semtools.api.table_input import Selection, TableInput, find_space, open_space
from semtools.api.text_frequencies import as_classified, like_training
from semtools.api.text_input import TextOptions, file_names
from semtools.classification.dataset import (
    COUNTS,
    WORDS,
    Dataset,
    Schema,
    table_dataset,
    table_schema,
)
from semtools.classification.preparing import Choices, Examples, document_examples, table_examples
from semtools.classification.reading import SPACE_SOURCES, read_dataset
from semtools.classification.terms import FAMILIES
from semtools.corpus import TextBatch
from semtools.errors import UsageError
from semtools.formats.detection import holds_features
from semtools.formats.documents.folders import DocumentFile, as_classes, document_files
from semtools.formats.documents.options import LabelUse
from semtools.formats.documents.reader import lack_labels
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note, some
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.settings import Settings
from semtools.table import Table
from semtools.text.lexicon import Lexicon
from semtools.text.lookup import NOT_FOUND, RowFinder, report_missing
from semtools.text.rules import WordRules
from semtools.text.sampling import Sampling, sampled
from semtools.text.tokenizer import Text

_COUNTING = "to features that count terms"


@dataclass(frozen=True)
class Opener:
    text_options: TextOptions
    selection: Selection
    sampling: Sampling | None

    def examples(
        self, inputs: list[Any], choices: Choices, space_option: TableInput, unlabelled: list[Any]
    ) -> Examples:
        """The training input."""
        first = self._source(inputs[0] if inputs else None)
        if first is not None and self._is_table(first):
            features, sample = choices.feature_sets or None, self.sampling
            refuse_unless(
                False, "to documents", features=features, space=space_option, sample=sample
            )
            table = self._table(inputs, first, self.selection, as_classified)
            is_counts = COUNTS in table_schema(table).columns
            refuse_unless(is_counts, _COUNTING, min_count=choices.limits.min_count)
            # --max-words and --vocab have already selected the rows.
            choices = replace(choices, limits=replace(choices.limits, max_words=None))
            owner = "the training set"
            others = self._other_table(unlabelled, owner, table.settings) if unlabelled else None
            return table_examples(table, choices, others)
        choices = self._for_documents(choices, bool(space_option))
        uses_space = not _sources(choices).isdisjoint(SPACE_SOURCES)
        refuse_unless(uses_space, "with --features space or traj", space=space_option)
        space = None
        if uses_space:
            space = open_space(find_space(space_option, False), self.selection.max_words)
        like = space.settings if space and not space.is_foreign else None
        opened = {first.path: first} if isinstance(first, Source) else {}
        labels: LabelUse = "ignored" if self._labels else "needed"
        text = self.text_options.open(
            inputs, like, opened=opened, labels=labels, find_files=self._training_files
        )
        schema = self._schema(text, space)
        more = (
            self._other_text(unlabelled, schema, "the training set", "ignored")
            if unlabelled
            else None
        )
        return document_examples(self._relabelled(text, reports=True), schema, choices, more)

    def matching(self, inputs: list[Any], schema: Schema, owner: str) -> Iterator[Dataset]:
        """More input, read as the training input was."""
        if schema.is_for_tables:
            refuse_unless(False, "to documents", sample=self.sampling)
            return iter([table_dataset(self._other_table(inputs, owner, schema.settings), schema)])
        text = self._relabelled(self._other_text(inputs, schema, owner, "shown"))
        text = sampled(text, self.sampling, keep_short=True)
        return read_dataset(text, schema, MemoryBudget(0, SpillFile()))

    def _training_files(self, paths: Sequence[str]) -> list[DocumentFile]:
        """Where nothing else gives labels, as in `positive.txt negative.txt`, the names do."""
        files, reading = document_files(paths), self.text_options.reading()
        are_whole = any(file.in_folder for file in files) and reading.unit in (None, "file")
        if self._labels or len(files) < 2 or are_whole or not lack_labels(files, reading):
            return files
        files = as_classes(files)
        classes = sorted({file.origin.label for file in files})
        note(f"taking the classes from the files' names: {some(classes)}")
        return files

    def _for_documents(self, choices: Choices, has_space: bool) -> Choices:
        """The choices, with what --space and --vocab imply."""
        vocab, limits = self.selection.vocab, choices.limits
        implied = ["space"] if has_space else []
        choices = replace(choices, feature_sets=choices.feature_sets or implied)
        if vocab is not None:
            if not all(map(choices.fixed_blocks, choices.classifiers)) and not choices.feature_sets:
                choices = replace(choices, feature_sets=["tfidf"])
            has_words = WORDS in _sources(choices)
            refuse_unless(has_words, "to features of whole words, such as tfidf", vocab=vocab)
            choices = replace(choices, limits=replace(limits, min_count=1))
        if (sources := _sources(choices)) and sources.isdisjoint(FAMILIES):
            refuse_unless(False, _COUNTING, min_count=limits.min_count)
        return choices

    def _other_text(self, inputs: list[Any], schema: Schema, owner: str, labels: LabelUse) -> Text:
        # Unlabelled texts are many, so a single file of them is not one document.
        unit = "file" if schema.whole_files and labels != "ignored" else None
        return self.text_options.open(inputs, schema.settings, owner, unit, labels=labels)

    def _other_table(self, inputs: list[Any], owner: str, training: Settings) -> Table:
        first = self._source(inputs[0] if inputs else None)
        is_empty = isinstance(first, Source) and not first.head
        if first is None or not (is_empty or self._is_table(first)):
            raise UsageError(f"{owner} is for tables, and this is not one; make both alike")
        selection = replace(self.selection, max_words=None, vocab=None)
        return self._table(inputs, first, selection, partial(like_training, training=training))

    def _is_table(self, source: Source | Table) -> bool:
        return isinstance(source, Table) or holds_features(source, self.text_options.reading())

    def _source(self, item: object) -> Source | Table | None:
        """None for what can only be documents."""
        if isinstance(item, Table):
            return item
        is_file = isinstance(item, os.PathLike) and not os.path.isdir(item)
        return Source(file_names([item])[0], self.text_options.encoding) if is_file else None

    def _table(
        self,
        inputs: list[Any],
        source: Source | Table,
        selection: Selection,
        prepare: Callable[[Table], Table],
    ) -> Table:
        if len(inputs) > 1:
            raise UsageError("only one table can be read; join them, or give the other to --test")
        return read_features(source, self.text_options, selection, prepare)

    def _schema(self, text: Text, space: Table | None) -> Schema:
        columns: dict[str, Lexicon | list[str]] = {}
        if (vocab := self.selection.vocab) is not None:
            rules, listed = WordRules(text.settings), words_in(vocab, unique=True)
            columns[WORDS] = Lexicon([s for word in listed for s in rules.spellings(word)])
        if space:
            space = replace(space, rows=RowFinder(space, text.settings).keys)
        return Schema(text.settings, columns, text.corpus.whole_files, space)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {} if self.selection.labels is None else labels_in(self.selection.labels)

    def _relabelled(self, text: Text, reports: bool = False) -> Text:
        """With --labels, a document's label is the one listed for its id."""

        def batches() -> Iterator[TextBatch]:
            found: set[str] = set()
            batch = None
            for batch in text.corpus.batches:
                found.update(self._labels.keys() & batch.documents.ids)
                labels = [self._labels.get(name, "") for name in batch.documents.ids]
                yield replace(batch, documents=replace(batch.documents, labels=labels))
            if reports and batch:
                rows = np.array([0 if name in found else NOT_FOUND for name in self._labels])
                report_missing(list(self._labels), rows, "--labels")

        return (
            replace(text, corpus=replace(text.corpus, batches=batches())) if self._labels else text
        )


def _sources(choices: Choices) -> set[str]:
    """Those of the features that the user's choices fix."""
    return {block.source for name in choices.classifiers for block in choices.fixed_blocks(name)}
