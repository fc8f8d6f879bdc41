"""From documents to a table of counts. To add a context, give it an entry in CONTEXTS."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from semtools.arrays import Array
from semtools.corpus import END, RESERVED
from semtools.counting import units
from semtools.counting.frames import count_frames
from semtools.counting.job import CountOptions, Counts, Job
from semtools.counting.windows import count_windows, weight_scale
from semtools.runtime.spilling import MemoryBudget
from semtools.settings import Settings, as_list
from semtools.sparse.accumulator import collect
from semtools.sparse.csr import Csr
from semtools.table import ColumnKind, Table
from semtools.text.lexicon import Lexicon, terminated_spans
from semtools.text.rules import JOINER
from semtools.text.tokenizer import Text, TokenBatch, spell_documents
from semtools.text.vocabulary import Pruning, encode


@dataclass(frozen=True)
class Context:
    count: Callable[[Job], Counts]
    # Whether the counts of two corpora add up to those of both together.
    adds_up: bool = True
    needs_labels: bool = False
    prepare: Callable[[Iterator[TokenBatch]], Iterator[TokenBatch]] = iter


def _items_as_words(batches: Iterator[TokenBatch]) -> Iterator[TokenBatch]:
    """From a document an item, grouped by list, to a document a list with a word an item."""
    lexicon, last_group = Lexicon(RESERVED), ""
    for batch in spell_documents(batches, words_only=True):
        spans = terminated_spans(batch.text.replace(b" ", JOINER.encode()), ord("\n"))
        groups = np.array([last_group, *batch.documents.groups], object)
        last_group = groups[-1]
        is_filled = spans.stops > spans.starts
        items = lexicon.intern(
            spans._replace(starts=spans.starts[is_filled], stops=spans.stops[is_filled])
        )
        new_lists = np.searchsorted(
            np.flatnonzero(is_filled), np.flatnonzero(groups[1:] != groups[:-1])
        )
        yield TokenBatch(np.insert(items, new_lists, END), lexicon, batch)
    yield TokenBatch(np.array([END], np.int32), lexicon, batch)


CONTEXTS = {
    "window": Context(count_windows),
    "sentence": Context(units.count_sentences),
    "document": Context(units.count_documents),
    "class": Context(units.count_classes, adds_up=False, needs_labels=True),
    "frame": Context(count_frames, adds_up=False),
    "html": Context(units.count_documents, prepare=_items_as_words),
}
COLUMNS = {
    "documents": Context(units.tabulate_documents, needs_labels=True),
    "classes": Context(units.tabulate_classes, needs_labels=True),
}


def count_text(text: Text, counting: CountOptions, pruning: Pruning, budget: MemoryBudget) -> Table:
    """The table's cells are in spill arrays: it can be written or added, but not computed with."""
    is_square = counting.columns == "words"
    context = CONTEXTS[counting.context] if is_square else COLUMNS[counting.columns]
    encoded = encode(context.prepare(text.tokens()), budget, context.needs_labels)
    vocabulary = pruning.choose(encoded.lexicon, encoded.frequencies, text.settings)
    size = len(vocabulary.ids)
    row_of: Array = np.full(len(encoded.lexicon), size, np.int32)
    row_of[vocabulary.ids] = np.arange(size)
    settings = {
        **text.settings,
        **vocabulary.settings,
        **({"context": counting.context} if is_square else {}),
        # Joining a term moves its neighbours closer, so it changes other words' counts too.
        **({"terms": as_list(text.terms)} if text.terms else {}),
        "tokens": str(encoded.frequencies.sum()),
    }
    row_statistics = {"frequency": encoded.frequencies[vocabulary.ids]}
    encoded = replace(encoded, lexicon=Lexicon(), frequencies=np.empty(0))
    counts = context.count(Job(counting, encoded, row_of, size, budget, text.settings["lang"]))
    columns = vocabulary.words if counts.columns is None else counts.columns
    values = collect(
        unscaled(counts.blocks, counts.settings), (size, len(columns)), budget, "counting"
    )
    return Table(
        "counts",
        values,
        vocabulary.words,
        columns,
        settings | counts.settings,
        row_statistics=row_statistics,
        column_kind=None if is_square else cast(ColumnKind, counting.columns),
        is_pruned=vocabulary.is_pruned,
    )


def unscaled(blocks: Iterable[Csr], settings: Settings) -> Iterator[Csr]:
    """From the whole numbers in which weights are summed to the weights themselves."""
    scale = weight_scale(settings)
    for block in blocks:
        yield block if scale == 1 else block.with_data(block.data / scale)
