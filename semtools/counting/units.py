"""Counting by sentence, document or class: which words each holds, and which share one."""

from collections.abc import Iterable, Iterator

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import END, FIRST_WORD, SENTENCE
from semtools.counting.job import Counts, Job
from semtools.errors import SemError
from semtools.kernels import kernel
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import some
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.accumulator import Accumulator, Cells, add, flush
from semtools.sparse.algebra import product, sum_of_runs, transposed
from semtools.sparse.csr import Csr, stack_rows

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
        row, state = Accumulator.of_width(job.size, np.int64), np.zeros(3, np.int64)
        for tokens in job.encoded.tokens.pieces():
            room = len(tokens) + int(state[0]) + 1
            cells = Cells(
                np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room, np.int64)
            )
            units = _count_units(tokens, job.row_of, self._boundary, state, row, cells)
            self.with_words = int(state[2])
            yield cells.matrix(units, job.size)


@kernel
def _count_units(
    tokens: Array, row_of: Array, boundary: int, state: Array, row: Accumulator, cells: Cells
) -> int:
    """`state` carries an unfinished unit to the next call."""
    touched, has_word, with_words = state[0], state[1], state[2]
    units = filled = 0
    for token in tokens:
        if token <= boundary:
            filled = cells.ends[units] = flush(row, touched, cells, filled)
            units += 1
            with_words += has_word
            touched = has_word = 0
        else:
            touched = add(row, touched, row_of[np.uint32(token)], 1)
            has_word |= token >= FIRST_WORD
    state[0], state[1], state[2] = touched, has_word, with_words
    return units


def count_sentences(job: Job) -> Counts:
    return _shared(job, WordsByUnit(job, SENTENCE))


def count_documents(job: Job) -> Counts:
    return _shared(job, WordsByUnit(job))


def _shared(job: Job, units: WordsByUnit) -> Counts:
    settings = {"count": job.counting.count or "once"}

    def blocks() -> Iterator[Csr]:
        yield from sharing(_as_counted(units, settings["count"]), job.size, job.budget)
        settings["contexts"] = str(units.with_words)

    return Counts(blocks(), settings)


def count_classes(job: Job) -> Counts:
    classes, by_word = _words_by_class(job, "all")
    settings = {"count": job.counting.count or "once", "contexts": str(len(classes))}
    units = _as_counted([transposed(by_word)], settings["count"])
    return Counts(sharing(units, job.size, job.budget), settings)


def tabulate_documents(job: Job) -> Counts:
    count, ids = job.counting.count or "all", job.encoded.documents.ids

    def runs() -> Iterator[tuple[list[Csr], bool]]:
        first = 0
        for units, is_last in _fitting(_as_counted(WordsByUnit(job), count), job.size, job.budget):
            part = transposed(units)
            yield [Csr(part.indptr, part.indices + first, part.data, (job.size, len(ids)))], is_last
            first += units.shape[0]

    return Counts(sum_of_runs(runs(), (job.size, len(ids)), job.budget), {"count": count}, ids)


def tabulate_classes(job: Job) -> Counts:
    count = job.counting.count or "all"
    classes, by_word = _words_by_class(job, count)
    return Counts(iter([by_word]), {"count": count}, classes)


def sharing(units: Iterable[Csr], size: int, budget: MemoryBudget) -> Iterator[Csr]:
    """D·Dᵀ, for the word × unit table D whose transpose comes in blocks."""

    def runs() -> Iterator[tuple[Iterator[Csr], bool]]:
        for part, is_last in _fitting(units, size, budget):
            widest = int(np.diff(part.indptr).max(initial=0))
            require_memory(
                8 * widest**2,
                f"a context that holds {widest:,} different words, all of them paired,",
                "keep fewer with --max-words or --min-count, or use a smaller context",
            )
            yield product(transposed(part), part), is_last

    return sum_of_runs(runs(), (size, size), budget)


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
    if unlabelled := [
        i for i, label in zip(documents.ids, documents.labels, strict=True) if not label
    ]:
        raise SemError(
            f"classes need labelled documents, and {some(unlabelled, 3)} have no label; "
            "use a subfolder a class, or a label column"
        )
    classes = sorted(set(documents.labels))
    number_of = {label: number for number, label in enumerate(classes)}
    class_of = np.array([number_of[label] for label in documents.labels], np.int32)

    def runs() -> Iterator[tuple[Iterator[Csr], bool]]:
        first = 0
        for units, is_last in _fitting(_as_counted(WordsByUnit(job), count), job.size, job.budget):
            ones = np.ones(units.shape[0], np.int32)
            own = class_of[first : first + len(ones)]
            first += len(ones)
            membership = Csr(running_sum(ones), own, ones, (len(ones), len(classes)))
            yield product(transposed(units), membership), is_last

    blocks = list(sum_of_runs(runs(), (job.size, len(classes)), job.budget))
    return classes, stack_rows(blocks, len(classes))
