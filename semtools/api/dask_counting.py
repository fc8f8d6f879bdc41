"""`sem-cooc --cluster`: workers count shards of the text, then add them up by ranges of rows."""

import logging
import os
import time
import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from semtools.api.keywords import FileName
from semtools.api.text_input import TextOptions
from semtools.arrays import Array, running_sum
from semtools.corpus import Corpus
from semtools.counting.contexts import CONTEXTS, count_text
from semtools.counting.job import CountOptions
from semtools.counting.shards import Placement, Shards, Summation
from semtools.errors import NoWordsError, SemError, UsageError
from semtools.formats.documents.file_parts import FilePart, line_spans
from semtools.formats.documents.folders import DocumentFile, document_files
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.reader import read_corpus, read_html_lists
from semtools.runtime import threads
from semtools.runtime.progress import track
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.algebra import summed
from semtools.sparse.csr import Csr, stack_rows
from semtools.table import Table
from semtools.text.tokenizer import Text
from semtools.text.vocabulary import Pruning

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 60
_SHARD_BYTES = 1 << 28
_RANGE_CELLS = 1 << 24


def count_on_cluster(
    address: str,
    inputs: list[str],
    text_options: TextOptions,
    counting: CountOptions,
    pruning: Pruning,
    budget: MemoryBudget,
) -> Table:
    if not inputs or not all(os.path.isfile(path) or os.path.isdir(path) for path in inputs):
        raise UsageError("--cluster needs files that the workers can read; name files or folders")
    if not CONTEXTS[counting.context].adds_up:
        raise UsageError(f"{counting.context} counts cannot be added up from parts; drop --cluster")
    files = [file._replace(path=os.path.abspath(file.path)) for file in document_files(inputs)]
    text = text_options.open(
        map(FileName, inputs), html_lists=counting.context == "html"
    ).with_terms(pruning.terms)
    recipe = replace(text, corpus=Corpus(iter(()), text.corpus.tokenized))
    reading = text_options.reading()
    # Columns are named after whole files and their line numbers, and a list may span lines.
    may_divide = counting.columns == "words" and counting.context != "html"
    with _silenced(), _connected(address) as cluster:
        slots = cluster.slots()
        shards = [
            cluster.submit(_count_files, share, reading, recipe, counting)
            for share in _shares(files, slots, reading if may_divide else None)
        ]
        outlines, counted = Shards(), []
        headings = [cluster.submit(_without_cells, shard) for shard in shards]
        for shard, heading in track(zip(shards, headings, strict=True), "counting", len(shards)):
            if table := cluster.result(heading):
                outlines.take("a shard", table)
                counted.append(shard)
        if not counted:
            raise NoWordsError("the input holds no words; check the files")
        summation = outlines.summation(pruning)
        return summation.finished(_added_by_workers(cluster, summation, counted, slots), budget)


class _Share(NamedTuple):
    """What one task reads: whole files, or a range of one file's bytes."""

    files: list[DocumentFile]
    span: tuple[int, int] | None = None


