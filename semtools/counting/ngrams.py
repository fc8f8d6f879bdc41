"""Counting runs of words. A run is tried only where both its shorter runs are frequent."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array, Csr, running_sum
from semtools.counting.algebra import sum_of_runs
from semtools.kernels import kernel
from semtools.progress import track
from semtools.tape import Store, Tape
from semtools.text.lexicon import ABSENT, Lexicon, Spans, padded
from semtools.threads import even_parts, in_parts, jobs, parallel_map

LONGEST = 4
# In a stream of keys, what stands between two runs that do not overlap.
_BREAK = -1
_PIECE = 1 << 17


@dataclass(frozen=True)
class Runs:
    """The frequent runs of one length."""

    # (runs, length) token ids, and how often each run occurs.
    words: Array
    counts: Array
    # Each run without its last word, and without its first, as rows of the next shorter Runs.
    heads: Array
    tails: Array


def frequent_runs(
    tokens: Tape, frequencies: Array, min_count: int, longest: int, store: Store
) -> list[Runs]:
    """Runs of 1 word, 2 words and so on. A run's key is `head << 32 | last word`."""
    ids = np.flatnonzero(frequencies >= min_count)
    row_of = np.full(len(frequencies), ABSENT, np.int32)
    row_of[ids] = np.arange(len(ids))
    levels = [Runs(ids[:, None], frequencies[ids], np.zeros_like(ids), np.zeros_like(ids))]
    stream, known = tokens, Lexicon()

    def longer(part: tuple[int, int]) -> Array:
        keys = stream[part[0] : part[1] + 1]
        rows = row_of.take(keys) if len(levels) == 1 else known.find(_as_spans(keys))
        extended = np.empty(len(rows), np.int64)
        count = _extend(rows, rows.astype(np.int64) if len(levels) == 1 else keys, extended)
        return extended[:count].copy()

    for _ in track(range(1, longest), "counting phrases", longest - 1):
        following = store.tape(np.int64)
        for piece in parallel_map(longer, even_parts(len(stream), _PIECE)):
            following.append(piece)
        stream, shorter = following, levels[-1]
        keys, counts = _frequent(stream, (len(shorter.counts), len(ids)), min_count, store)
        heads, lasts = keys >> 32, keys & 0xFFFFFFFF
        tails = (
            lasts if len(levels) == 1 else known.find(_as_spans(shorter.tails[heads] << 32 | lasts))
        )
        words = np.column_stack([shorter.words[heads], ids[lasts]])
        levels.append(Runs(words, counts, heads, tails.astype(np.int64)))
        known = Lexicon()
        known.intern(_as_spans(keys))
    return levels


def _as_spans(keys: Array) -> Spans:
    starts = np.arange(0, keys.nbytes, 8)
    return Spans(padded(keys.tobytes()), starts, starts + 8)


@kernel
def _extend(rows: Array, keys: Array, extended: Array) -> int:
    """A key for each two frequent runs in a row, and one break for each stretch without any."""
    count, last = 0, 0
    for at in range(len(rows) - 1):
        is_run = (rows[at] >= 0) & (rows[at + 1] >= 0)
        key = np.int64(rows[at]) << 32 | keys[at + 1] & 0xFFFFFFFF if is_run else _BREAK
        extended[np.uint64(count)] = key
        count += is_run | (last != _BREAK)
        last = key
    return count


def _frequent(
    stream: Tape, shape: tuple[int, int], min_count: int, store: Store
) -> tuple[Array, Array]:
    """The keys that occur often enough, ascending, and their counts."""
    parts = even_parts(len(stream), min(store.work_room() // 24, 2**30)) or [(0, 0)]

    def runs() -> Iterator[tuple[list[Csr], bool]]:
        for part in parts:
            yield (
                [_tallied(stream, *part, shape, min_count if len(parts) == 1 else 1)],
                part == parts[-1],
            )

    keys, counts, first = [np.empty(0, np.int64)], [np.empty(0, np.int64)], 0
    for block in sum_of_runs(runs(), shape, store):
        kept = block.keep(block.data >= min_count)
        keys.append((first + kept.row_of_cells().astype(np.int64)) << 32 | kept.indices)
        counts.append(kept.data.astype(np.int64))
        first += block.shape[0]
    return np.concatenate(keys), np.concatenate(counts)


def _tallied(stream: Tape, start: int, stop: int, shape: tuple[int, int], min_count: int) -> Csr:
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
