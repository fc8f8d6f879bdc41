"""Limiting the threads of BLAS and OpenMP, which belong to the whole process."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from semtools.runtime.process import visible_cores

# A library that is loaded later, as scipy's is, reads its limit from these.
_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

_lock = threading.Lock()
# Calls on several threads may overlap in any order, so only the last to end restores.
_limits: list[int] = []
_variables_before: dict[str, str | None] = {}
_threads_before: dict[str, int] = {}
_limited_openmp: list[Any] = []


@contextmanager
def blas_threads(count: int) -> Iterator[None]:
    """Use `blas_threads(1)` around a pool whose workers multiply dense matrices."""
    with _lock:
        if not _limits:
            _variables_before.update({name: os.environ.get(name) for name in _VARIABLES})
            _threads_before.update({each.filepath: each.num_threads for each in _libraries()})
        _limits.append(count)
        _apply()
    try:
        yield
    finally:
        with _lock:
            _limits.remove(count)
            _apply() if _limits else _restore()


def limit_new_thread() -> None:
    """OpenMP, on which some builds of BLAS run, keeps a limit that new threads do not inherit."""
    with _lock:
        for library in _limited_openmp:
            library.set_num_threads(min(_limits))


def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().lib_controllers)


def _apply() -> None:
    os.environ.update(dict.fromkeys(_VARIABLES, str(min(_limits))))
    libraries = _libraries()
    _limited_openmp[:] = [each for each in libraries if each.user_api == "openmp"]
    for library in libraries:
        library.set_num_threads(min(_limits))


def _restore() -> None:
    for name, value in _variables_before.items():
        os.environ.pop(name) if value is None else os.environ.update({name: value})
    # A library loaded meanwhile gets the number that those before it had.
    usual = max(_threads_before.values(), default=visible_cores())
    for library in _libraries():
        library.set_num_threads(_threads_before.get(library.filepath, usual))
    _threads_before.clear()
    _limited_openmp.clear()
