"""How much memory the process may use, and refusing work that needs more."""

import mmap
import os
import resource
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.runtime import process

_UNITS = "KMGTP"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -3, -4, -8


def usable_memory() -> int:
    """The least of the machine's memory, `ulimit` and the container's or job's limit."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *process.memory_quotas()]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0)


def resident_memory() -> int:
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    # macOS tells only the peak, in bytes.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def require_memory(size: float, purpose: str, way_out: str) -> None:
    usable = usable_memory()
    if size > 0.8 * usable:
        raise SemError(
            f"{purpose} needs {format_size(size)} of memory "
            f"and this process may use {format_size(usable)}; {way_out}"
        )


def release_pages(*arrays: Array) -> None:
    """For arrays that are views of mapped files, give back the memory that reading them took."""
    owner: Any
    for owner in arrays:
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
        # A mapping that can be written may hold changes that its file lacks.
        if isinstance(owner, mmap.mmap) and memoryview(owner).readonly:
            owner.madvise(mmap.MADV_DONTNEED)


def return_large_blocks() -> None:
    """Trade a little speed for a flat peak: glibc otherwise keeps them in each thread's heap.

    It cannot be undone, so a program that uses the library keeps its allocator as it is.
    """
    if configure := _of_glibc("mallopt"):
        configure(_M_MMAP_THRESHOLD, 1 << 22)
        configure(_M_TRIM_THRESHOLD, 1 << 24)
        configure(_M_ARENA_MAX, 1)


def reuse_large_blocks() -> None:
    """The opposite trade: each page that the system hands out anew costs a fault and zeroing."""
    if configure := _of_glibc("mallopt"):
        configure(_M_MMAP_MAX, 0)
        configure(_M_TRIM_THRESHOLD, 1 << 30)
        configure(_M_ARENA_MAX, 1)


def return_free_pages() -> None:
    """glibc keeps freed memory that lies between blocks still in use, until it is asked."""
    if trim := _of_glibc("malloc_trim"):
        trim(0)


def _of_glibc(function: str) -> Any:
    import ctypes

    return getattr(ctypes.CDLL(None), function, None) if process.is_command else None


def format_size(size: float) -> str:
    power = min(max(int(size).bit_length() - 1, 10) // 10, len(_UNITS))
    return f"{size / 1024**power:,.1f} {_UNITS[power - 1]}B"


def parse_size(text: str) -> int:
    """Bytes in `600M`, `1.5G` or `2GB`."""
    number = text.strip().upper().removesuffix("B").removesuffix("I")
    if not number or number[-1] not in _UNITS or not number[:-1].replace(".", "", 1).isdecimal():
        raise ValueError(text)
    return int(float(number[:-1]) * 1024 ** (_UNITS.index(number[-1]) + 1))
