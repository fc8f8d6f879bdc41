"""Spreading kernels, which release the interpreter lock, over the cores."""

import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from semtools.arrays import Array

T = TypeVar("T")
R = TypeVar("R")

_limit: int | None = None


def set_jobs(count: int | None) -> None:
    global _limit
    _limit = count


def jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit or usable or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, on threads, holding only a few results ahead of the reader."""
    from concurrent.futures import Future, ThreadPoolExecutor

    if jobs() == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(jobs())
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > jobs():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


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
    ready: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(maxsize=2)

    def produce() -> None:
        try:
            for item in items:
                ready.put((item, None))
            ready.put((None, StopIteration()))
        except BaseException as error:
            ready.put((None, error))

    threading.Thread(target=produce, daemon=True).start()
    while True:
        item, error = ready.get()
        if isinstance(error, StopIteration):
            return
        if error:
            raise error
        yield item
