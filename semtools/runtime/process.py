"""Whose process this is, and the limits that a container or a job scheduler has put on it."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

# True in the `sem-*` commands. They may tune the whole process, and their threads end with it.
is_command = False

_MEMBERSHIPS, _CONTROLS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def visible_cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1


@cache
def cpu_quota() -> int | None:
    """The cores' worth of time that the process may use, rounded up; None if it has no quota."""
    quotas = []
    for folder in _control_groups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                allowed, period = " ".join((folder / name).read_text() for name in names).split()
                quotas.append(math.ceil(int(allowed) / int(period)))
    return min((quota for quota in quotas if quota > 0), default=None)


def memory_quotas() -> list[int]:
    quotas = []
    for folder in _control_groups("memory"):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                quotas.append(int((folder / name).read_text()))
    return quotas


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of the process's cgroups and of their parents, whose limits hold too."""
    with suppress(OSError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            # Version 2 of cgroups has one tree, and names no controllers.
            if not controllers or controller in controllers.split(","):
                group = Path(name.lstrip("/"))
                yield from (_CONTROLS / controllers / level for level in (group, *group.parents))
