"""Counting by sentence, document or class: which words each holds, and which share one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from semtools.arrays import running_sum
from semtools.corpus import END, FIRST_WORD, SENTENCE
from semtools.counting.job import Counts, Job
from semtools.errors import SemError
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import some
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.algebra import product, sum_of_runs, transposed
from semtools.sparse.csr import Csr, stack_rows
from semtools.sparse.tally import DocumentCounter, looked_up
from semtools.text.labels import unified

# A cell's bytes while it is stacked and transposed.
_CELL_BYTES = 28


class WordsByUnit:
    """A unit × word table of frequencies, as blocks. Units end at tokens up to `boundary`."""

    def __init__(self, job: Job, boundary: int = END) -> None:
        self._job, self._boundary = job, boundary
        # Units that hold any word, counted or not, so that pruning never changes it.
        self.with_words = 0

    def __iter__(self) -> Iterator[Csr]:
        job = self._job
        counter = DocumentCounter(np.int32 if len(job.encoded.tokens) < 2**31 else np.int64)
        columns = np.where(job.row_of < job.size, job.row_of, np.int32(-1))
        unfinished_has_word = False
        for tokens in job.encoded.tokens.pieces():
            ends = np.flatnonzero(tokens <= self._boundary)
            has_word = np.maximum.reduceat(tokens, np.append(0, ends)) >= FIRST_WORD
            has_word[0] |= unfinished_has_word
            self.with_words += int(has_word[:-1].sum())
            unfinished_has_word = has_word[-1]
            yield counter(looked_up(columns, tokens), ends, job.size)


def count_sentences(job: Job) -> Counts:
    return _shared(job, WordsByUnit(job, SENTENCE))


def count_documents(job: Job) -> Counts:
    return _shared(job, WordsByUnit(job))


def _shared(job: Job, units: WordsByUnit) -> Counts:
    settings = {"count": job.options.count or "once"}

    def blocks() -> Iterator[Csr]:
        yield from sharing(_as_counted(units, settings["count"]), job.size, job.budget)
        settings["contexts"] = str(units.with_words)

    return Counts(blocks(), settings)


def count_classes(job: Job) -> Counts:
    classes, by_word = _words_by_class(job, "all")
    settings = {"count": job.options.count or "once", "contexts": str(len(classes))}
    units = _as_counted([transposed(by_word)], settings["count"])
    return Counts(sharing(units, job.size, job.budget), settings)


def tabulate_documents(job: Job) -> Counts:
    count, ids = job.options.count or "all", job.encoded.documents.ids
    shape = (job.size, len(ids))

    def parts() -> Iterator[tuple[list[Csr], bool]]:
        first = 0
        for units, is_last in _fitting(_as_counted(WordsByUnit(job), count), job.size, job.budget):
            by_word = transposed(units)
            yield [replace(by_word, indices=by_word.indices + first, shape=shape)], is_last
            first += units.shape[0]

    return Counts(sum_of_runs(parts(), shape, job.budget), {"count": count}, ids)


def tabulate_classes(job: Job) -> Counts:
    count = job.options.count or "all"
    classes, by_word = _words_by_class(job, count)
    return Counts(iter([by_word]), {"count": count}, classes)


def sharing(units: Iterable[Csr], size: int, budget: MemoryBudget) -> Iterator[Csr]:
    """D·Dᵀ, for the word × unit table D whose transpose comes in blocks."""

    def parts() -> Iterator[tuple[Iterator[Csr], bool]]:
        for part, is_last in _fitting(units, size, budget):
            widest = int(np.diff(part.indptr).max(initial=0))
            require_memory(
                8 * widest**2,
                f"a context that holds {widest:,} different words, all of them paired,",
                "keep fewer with --max-words or --min-count, or use a smaller context",
            )
            yield product(transposed(part), part), is_last

    return sum_of_runs(parts(), (size, size), budget)


def _as_counted(units: Iterable[Csr], count: str) -> Iterator[Csr]:
    for block in units:
        yield block.with_data(np.ones(block.cells, np.int32)) if count == "once" else block


def _fitting(blocks: Iterable[Csr], width: int, budget: MemoryBudget) -> Iterator[tuple[Csr, bool]]:
    """The blocks stacked as high as memory allows, and whether each stack is the last."""
    held: list[Csr] = []
    size, room = 0, budget.work_room()
    for block in blocks:
        if size > room:
            stack, held, size = stack_rows(held, width), [], 0
            yield stack, False
            del stack
        held.append(block)
        size += _CELL_BYTES * (block.cells + block.shape[0])
    stack, held = stack_rows(held, width), []
    yield stack, True


def _words_by_class(job: Job, count: str) -> tuple[list[str], Csr]:
    documents = job.encoded.documents
    labels = unified(documents.labels, job.lang)
    if unlabelled := [i for i, label in zip(documents.ids, labels, strict=True) if not label]:
        raise SemError(
            f"classes need labelled documents, and {some(unlabelled, 3)} have no label; "
            "use a subfolder a class, or a label column"
        )
    classes = sorted(set(labels))
    number_of = {label: number for number, label in enumerate(classes)}
    class_of = np.array([number_of[label] for label in labels], np.int32)

    def parts() -> Iterator[tuple[Iterator[Csr], bool]]:
        first = 0
        for units, is_last in _fitting(_as_counted(WordsByUnit(job), count), job.size, job.budget):
            ones = np.ones(units.shape[0], np.int32)
            own = class_of[first : first + len(ones)]
            first += len(ones)
            membership = Csr(running_sum(ones), own, ones, (len(ones), len(classes)))
            yield product(transposed(units), membership), is_last

    blocks = list(sum_of_runs(parts(), (job.size, len(classes)), job.budget))
    return classes, stack_rows(blocks, len(classes))
