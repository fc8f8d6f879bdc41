"""Counting n-grams. One is tried only where both the shorter n-grams within it are frequent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.counting.sort_keys import packed
from semtools.errors import SemError
from semtools.kernels import inline, kernel, prefetch
from semtools.runtime.memory import format_size
from semtools.runtime.progress import track
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import even_parts, in_parts, jobs, parallel_map
from semtools.sparse.algebra import sum_of_runs
from semtools.sparse.csr import Csr, stack_rows
from semtools.sparse.tally import looked_up

LONGEST = 4
# In a stream of keys, what stands between two n-grams that do not overlap.
_BREAK = -1
_NO_KEY = -2
_PIECE = 1 << 17
# Frequent n-grams stay in memory, at this many bytes each until they are written.
_BYTES_AN_NGRAM = 48


class NGrams(NamedTuple):
    """The frequent n-grams of one length, in the order of their words."""

    # Each without its last word, and without its first, as rows of the next shorter NGrams.
    heads: Array
    tails: Array
    # The last word, as a row of the shortest NGrams.
    lasts: Array
    counts: Array


def frequent_ngrams(
    tokens: SpillArray,
    words: Array,
    frequencies: Array,
    min_count: int,
    longest: int,
    budget: MemoryBudget,
) -> list[NGrams]:
    """The unigrams, bigrams and so on of these token ids. Their keys are `packed(head, last)`."""
    numbers, none = np.arange(len(words), dtype=np.int32), np.zeros(len(words), np.int32)
    row_of = np.full(len(frequencies), _BREAK, np.int32)
    row_of[words] = numbers
    levels = [NGrams(none, none, numbers, frequencies[words])]
    stream = tokens
    for _ in track(range(1, longest), "counting phrases", longest - 1):
        shorter, earlier = levels[-1], sum(len(level.counts) for level in levels)
        stream = _longer_keys(stream, row_of if stream is tokens else shorter, budget)
        found = _frequent(stream, (len(shorter.counts), len(words)), min_count, earlier, budget)
        heads = found.row_of_cells()
        levels.append(
            NGrams(heads, _tails(shorter, heads, found.indices), found.indices, found.data)
        )
    return levels


def _longer_keys(stream: SpillArray, known: Array | NGrams, budget: MemoryBudget) -> SpillArray:
    """The next longer n-grams' keys, from tokens and their rows or from keys and their n-grams."""
    table = _HashTable.of(known) if isinstance(known, NGrams) else known

    def longer(part: tuple[int, int]) -> Array:
        keys = stream[part[0] : part[1] + 1]
        if isinstance(table, _HashTable):
            rows = table.rows(keys)
        else:
            rows = keys = looked_up(table, keys)
        extended = np.empty(len(rows), np.int64)
        extended.resize(_extend(rows, keys, extended), refcheck=False)
        return extended

    following = budget.spill_array(np.int64)
    for piece in parallel_map(longer, even_parts(len(stream), _PIECE)):
        following.append(piece)
    return following


def _tails(shorter: NGrams, heads: Array, lasts: Array) -> Array:
    table, tails = _HashTable.of(shorter), np.empty_like(heads)
    for start, stop in even_parts(len(heads), _PIECE):
        tails[start:stop] = table.rows(packed(shorter.tails[heads[start:stop]], lasts[start:stop]))
    return tails


class _HashTable(NamedTuple):
    """From keys to rows. Its slots hold rows alone, so it is a fraction of a Lexicon's size."""

    keys: Array
    slots: Array

    @classmethod
    def of(cls, ngrams: NGrams) -> "_HashTable":
        # A last key, which no n-gram has, lets an empty slot be compared like any other.
        keys = np.append(packed(ngrams.heads, ngrams.lasts), _NO_KEY)
        table = cls(keys, np.full(2 << len(keys).bit_length(), _BREAK, np.int32))
        _fill(table)
        return table

    def rows(self, keys: Array) -> Array:
        """The row of each key, or _BREAK."""
        rows = np.empty(len(keys), np.int32)
        _find(self, keys, rows, np.empty(len(keys), np.int32))
        return rows


@inline
def _home(key: int, slots: Array) -> int:
    return (key ^ key >> 23) * 0x2545F4914F6CDD1D >> 31 & len(slots) - 1