def _shares(files: list[DocumentFile], slots: int, reading: ReadOptions | None) -> list[_Share]:
    """In order. Large files are divided if `reading` is given."""
    sizes = [os.path.getsize(file.path) + 1 for file in files]
    # Fewer shards have fewer repeated cells to add.
    size = min(_SHARD_BYTES, sum(sizes) // slots + 1)
    shares: list[_Share] = []
    room = 0
    for file, own in zip(files, sizes, strict=True):
        if reading and (spans := line_spans(file, reading, size)):
            shares += [_Share([file], span) for span in spans]
            room = 0
            continue
        if room <= 0:
            shares.append(_Share([]))
            room = size // 2
        shares[-1].files.append(file)
        room -= own
    return shares


def _added_by_workers(
    cluster: "_Cluster", summation: Summation, shards: list[Any], slots: int
) -> Iterator[Csr]:
    # Tasks, not scattered data, so that Dask can make them again if a worker dies.
    placements = [cluster.submit(Placement, *vars(each).values()) for each in summation.placements]
    work = running_sum(summation.work + 1)
    pending: deque[Any] = deque()
    for start, stop in threads.costed_parts(work, min(_RANGE_CELLS, work[-1] / (2 * slots))):
        pairs = zip(shards, placements, strict=True)
        parts = [cluster.submit(_part, shard, place, start, stop) for shard, place in pairs]
        pending.append(cluster.submit(_add, parts, summation.work[start:stop], summation.dtype))
        if len(pending) > 2 * slots:
            yield cluster.result(pending.popleft())
    while pending:
        yield cluster.result(pending.popleft())


def _count_files(
    share: _Share, reading: ReadOptions, recipe: Text, counting: CountOptions
) -> Table | None:
    files, span = share
    if span:
        part = FilePart(files[0].path, reading.encoding, span)
        reading = replace(reading, opened={part.path: part})
    corpus = (read_html_lists if counting.context == "html" else read_corpus)(files, reading)
    if corpus.tokenized != recipe.corpus.tokenized:
        raise SemError(f"{files[0].path} is not tokenised as the first input is; give one kind")
    try:
        table = count_text(replace(recipe, corpus=corpus), counting, Pruning(1), MemoryBudget())
    except NoWordsError:
        if counting.columns != "words":
            raise
        return None
    spilled = table.sparse()
    return replace(table, values=replace(spilled, indices=spilled.indices[:], data=spilled.data[:]))


def _without_cells(shard: Table | None) -> Table | None:
    if shard is None:
        return None
    values = shard.sparse()
    return replace(shard, values=replace(values, indices=values.indices[:0], data=values.data[:0]))


def _part(shard: Table, placement: Placement, start: int, stop: int) -> Csr:
    return placement.part(shard.sparse(), start, stop)


def _add(parts: list[Csr], work: Array, dtype: Any) -> Csr:
    width = parts[0].shape[1]
    blocks = summed(lambda *rows: [part.between(*rows) for part in parts], work, width, dtype)
    return stack_rows(list(blocks), width)


def _as_task(function: Any, *arguments: Any) -> Any:
    """Dask runs a task a thread already. It needs the results' sizes to place and spill them."""
    from dask.sizeof import sizeof

    sizeof.register(Csr, lambda cells: sizeof([cells.indptr, cells.indices, cells.data]))
    sizeof.register(Table, lambda table: sizeof(table.values) + sizeof(table.rows))
    with threads.limited(None):
        threads.restrict(1)
        return function(*arguments)


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def slots(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def submit(self, function: Any, *arguments: Any) -> Any:
        return self._client.submit(_as_task, function, *arguments, pure=False)

    def result(self, future: Any) -> Any:
        """Dask would wait for ever for a worker."""
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < _SECONDS_WITHOUT_WORKERS:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                last_seen = time.monotonic() if self._client.nthreads() else last_seen
        raise SemError("the cluster has had no workers for a minute; start some with dask worker")


@contextmanager
def _silenced() -> Iterator[None]:
    """Dask logs and warns at length of what we report in one line."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


@contextmanager
def _connected(address: str) -> Iterator[_Cluster]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SemError(
            "--cluster needs Dask; in the checkout, run pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SemError(f"no Dask scheduler answers at {address}; check the address") from None
    try:
        yield _Cluster(client)
    except KilledWorker:
        raise SemError(
            "workers keep dying on one task; give them more memory, or split the large files"
        ) from None
    except (ConnectionError, CancelledError, RuntimeError, ImportError) as failure:
        raise SemError(
            f"the cluster at {address} failed ({str(failure)[:100]}); "
            "check that it is up and that every node has this version of semtools"
        ) from None
    finally:
        with suppress(OSError):
            client.close(timeout=1)
