"""Counting runs of words. A run is tried only where both its shorter runs are frequent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.errors import SemError
from semtools.kernels import inline, kernel, prefetch
from semtools.runtime.memory import format_size
from semtools.runtime.progress import track
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import even_parts, in_parts, jobs, parallel_map
from semtools.sparse.algebra import sum_of_runs
from semtools.sparse.csr import Csr, stack_rows

LONGEST = 4
# In a stream of keys, what stands between two runs that do not overlap.
_BREAK = -1
_PIECE = 1 << 17
# Frequent runs stay in memory, at this many bytes each until they are written.
_BYTES_A_RUN = 48


class Runs(NamedTuple):
    """The frequent runs of one length, in the order of their words."""

    # Each run without its last word, and without its first, as rows of the next shorter Runs.
    heads: Array
    tails: Array
    # The last word, as a row of the shortest Runs.
    lasts: Array
    counts: Array


def frequent_runs(
    tokens: SpillArray,
    words: Array,
    frequencies: Array,
    min_count: int,
    longest: int,
    budget: MemoryBudget,
) -> list[Runs]:
    """Runs of 1, 2... of these token ids. A run's key is `head << 32 | last`."""
    numbers, none = np.arange(len(words), dtype=np.int32), np.zeros(len(words), np.int32)
    row_of = np.full(len(frequencies), _BREAK, np.int64)
    row_of[words] = numbers
    levels = [Runs(none, none, numbers, frequencies[words])]
    stream, slots = tokens, _hashed(levels[0])

    def longer(part: tuple[int, int]) -> Array:
        keys = stream[part[0] : part[1] + 1]
        rows = keys = row_of.take(keys) if len(levels) == 1 else keys
        if len(levels) > 1:
            rows = _rows(levels[-1], slots, keys)
        extended = np.empty(len(rows), np.int64)
        return extended[: _extend(rows, keys, extended)].copy()

    for _ in track(range(1, longest), "counting phrases", longest - 1):
        following = budget.spill_array(np.int64)
        for piece in parallel_map(longer, even_parts(len(stream), _PIECE)):
            following.append(piece)
        stream, shorter = following, levels[-1]
        earlier = sum(len(level.counts) for level in levels)
        found = _frequent(stream, (len(shorter.counts), len(words)), min_count, earlier, budget)
        heads = found.row_of_cells()
        tails = _rows(shorter, slots, shorter.tails[heads].astype(np.int64) << 32 | found.indices)
        levels.append(Runs(heads, tails.astype(np.int32), found.indices, found.data))
        slots = _hashed(levels[-1])
    return levels


def _hashed(runs: Runs) -> Array:
    """A table of rows alone, which takes a fraction of a Lexicon's memory."""
    slots = np.full(2 << len(runs.heads).bit_length(), _BREAK, np.int32)
    _fill(runs.heads, runs.lasts, slots)
    return slots


def _rows(runs: Runs, slots: Array, keys: Array) -> Array:
    rows = np.empty_like(keys)
    _find(runs.heads, runs.lasts, slots, keys, rows)
    return rows


@inline
def _home(key: int, slots: Array) -> int:
    return (key ^ key >> 23) * 0x2545F4914F6CDD1D >> 31 & len(slots) - 1


@kernel
def _fill(heads: Array, lasts: Array, slots: Array) -> None:
    for row in range(len(heads)):
        slot = _home(int(np.int64(heads[row])) << 32 | lasts[row], slots)
        while slots[slot] != _BREAK:
            slot = slot + 1 & len(slots) - 1
        slots[slot] = row


@kernel
def _find(heads: Array, lasts: Array, slots: Array, keys: Array, rows: Array) -> None:
    for at in range(len(keys)):
        prefetch(slots, _home(keys[min(at + 16, len(keys) - 1)], slots))
        soon = slots[_home(keys[min(at + 8, len(keys) - 1)], slots)]
        prefetch(heads, soon)
        prefetch(lasts, soon)
        slot = _home(keys[at], slots)
        while slots[slot] != _BREAK:
            if np.int64(heads[slots[slot]]) << 32 | lasts[slots[slot]] == keys[at]:
                break
            slot = slot + 1 & len(slots) - 1
        rows[at] = slots[slot]


@kernel
def _extend(rows: Array, keys: Array, extended: Array) -> int:
    """A key for each two frequent runs in a row, and one break for each stretch without any."""
    count, last = 0, 0
    for at in range(len(rows) - 1):
        is_run = (rows[at] >= 0) & (rows[at + 1] >= 0)
        key = rows[at] << 32 | keys[at + 1] & 0xFFFFFFFF if is_run else _BREAK
        extended[np.uint64(count)] = key
        count += is_run | (last != _BREAK)
        last = key
    return count


def _frequent(
    stream: SpillArray, shape: tuple[int, int], min_count: int, earlier: int, budget: MemoryBudget
) -> Csr:
    """The counts that reach the threshold, by head and last word."""
    parts = even_parts(len(stream), min(budget.work_room() // 20, 2**30)) or [(0, 0)]

    def runs() -> Iterator[tuple[list[Csr], bool]]:
        for part in parts:
            least = min_count if len(parts) == 1 else 1
            yield [_tallied(stream, *part, shape, least)], part == parts[-1]

    kept, total = [], earlier
    for block in sum_of_runs(runs(), shape, budget):
        kept.append(block.keep(block.data >= min_count))
        total += kept[-1].cells
        if total * _BYTES_A_RUN > budget.memory * 0.6:
            raise SemError(
                f"more than {total:,} phrases reach --min-count {min_count}, too many for "
                f"{format_size(budget.memory)}; raise --min-count or --memory"
            )
    return stack_rows(kept, shape[1])


def _tallied(
    stream: SpillArray, start: int, stop: int, shape: tuple[int, int], min_count: int
) -> Csr:
    keys, filled = np.empty(stop - start, np.int64), 0
    for piece in stream.pieces(start, stop):
        piece = piece[piece != _BREAK]
        keys[filled : filled + len(piece)] = piece
        filled += len(piece)
    keys = keys[:filled]
    parts = even_parts(filled, filled // min(jobs(), 4) + 1)
    for first, middle in parts[:-1]:
        keys[first:].partition(middle - first)
    in_parts(lambda first, last: keys[first:last].sort(), parts)
    lengths = np.zeros(shape[0], np.int64)
    indices, data = np.empty(filled, np.int32), np.empty(filled, np.int32)
    cells = _run_lengths(keys, min_count, lengths, indices, data)
    return Csr(running_sum(lengths), indices[:cells], data[:cells], shape)


@kernel
def _run_lengths(keys: Array, min_count: int, lengths: Array, indices: Array, data: Array) -> int:
    cells = first = 0
    for at in range(1, len(keys) + 1):
        if at == len(keys) or keys[at] != keys[first]:
            if at - first >= min_count:
                lengths[keys[first] >> 32] += 1
                indices[cells], data[cells] = keys[first] & 0xFFFFFFFF, at - first
                cells += 1
            first = at
    return cells