@kernel
def _fill(table: _HashTable) -> None:
    keys, slots = table
    for row in range(len(keys) - 1):
        slot = _home(keys[row], slots)
        while slots[slot] != _BREAK:
            slot = slot + 1 & len(slots) - 1
        slots[slot] = row


@kernel
def _find(table: _HashTable, keys: Array, rows: Array, unsure: Array) -> None:
    """In passes, so that the processor need not guess, and fetches many slots at a time."""
    known, slots = table
    for at in range(len(keys)):
        rows[at] = slots[np.uint64(_home(keys[at], slots))]
    left = 0
    for at in range(len(keys)):
        unsure[np.uint64(left)] = at
        left += (rows[at] != _BREAK) & (known[np.uint32(max(rows[at], 0))] != keys[at])
    for place in range(left):
        prefetch(slots, _home(keys[unsure[min(place + 16, left - 1)]], slots))
        soon = _home(keys[unsure[min(place + 8, left - 1)]], slots)
        prefetch(known, slots[soon + 1 & len(slots) - 1])
        at = unsure[place]
        slot = _home(keys[at], slots) + 1 & len(slots) - 1
        while (slots[slot] != _BREAK) & (known[slots[slot]] != keys[at]):
            slot = slot + 1 & len(slots) - 1
        rows[at] = slots[slot]


@kernel
def _extend(rows: Array, keys: Array, extended: Array) -> int:
    """A key for each two frequent n-grams in a row, and one break for each stretch without any."""
    count, last = 0, 0
    for at in range(len(rows) - 1):
        is_pair = (rows[at] >= 0) & (rows[at + 1] >= 0)
        key = np.int64(rows[at]) << 32 | keys[at + 1] & 0xFFFFFFFF if is_pair else _BREAK
        extended[np.uint64(count)] = key
        count += is_pair | (last != _BREAK)
        last = key
    return count


def _frequent(
    stream: SpillArray, shape: tuple[int, int], min_count: int, earlier: int, budget: MemoryBudget
) -> Csr:
    """The counts that reach the threshold, by head and last word."""
    parts = even_parts(len(stream), min(budget.work_room() // 20, 2**30)) or [(0, 0)]

    def tallies() -> Iterator[tuple[list[Csr], bool]]:
        for part in parts:
            least = min_count if len(parts) == 1 else 1
            yield [_tallied(stream, *part, shape, least)], part == parts[-1]

    kept, total = [], earlier
    for block in sum_of_runs(tallies(), shape, budget):
        kept.append(block.keep(block.data >= min_count))
        total += kept[-1].cells
        if total * _BYTES_AN_NGRAM > budget.memory * 0.6:
            raise SemError(
                f"more than {total:,} phrases reach --min-count {min_count}, too many for "
                f"{format_size(budget.memory)}; raise --min-count or --memory"
            )
    budget.tidy()
    return stack_rows(kept, shape[1])


def _tallied(
    stream: SpillArray, start: int, stop: int, shape: tuple[int, int], min_count: int
) -> Csr:
    keys, filled = np.empty(stop - start, np.int64), 0
    for piece in stream.pieces(start, stop):
        filled = _append_keys(piece, keys, filled)
    keys = keys[:filled]
    parts = even_parts(filled, filled // min(jobs(), 4) + 1)
    for first, middle in parts[:-1]:
        keys[first:].partition(middle - first)
    in_parts(lambda first, last: keys[first:last].sort(), parts)
    lengths = np.zeros(shape[0], np.int64)
    indices, data = np.empty(filled, np.int32), np.empty(filled, np.int32)
    cells = _count_sorted(keys, min_count, lengths, indices, data)
    return Csr(running_sum(lengths), indices[:cells], data[:cells], shape)


@kernel
def _append_keys(piece: Array, keys: Array, filled: int) -> int:
    for key in piece:
        keys[np.uint64(filled)] = key
        filled += key != _BREAK
    return filled


@kernel
def _count_sorted(keys: Array, min_count: int, lengths: Array, indices: Array, data: Array) -> int:
    cells = first = 0
    for at in range(1, len(keys) + 1):
        if at == len(keys) or keys[at] != keys[first]:
            if at - first >= min_count:
                lengths[keys[first] >> 32] += 1
                indices[cells], data[cells] = keys[first] & 0xFFFFFFFF, at - first
                cells += 1
            first = at
    return cells
