"""The memory that a job may use, from the keyword `memory`."""

from semtools.errors import UsageError
from semtools.runtime import threads
from semtools.runtime.memory import (
    format_size,
    parse_size,
    return_large_blocks,
    reuse_large_blocks,
    usable_memory,
)
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget

_LEAST_MEMORY = 200 << 20
_TIGHT_MEMORY = 2 << 30
# A busy thread holds about a quarter of this in blocks, outside any budget.
_MEMORY_A_THREAD = 150 << 20


def memory_budget(memory: str | None) -> MemoryBudget:
    try:
        size = parse_size(memory) if memory else max(usable_memory() // 2, _LEAST_MEMORY)
    except ValueError:
        raise UsageError(f"--memory {memory} is not a size; write it like 600M or 4G") from None
    if size < _LEAST_MEMORY:
        least = format_size(_LEAST_MEMORY)
        raise UsageError(
            f"--memory {memory} leaves no room beside Python itself; give {least} or more"
        )
    if memory or size < _TIGHT_MEMORY:
        return_large_blocks()
    else:
        reuse_large_blocks()
    threads.restrict(max(size // _MEMORY_A_THREAD, 2))
    return MemoryBudget(size, SpillFile())
