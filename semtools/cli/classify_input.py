"""sem-classify's input, which may be documents or a table."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from semtools.cli.options import store_for
from semtools.cli.table_input import LabelledSelection, open_space, space_path
from semtools.cli.text_input import TextOptions
from semtools.corpus import Documents
from semtools.errors import UsageError
from semtools.formats.lists import LABEL, read_labels, read_words
from semtools.formats.records import column_name, find_layout, is_number
from semtools.formats.sources import Source
from semtools.formats.structured import Fields
from semtools.formats.tables import is_table, read_table
from semtools.learning.classification import features
from semtools.learning.classification.classifiers import CLASSIFIERS
from semtools.learning.classification.evidence import (
    Evidence,
    Schema,
    joined,
    table_evidence,
    table_schema,
    with_duplicate_rows,
)
from semtools.learning.classification.features import FEATURE_SETS, TABLE_BLOCKS, Block
from semtools.learning.classification.reading import SPACE_SOURCES, read_evidence
from semtools.learning.classification.terms import FAMILIES
from semtools.table import Table
from semtools.text.lexicon import Lexicon
from semtools.text.lookup import NOT_FOUND, RowFinder, report_missing
from semtools.text.rules import WordRules

# ARFF, and the first line of word2vec's files.
_OTHER_TOOLS_TABLE = re.compile(r"(?i)\A(\s*(%.*\n\s*)*@relation\s|\d+ \d+ *\n)")
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Examples:
    schema: Schema
    evidence: Evidence
    # The features for each classifier.
    blocks: dict[str, Sequence[Block]]


@dataclass(frozen=True)
class Opener:
    text_options: TextOptions
    selection: LabelledSelection

    def examples(
        self, inputs: list[str], classifiers: list[str], sets: list[str], space: str | None
    ) -> Examples:
        opened = {}
        if not os.path.isdir(inputs[0]):
            opened[inputs[0]] = source = Source(inputs[0], self.text_options.encoding)
            if _holds_table(source, self.text_options.reading().fields):
                if sets or space:
                    option = "--features" if sets else "--space"
                    raise UsageError(f"{option} applies only to documents, not to a table; drop it")
                table = self._table(inputs, source, self.selection)
                schema = table_schema(table)
                blocks = [TABLE_BLOCKS[name] for name in schema.columns]
                evidence = with_duplicate_rows(table_evidence(table, schema))
                return Examples(schema, evidence, dict.fromkeys(classifiers, blocks))
        return self._documents(inputs, opened, classifiers, sets or ["space"] * bool(space), space)

    def matching(self, inputs: list[str], schema: Schema, owner: str) -> Iterator[Evidence]:
        """More input, read as the training input was."""
        if schema.is_for_tables:
            source = Source(inputs[0]) if not os.path.isdir(inputs[0]) else None
            if not source or not _holds_table(source, Fields()):
                raise UsageError(f"{owner} is for tables, and this is not one; make both alike")
            table = self._table(inputs, source, replace(self.selection, max_words=None, vocab=None))
            return iter([table_evidence(table, schema)])
        unit = "file" if schema.whole_files else None
        text = self.text_options.open(inputs, schema.settings, owner, unit)
        return map(self._relabelling(), read_evidence(text, schema, store_for("500M")))

    def _table(self, inputs: list[str], source: Source, selection: LabelledSelection) -> Table:
        if len(inputs) > 1:
            raise UsageError("only one table can be read; join them, or give the other to --test")
        if self.text_options != TextOptions():
            raise UsageError(
                "the options for text apply only to documents, not to a table; drop them"
            )
        source.encoding = None
        with source:
            table = read_table(source, selection.max_words)
        kept = min(selection.max_words or len(table.rows), len(table.rows))
        # A square table keeps its columns, which are the features.
        settings = {"columns": "other", **table.settings} if table.is_square else table.settings
        return selection.select(replace(table, settings=settings).restrict(np.arange(kept)))

    def _documents(
        self,
        inputs: list[str],
        opened: dict[str, Source],
        classifiers: list[str],
        sets: list[str],
        space_option: str | None,
    ) -> Examples:
        space = None
        if any(block.source in SPACE_SOURCES for name in sets for block in FEATURE_SETS[name]):
            space = open_space(space_path(space_option, may_be_piped=False))
        elif space_option:
            raise UsageError("--space applies only with --features space or traj; add one")
        like = space.settings if space and not space.is_foreign else None
        text = self.text_options.open(inputs, like, opened=opened)
        usual = features.FOR_TOKENS if text.corpus.tokenized else features.FOR_RAW_TEXT
        usual_sets = ("tfidf",) if self.selection.vocab else usual
        blocks: dict[str, Sequence[Block]] = {
            name: [
                b for s in sets or CLASSIFIERS[name].features or usual_sets for b in FEATURE_SETS[s]
            ]
            for name in classifiers
        }
        columns: dict[str, Lexicon | list[str]] = {
            block.source: Lexicon() if block.source in FAMILIES else []
            for each in blocks.values()
            for block in each
        }
        if self.selection.vocab:
            if "words" not in columns:
                raise UsageError("--vocab applies only to features of whole words, such as tfidf")
            rules, listed = WordRules(text.settings), read_words(self.selection.vocab, unique=True)
            columns["words"] = Lexicon([s for word in listed for s in rules.spellings(word)])
        if space:
            space = replace(space, rows=RowFinder(space, text.settings).keys)
        schema = Schema(text.settings, columns, text.corpus.whole_files, space)
        evidence = joined(read_evidence(text, schema, store_for(None), learns=True))
        if self.selection.labels:
            ids, listed = set(evidence.documents.ids), list(read_labels(self.selection.labels))
            report_missing(
                listed, np.array([0 if n in ids else NOT_FOUND for n in listed]), "--labels"
            )
        return Examples(schema, self._relabelling()(evidence), blocks)

    def _relabelling(self) -> Callable[[Evidence], Evidence]:
        """With --labels, a document's label is the one listed for its id."""
        labels = read_labels(self.selection.labels) if self.selection.labels else None

        def relabelled(evidence: Evidence) -> Evidence:
            if labels is None:
                return evidence
            ids, groups = evidence.documents.ids, evidence.documents.groups
            return replace(
                evidence, documents=Documents(ids, [labels.get(n, "") for n in ids], groups)
            )

        return relabelled


def _holds_table(source: Source, fields: Fields) -> bool:
    """Another tool's table has no text column, and short cells of which some are numbers."""
    if is_table(source) or _OTHER_TOOLS_TABLE.match(source.opening):
        return True
    if fields.text or source.opening.lstrip().startswith(("{", "__label__", "#")):
        return False
    layout = find_layout(source, lambda cells: False, "\t;, ")
    if layout is None or layout.width < 2:
        return False
    header = set(map(column_name, layout.sample[0].cells))
    if not header.isdisjoint((*fields.names("text"), "tokens")):
        return False
    rows = layout.sample[1:] or layout.sample
    cells = [cell for row in rows[:20] for cell in row.cells if cell.strip()]
    numbers = sum(map(is_number, cells))
    if header.isdisjoint(LABEL):
        return 2 * numbers > len(cells)
    return numbers > 0 and all(len(cell.split()) <= _LONGEST_NAME for cell in cells)
