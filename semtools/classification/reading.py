"""From documents to a dataset, in bounded memory."""

import queue
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import methodcaller
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import Dataset, Schema
from semtools.classification.duplicates import Fingerprinter
from semtools.classification.layout import with_plain_layout
from semtools.classification.terms import FAMILIES, TermCounter
from semtools.corpus import END, FIRST_WORD
from semtools.embedding.documents import document_vectors
from semtools.errors import SemError
from semtools.runtime.progress import counted, note, some
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import parallel_map
from semtools.table import Table
from semtools.text.lexicon import Lexicon
from semtools.text.tokenizer import Text, TokenBatch
from semtools.trajectories.features import TrajectoryOptions, trajectory_tables

_NAMED_IN_A_NOTE = 5
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_FOR_A_READER = 2


def _trajectories(
    options: TrajectoryOptions, text: Text, space: Table, budget: MemoryBudget
) -> Iterator[Table]:
    return trajectory_tables(text, space.rows, space, options, budget)


SPACE_SOURCES: dict[str, Callable[[Text, Table, MemoryBudget], Iterator[Table]]] = {
    "space": lambda text, space, budget: document_vectors(text, space.rows, space),
    "traj": partial(_trajectories, TrajectoryOptions()),
    "traj-extended": partial(_trajectories, TrajectoryOptions(extended=True)),
    "traj-order": partial(_trajectories, TrajectoryOptions(order=True)),
}


def read_dataset(
    text: Text, schema: Schema, budget: MemoryBudget, learning: Collection[str] = ()
) -> Iterator[Dataset]:
    """New terms are added to the schema's columns for the sources in `learning`."""
    raw = [name for name in schema.columns if name in FAMILIES and FAMILIES[name].needs_raw_text]
    if raw and text.corpus.tokenized:
        raise SemError(
            "the features chars, shapes and frames need raw text, and this is tokenised; "
            "give the documents themselves, or train with other --features"
        )
    counting = partial(_counted, schema=schema, learning=learning)
    names = [name for name in schema.columns if name in SPACE_SOURCES]
    if not names:
        return counting(text)
    placing = [partial(_placed, name, schema, budget) for name in names]
    return _aligned(_side_by_side(text, [counting, *placing]), names)


def _counted(text: Text, schema: Schema, learning: Collection[str]) -> Iterator[Dataset]:
    lexicons = {name: each for name, each in schema.columns.items() if isinstance(each, Lexicon)}
    # The longest terms take longest to count, so they start first.
    names = sorted(lexicons, key=lambda name: -FAMILIES[name].length)
    counters = {
        name: TermCounter(FAMILIES[name], lexicons[name], name in learning) for name in names
    }
    readers: list[Callable[[TokenBatch], Any]] = [*counters.values(), Fingerprinter()]
    text = with_plain_layout(text) if schema.plain_layout else text
    carried = wordless = 0
    first_wordless: list[str] = []
    for batch in text.tokens(forgetful=True):
        *counts, fingerprints = parallel_map(methodcaller("__call__", batch), readers)
        words = np.flatnonzero(batch.tokens >= FIRST_WORD)
        ends = np.searchsorted(words, np.flatnonzero(batch.tokens == END))
        lengths = np.diff(ends, prepend=-carried)
        carried += len(words) - int(lengths.sum())
        finished, empty = batch.finished, np.flatnonzero(lengths == 0)
        wordless += len(empty)
        first_wordless += [finished.ids[n] for n in empty[: _NAMED_IN_A_NOTE - len(first_wordless)]]
        if len(finished):
            yield Dataset(
                finished, dict(zip(counters, counts, strict=True)), lengths, *fingerprints
            )
    if wordless:
        listed = some(first_wordless, _NAMED_IN_A_NOTE, wordless)
        note(f"{counted(wordless, 'document')} without words: {listed}")


def _placed(name: str, schema: Schema, budget: MemoryBudget, text: Text) -> Iterator[Array]:
    assert schema.space
    for table in SPACE_SOURCES[name](text, schema.space, budget):
        schema.columns[name] = schema.columns[name] or table.columns
        if schema.columns[name] != table.columns:
            raise SemError(f"the model's {name} features are not this version's; train it again")
        yield table.dense()


def _side_by_side(
    text: Text, readers: list[Callable[[Text], Iterable[Any]]]
) -> Iterator[tuple[int, Any]]:
    """What each reader makes of a text that can be read only once, with the reader's number.

    They run on threads, as one that is pulled would read a whole document ahead of the others.
    """
    inboxes: list[queue.Queue[Any]] = [queue.Queue(2) for _ in readers]
    outbox: queue.Queue[tuple[int, Any]] = queue.Queue(2)
    stopped = threading.Event()

    def patiently(transfer: Callable[..., Any], *item: Any) -> Any:
        while not stopped.is_set():
            with suppress(queue.Full, queue.Empty):
                return transfer(*item, timeout=_SECONDS_BETWEEN_LOOKS)
        raise CancelledError

    def hand_out() -> Iterable[Any]:
        for batch in chain(text.corpus.batches, [None]):
            for inbox in inboxes:
                patiently(inbox.put, batch)
        return ()

    def read(reader: Callable[[Text], Iterable[Any]], inbox: queue.Queue[Any]) -> Iterable[Any]:
        batches = iter(partial(patiently, inbox.get), None)
        return reader(replace(text, corpus=replace(text.corpus, batches=batches)))

    def run(number: int, results: Callable[[], Iterable[Any]]) -> None:
        with suppress(CancelledError):
            try:
                for result in chain(results(), [None]):
                    patiently(outbox.put, (number, result))
            except BaseException as failure:
                patiently(outbox.put, (number, failure))

    works = [*map(partial(partial, read), readers, inboxes), hand_out]
    threads = [
        threading.Thread(target=copy_context().run, args=(run, *work), daemon=True)
        for work in enumerate(works)
    ]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            while (message := outbox.get())[1] is not None:
                if isinstance(message[1], BaseException):
                    raise message[1]
                yield message
    finally:
        stopped.set()
        for thread in threads:
            thread.join(_SECONDS_FOR_A_READER)


def _aligned(results: Iterable[tuple[int, Any]], names: list[str]) -> Iterator[Dataset]:
    """Each block of the first reader's dataset, once the others have given as many rows."""
    blocks: list[Dataset] = []
    rows: dict[str, Array] = {}
    for number, result in results:
        if number:
            name = names[number - 1]
            rows[name] = np.concatenate([rows[name], result]) if name in rows else result
        else:
            blocks.append(result)
        while blocks and all(len(rows.get(name, ())) >= len(blocks[0]) for name in names):
            block = blocks.pop(0)
            values = {name: rows[name][: len(block)] for name in names}
            rows = {name: rows[name][len(block) :] for name in names}
            yield replace(block, values=block.values | values)
