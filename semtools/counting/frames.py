"""Counting the frames `W1 W2 _ W3 W4` in which two words have each filled the gap."""

from collections.abc import Iterator

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import FIRST_WORD, PUNCTUATION
from semtools.counting.job import Counts, Job
from semtools.counting.units import sharing
from semtools.kernels import kernel
from semtools.runtime.spilling import SpillArray
from semtools.runtime.threads import jobs, parallel_map
from semtools.sparse.csr import Csr
from semtools.text.lexicon import Lexicon, Spans, padded

# A use of a frame is its four words and then the row of the word in the gap.
_USE = 5
_BYTES_A_USE = 160
_MOST_BINS = 500


def count_frames(job: Job) -> Counts:
    frames = parallel_map(lambda uses: _fillers(uses, job.size), _binned_uses(job))
    return Counts(_without_diagonal(sharing(frames, job.size, job.budget)))


def _binned_uses(job: Job) -> Iterator[SpillArray]:
    """All uses of one frame go to the same bin, and a bin is small enough to work on whole."""
    tokens = job.encoded.tokens
    room = min(job.budget.work_room() // (2 * jobs()), 1 << 27)
    wanted = len(tokens) * _BYTES_A_USE // room + 1
    bins = [job.budget.spill_array(np.int32) for _ in range(min(wanted, _MOST_BINS))]
    recent = np.zeros(4, np.int32)
    for piece in tokens.pieces():
        uses, homes = np.empty((len(piece), _USE), np.int32), np.empty(len(piece), np.int16)
        count = _find_uses(piece, job.row_of, job.size, len(bins), recent, uses, homes)
        edges = running_sum(np.bincount(homes[:count], minlength=len(bins)))
        order = np.argsort(homes[:count], kind="stable")
        for binned, start, stop in zip(bins, edges, edges[1:], strict=False):
            binned.append(uses.take(order[start:stop], axis=0))
    while bins:
        yield bins.pop()


@kernel
def _find_uses(
    tokens: Array, row_of: Array, size: int, bins: int, recent: Array, uses: Array, homes: Array
) -> int:
    """`recent` holds the last four tokens. A sentence end or a stop word spoils a frame."""
    count = 0
    for token in tokens:
        if token == PUNCTUATION:
            continue
        a, b, gap, c, d = recent[0], recent[1], recent[2], recent[3], token
        recent[0], recent[1], recent[2], recent[3] = b, gap, c, d
        if min(a, b, c, d) >= FIRST_WORD and row_of[gap] < size:
            uses[count, 0], uses[count, 1], uses[count, 2], uses[count, 3] = a, b, c, d
            uses[count, 4] = row_of[gap]
            homes[count] = (((a * 31 + b) * 37 + c) * 41 + d) % 1_000_003 % bins
            count += 1
    return count


def _fillers(binned: SpillArray, size: int) -> Csr:
    """A frame × word table of ones, for the frames that more than one word has filled."""
    uses = binned[:]
    starts = np.arange(0, uses.nbytes, 4 * _USE)
    frames = Lexicon().intern(Spans(padded(uses.tobytes()), starts, starts + 4 * (_USE - 1)))
    pairs = np.sort(frames.astype(np.int64) << 32 | uses[_USE - 1 :: _USE])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    lengths = np.bincount(pairs >> 32)
    fillers = pairs[lengths[pairs >> 32] > 1].astype(np.int32)
    indptr = running_sum(lengths[lengths > 1])
    return Csr(indptr, fillers, np.ones_like(fillers), (len(indptr) - 1, size))


def _without_diagonal(blocks: Iterator[Csr]) -> Iterator[Csr]:
    first = 0
    for block in blocks:
        yield block.keep(block.indices != first + block.row_of_cells())
        first += block.shape[0]
