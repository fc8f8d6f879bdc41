"""Spreading kernels, which release the interpreter lock, over the cores."""

import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from contextvars import Context, ContextVar, copy_context
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from semtools.arrays import Array
from semtools.runtime import process
from semtools.runtime.blas import blas_threads, limit_new_thread

T = TypeVar("T")
R = TypeVar("R")

# A thread that waits for a pipe's writer cannot be stopped, so it is not awaited for ever.
_SECONDS_FOR_A_READER = 5

_limit: ContextVar[int | None] = ContextVar("jobs", default=None)
# How to stop each pool and background thread that is running within `limited`.
_running: ContextVar[list[Callable[[], None]]] = ContextVar("running")


def jobs() -> int:
    """The threads that the caller may keep busy. In a pool's worker, its share of them."""
    cores = process.visible_cores()
    return _limit.get() or min(cores, process.cpu_quota() or cores)


@contextmanager
def limited(count: int | None) -> Iterator[None]:
    """Within this, our pools, BLAS and OpenMP use `count` threads; for None, the usable cores.

    A failure stops the threads that were started within. Its traceback keeps their generators
    from being closed.
    """
    running: list[Callable[[], None]] = []
    with ExitStack() as undo:
        is_outermost = _running.get(None) is None
        undo.callback(_running.reset, _running.set(running))
        undo.callback(_limit.reset, _limit.set(count or _limit.get()))
        # BLAS counts the cores itself, but knows nothing of quotas.
        if count or (is_outermost and jobs() < process.visible_cores()):
            undo.enter_context(blas_threads(jobs()))
        try:
            yield
        except BaseException:
            for stop in running[:]:
                stop()
            raise


def restrict(count: int) -> None:
    """Keep `jobs()` at `count` or fewer, until the `limited` around this call ends."""
    _limit.set(min(count, jobs()))


@contextmanager
def _stopped_by(stop: Callable[[], None]) -> Iterator[None]:
    running = _running.get([])
    running.append(stop)
    try:
        yield
    finally:
        running.remove(stop)
        stop()


def _awaits_threads() -> bool:
    return not process.is_command and not sys.is_finalizing()


def parallel_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, on threads, holding only a few results ahead of the reader."""
    workers = min(jobs(), len(items)) if isinstance(items, Sized) else jobs()
    if workers <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers, "semtools", _inherit, (copy_context(), jobs() // workers))
    pending: deque[Future[R]] = deque()
    with _stopped_by(lambda: pool.shutdown(_awaits_threads(), cancel_futures=True)):
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _inherit(context: Context, share: int) -> None:
    """A worker has its caller's listener, and so few jobs that nested pools do not multiply."""
    for variable, value in context.items():
        variable.set(value)
    _limit.set(share)
    limit_new_thread()


def in_parts(function: Callable[[int, int], R], parts: Iterable[tuple[int, int]]) -> list[R]:
    """Call `function(start, stop)` for each part, on threads."""
    return list(parallel_map(lambda part: function(*part), parts))


def even_parts(count: int, size: int) -> list[tuple[int, int]]:
    return [(start, min(start + size, count)) for start in range(0, count, max(size, 1))]


def costed_parts(running_cost: Array, cost: float) -> list[tuple[int, int]]:
    """Cut rows into parts of about `cost` each. `running_cost` starts at 0, like an indptr."""
    cuts = np.searchsorted(running_cost, np.arange(cost, running_cost[-1], cost))
    edges = sorted({0, *cuts.tolist(), len(running_cost) - 1})
    return list(pairwise(edges))


def background(items: Iterable[T]) -> Iterator[T]:
    """Make the next items on another thread while the caller works on this one."""
    if jobs() == 1:
        yield from items
        return
    ready: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()
    room, stopped = threading.Semaphore(2), threading.Event()

    def produce() -> None:
        try:
            for item in items:
                ready.put((item, None))
                room.acquire()
                if stopped.is_set():
                    break
            ready.put((None, RuntimeError("abandoned") if stopped.is_set() else StopIteration()))
        except BaseException as error:
            ready.put((None, error))

    def stop() -> None:
        stopped.set()
        room.release()
        # The garbage collector may close this generator on any thread.
        if _awaits_threads() and thread is not threading.current_thread():
            thread.join(_SECONDS_FOR_A_READER)

    thread = threading.Thread(target=copy_context().run, args=[produce], daemon=True)
    thread.start()
    with _stopped_by(stop):
        while True:
            item, error = ready.get()
            if isinstance(error, StopIteration):
                return
            if error:
                raise error
            room.release()
            yield item
